// Splits a batch into parts whose gradients are added up, so that memory does not grow with the batch.
import { PatentlabError } from "../../errors.js";
import type { Recipe } from "../messages.js";
import { noGrad } from "../torch/autograd.js";
import { deviceMemory } from "../torch/device.js";
import type { Parameters } from "../torch/parameters.js";
import { type Job, yieldTo } from "./job.js";

// A CPU gains nothing from larger parts. The figure is fixed, so that a seed means the same on machines of any size.
const CPU_PART_BYTES = 1.2e9;
const GPU_PART_SHARE = 0.5;
// Each weight, its gradient, AdamW's two moments and its bf16 copy.
const BYTES_PER_PARAMETER = 18;

const sum = (values: readonly number[]): number => values.reduce((total, value) => total + value, 0);
const gigabytes = (bytes: number): string => `${(bytes / 1e9).toFixed(1)} GB`;

function stateBytes(parameters: Parameters): number {
  return BYTES_PER_PARAMETER * sum(parameters.list().map((parameter) => parameter.numel));
}

/** The bytes of activations that one part may hold. */
export function partBudget(parameters: Parameters): number {
  const { device } = parameters;
  return device.startsWith("cuda") ? GPU_PART_SHARE * (deviceMemory(device) - stateBytes(parameters)) : CPU_PART_BYTES;
}

/** Consecutive parts of about equal cost, none above `budget` unless it is a single row. */
export function splitByCost(rows: readonly number[], costOf: (row: number) => number, budget: number): number[][] {
  const total = sum(rows.map(costOf));
  const even = total / Math.ceil(total / budget);
  const parts: number[][] = [];
  let cost = Number.POSITIVE_INFINITY;
  for (const row of rows) {
    if (cost >= even || cost + costOf(row) > budget) {
      parts.push([]);
      cost = 0;
    }
    parts.at(-1)!.push(row);
    cost += costOf(row);
  }
  return parts;
}

export function splitByCount(rows: readonly number[], count: number): number[][] {
  const parts = Math.min(count, rows.length);
  const edge = (part: number): number => Math.floor((part * rows.length) / parts);
  return Array.from({ length: parts }, (_, part) => rows.slice(edge(part), edge(part + 1)));
}

/** Refuses a run whose largest part cannot fit. `rowBytes` is the cost of the longest row. */
export function requireRoom(
  parameters: Parameters,
  rowBytes: number,
  { batchSize, accumulate, gradientCheckpointing }: Pick<Recipe, "batchSize" | "accumulate" | "gradientCheckpointing">,
): void {
  const [state, available] = [stateBytes(parameters), deviceMemory(parameters.device)];
  const rows = accumulate
    ? Math.ceil(batchSize / accumulate)
    : Math.max(1, Math.min(batchSize, Math.floor(partBudget(parameters) / rowBytes)));
  const needed = state + rows * rowBytes;
  if (needed <= available) return;
  const remedies = [
    ...(accumulate && rows > 1 ? ["raise --accumulate or leave it out"] : []),
    ...(gradientCheckpointing ? [] : ["add --gradient-checkpointing"]),
    "lower --max-tokens",
  ];
  throw new PatentlabError(
    "input",
    `Training on ${rows} of the longest inputs at once needs about ${gigabytes(needed)}, and ${parameters.device} has ${gigabytes(available)}. ` +
      (state > available ? "Choose a smaller model." : `To make it fit, ${remedies.join(", or ")}.`),
  );
}

/** Does `work` without gradients on one part of the rows after another, and says how many are done. */
export async function forEachPart(
  rows: readonly number[],
  costOf: (row: number) => number,
  parameters: Parameters,
  job: Job,
  work: (part: number[]) => void,
): Promise<void> {
  let done = 0;
  for (const part of splitByCost(rows, costOf, partBudget(parameters))) {
    await yieldTo(job);
    noGrad(() => work(part));
    done += part.length;
    job.emit({ type: "scored", rows: done, total: rows.length });
  }
}
