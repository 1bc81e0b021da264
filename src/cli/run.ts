import type { Command } from "commander";
import type { Monitor } from "../progress.js";
import type { WorkspaceOptions } from "../workspace/paths.js";
import { ProgressDisplay } from "./progress-display.js";

/** What every command hands on to the library. */
export type Environment = WorkspaceOptions & Monitor;

/** Runs a command's work with progress on standard error. The first Ctrl-C stops it cleanly, the second at once. */
export async function run(
  command: Command,
  work: (environment: Environment, json: boolean) => Promise<void>,
): Promise<void> {
  const {
    workspace,
    gpus,
    json = false,
  } = command.optsWithGlobals<{ workspace?: string; gpus?: number; json?: boolean }>();
  const controller = new AbortController();
  const stop = (): void => controller.abort();
  process.once("SIGINT", stop).once("SIGTERM", stop);
  using display = new ProgressDisplay();
  const monitor: Monitor = { signal: controller.signal, onProgress: (event) => display.show(event) };
  const start = (signal: AbortSignal | undefined): Promise<void> => work({ ...monitor, workspace, signal }, json);
  const isLaunched = process.env.WORLD_SIZE && command.options.some(({ long }) => long === "--gpus");
  try {
    if (gpus === undefined && !isLaunched) await start(monitor.signal);
    else await (await import("../runtime/ranks.js")).withRanks({ ...monitor, gpus }, start);
  } finally {
    process.off("SIGINT", stop).off("SIGTERM", stop);
  }
}
