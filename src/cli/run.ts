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
  const { workspace, json = false } = command.optsWithGlobals<{ workspace?: string; json?: boolean }>();
  const controller = new AbortController();
  const stop = (): void => controller.abort();
  process.once("SIGINT", stop).once("SIGTERM", stop);
  using display = new ProgressDisplay();
  try {
    await work({ workspace, signal: controller.signal, onProgress: (event) => display.show(event) }, json);
  } finally {
    process.off("SIGINT", stop).off("SIGTERM", stop);
  }
}
