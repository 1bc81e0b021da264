import type { Command } from "commander";
import { integer } from "../arguments.js";
import { deviceOption } from "../model-options.js";
import { run } from "../run.js";
import { serveUntilStopped } from "../serving.js";

export function addServeCommand(program: Command): void {
  const command = program
    .command("serve")
    .description("open the workspace in a browser, and serve its API under /api/v1")
    .option("--port <number>", "where to listen; 0 takes any free port (default: 7361)", integer)
    .option("--host <address>", "any but a loopback address needs $PATENTLAB_TOKEN (default: 127.0.0.1)")
    .option("--no-open", "do not start a browser")
    .addOption(deviceOption());
  command.action((flags) => run(command, (environment, json) => serveUntilStopped({ ...flags, ...environment }, json)));
}
