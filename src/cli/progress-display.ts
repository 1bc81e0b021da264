import { formatBytes, formatCount, formatDuration } from "../format.js";
import type { ProgressEvent } from "../progress.js";
import { clearStatus, printable, showStatus } from "./output.js";

type StepEvent = Extract<ProgressEvent, { type: "progress" }>;

/** Shows progress on standard error: one line that changes on a terminal, and a new line now and then in a log. */
export class ProgressDisplay implements Disposable {
  readonly #intervalMs = process.stderr.isTTY ? 200 : 15_000;
  #shownAt = performance.now();
  #step: { name: string; startedAt: number; doneAtStart: number } | undefined;

  show(event: ProgressEvent): void {
    if (event.type !== "progress") {
      clearStatus();
      console.error(`${event.type === "warning" ? "warning: " : ""}${printable(event.message)}`);
      return;
    }
    const now = performance.now();
    if (this.#step?.name !== event.step) this.#step = { name: event.step, startedAt: now, doneAtStart: event.done };
    if (now - this.#shownAt < this.#intervalMs) return;
    this.#shownAt = now;
    const perSecond = (1000 * (event.done - this.#step.doneAtStart)) / (now - this.#step.startedAt);
    showStatus(describe(event, perSecond));
  }

  [Symbol.dispose](): void {
    clearStatus();
  }
}

function describe({ step, done, total, unit, detail }: StepEvent, perSecond: number): string {
  const amount = unit === "bytes" ? formatBytes : formatCount;
  const parts = [`${amount(done)}${total ? ` of ${amount(total)}` : ""}${unit === "bytes" ? "" : ` ${unit}`}`];
  if (total && done < total && perSecond > 0) parts.push(`${formatDuration((total - done) / perSecond)} left`);
  if (detail) parts.push(detail);
  return `${step}: ${parts.join(", ")}`;
}
