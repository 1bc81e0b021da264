// Splits a batch into parts whose gradients are added up, so that memory does not grow with the batch.
import { messageOf, PatentlabError } from "../../errors.js";
import type { Recipe } from "../messages.js";
import { deviceMemory } from "../torch/device.js";
import type { Parameters } from "../torch/parameters.js";
import type { Job } from "./job.js";

// A CPU gains nothing from larger parts. The figure is fixed, so that a seed means the same on machines of any size.
const CPU_PART_BYTES = 1.2e9;
const GPU_PART_SHARE = 0.5;
// Each weight, its gradient, AdamW's two moments and its 16-bit copy.
const BYTES_PER_PARAMETER = 18;

export type CostOf = (row: number) => number;

const sum = (values: readonly number[]): number => values.reduce((total, value) => total + value, 0);
const gigabytes = (bytes: number): string => `${(bytes / 1e9).toFixed(1)} GB`;

export const isOutOfMemory = (error: unknown): boolean =>
  /out of memory|can't allocate memory|ALLOC_FAILED/i.test(messageOf(error));

function stateBytes(parameters: Parameters): number {
  return BYTES_PER_PARAMETER * sum(parameters.list().map((parameter) => parameter.numel));
}

/** The bytes of activations that one part may hold. */
export function partBudget(parameters: Parameters): number {
  const { device } = parameters;
  if (!device.startsWith("cuda")) return CPU_PART_BYTES;
  return Math.max(1, GPU_PART_SHARE * (deviceMemory(device) - stateBytes(parameters)));
}

/** Consecutive parts of about equal cost, none above `budget` unless it is a single row. */
function splitByCost(rows: readonly number[], costOf: CostOf, budget: number): number[][] {
  const total = sum(rows.map(costOf));
  const even = total / Math.ceil(total / budget);
  const parts: number[][] = [];
  let cost = Number.POSITIVE_INFINITY;
  for (const row of rows) {
    if (parts.length === 0 || cost >= even || cost + costOf(row) > budget) {
      parts.push([]);
      cost = 0;
    }
    parts.at(-1)!.push(row);
    cost += costOf(row);
  }
  return parts;
}

function splitByCount(rows: readonly number[], count: number): number[][] {
  const parts = Math.min(count, rows.length);
  const edge = (part: number): number => Math.floor((part * rows.length) / parts);
  return Array.from({ length: parts }, (_, part) => rows.slice(edge(part), edge(part + 1)));
}

/** The rows of each rank, dearest first, so that all ranks take about as long. */
export function splitByRank(rows: readonly number[], costOf: CostOf, ranks: number): number[][] {
  const shares = Array.from({ length: ranks }, () => ({ rows: [] as number[], cost: 0 }));
  for (const row of rows.toSorted((a, b) => costOf(b) - costOf(a))) {
    const lightest = shares.reduce((least, share) => (share.cost < least.cost ? share : least));
    lightest.rows.push(row);
    lightest.cost += costOf(row);
  }
  return shares.map((share) => share.rows);
}

/** The size of parts. It is an estimate, and other programs share a GPU, so it halves when memory runs out. */
export class PartSize {
  #budget: number;
  /** Set by the user, and given up if it proves too few. */
  #count: number | undefined;
  readonly #costOf: CostOf;
  readonly #job: Job;

  constructor(costOf: CostOf, budget: number, job: Job, count?: number) {
    this.#costOf = costOf;
    this.#budget = budget;
    this.#job = job;
    this.#count = count;
  }

  /** Gives `work` the rows in parts. After running out of memory it is called again from the start, with smaller ones. */
  async withParts<T>(rows: readonly number[], work: (parts: number[][]) => Promise<T>): Promise<T> {
    for (;;) {
      const parts = this.#count ? splitByCount(rows, this.#count) : splitByCost(rows, this.#costOf, this.#budget);
      try {
        return await work(parts);
      } catch (error) {
        const divisible = parts.filter((part) => part.length > 1);
        if (!isOutOfMemory(error) || divisible.length === 0) throw error;
        this.#budget = Math.max(...divisible.map((part) => sum(part.map(this.#costOf)))) / 2;
        this.#count = undefined;
        this.#job.emit({ type: "shrunk" });
      }
    }
  }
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
