import { PatentlabError } from "./errors.js";

/** What long work says about itself while it runs. */
export type ProgressEvent =
  | { type: "progress"; step: string; done: number; total?: number; unit: string; detail?: string }
  | { type: "note" | "warning"; message: string };

/** How a caller watches and stops long work. */
export interface Monitor {
  onProgress?: (event: ProgressEvent) => void;
  /** Stops the work cleanly. The call then rejects with a `PatentlabError` whose code is `cancelled`. */
  signal?: AbortSignal;
}

export function note(monitor: Monitor, message: string): void {
  monitor.onProgress?.({ type: "note", message });
}

export function warn(monitor: Monitor, message: string): void {
  monitor.onProgress?.({ type: "warning", message });
}

export function throwIfCancelled(monitor: Monitor): void {
  if (monitor.signal?.aborted) throw new PatentlabError("cancelled", "Stopped.");
}

/** Lets the event loop turn, so that a loop which never waits still sees Ctrl-C, and throws if cancelled. */
export async function breathe(monitor: Monitor): Promise<void> {
  await new Promise((resolve) => setImmediate(resolve));
  throwIfCancelled(monitor);
}

/** Returns a function that reports how much of one step is done. The unit `bytes` is shown as kB, MB or GB. */
export function startStep(
  monitor: Monitor,
  step: string,
  unit: string,
  total?: number,
): (done: number, detail?: string) => void {
  return (done, detail) => monitor.onProgress?.({ type: "progress", step, done, total, unit, detail });
}
