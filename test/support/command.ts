import { spawn } from "node:child_process";
import { once } from "node:events";
import { text } from "node:stream/consumers";
import { packagePath } from "../../src/package.js";

/** Starts the built command. `finished` resolves to its exit code and output. */
export function startCommand(args, env = {}, cwd = undefined) {
  const child = spawn(process.execPath, [packagePath("dist/cli/main.js"), ...args], {
    env: { ...process.env, ...env },
    cwd,
  });
  const finished = Promise.all([once(child, "close"), text(child.stdout), text(child.stderr)]).then(
    ([[code], stdout, stderr]) => ({ code, stdout, stderr }),
  );
  return { child, finished };
}

export const runCommand = (args, env, cwd?) => startCommand(args, env, cwd).finished;

export const jsonLines = (output) =>
  output
    .split("\n")
    .filter(Boolean)
    .map((line) => JSON.parse(line));
