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

export function formatCount(count: number): string {
  return count.toLocaleString("en-US");
}

/** `1 row`, `1,200 rows`. */
export function plural(count: number, noun: string, nouns: string = `${noun}s`): string {
  return `${formatCount(count)} ${count === 1 ? noun : nouns}`;
}

export function formatBytes(bytes: number): string {
  const units = ["B", "kB", "MB", "GB", "TB"];
  const power = Math.min(units.length - 1, Math.floor(Math.log10(Math.max(1, bytes)) / 3));
  const value = bytes / 1000 ** power;
  return `${value.toFixed(power > 0 && value < 10 ? 1 : 0)} ${units[power]}`;
}

export function formatDuration(seconds: number): string {
  if (seconds < 90) return `${Math.max(1, Math.round(seconds))} s`;
  if (seconds < 90 * 60) return `${Math.round(seconds / 60)} min`;
  if (seconds < 48 * 3600) return `${(seconds / 3600).toFixed(1)} h`;
  return `${(seconds / 86_400).toFixed(1)} days`;
}

export function percent(share: number): string {
  return `${(100 * share).toFixed(1)}%`;
}

/** Cuts text to at most `length` characters, with an ellipsis where it was cut. */
export function shorten(text: string, length: number): string {
  return text.length <= length ? text : `${text.slice(0, length - 1).trimEnd()}…`;
}
