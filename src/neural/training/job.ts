import { setImmediate } from "node:timers/promises";
import { PatentlabError } from "../../errors.js";
import type { NeuralEvent } from "../messages.js";
import type { Ranks } from "../torch/collectives.js";

/** How a running call speaks and is stopped, and who else makes it. */
export interface Job {
  emit(event: NeuralEvent): void;
  signal: AbortSignal;
  ranks: Ranks;
}

/** Lets messages in and out, and throws if one of them was a cancel. Never call it inside `tidy`. */
export async function yieldTo(job: Job): Promise<void> {
  await setImmediate();
  if (job.signal.aborted) throw new PatentlabError("cancelled", "Stopped.");
}
