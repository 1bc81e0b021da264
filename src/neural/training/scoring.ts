// Work without gradients on many rows. The ranks share out one round of rows after another, and each takes its own in
// parts of similar length, which leaves little padding where a device pads.
import type { Parameters } from "../torch/parameters.js";
import type { Tensor } from "../torch/tensor.js";
import { type Job, yieldTo } from "./job.js";
import { type CostOf, PartSize, partBudget, splitByRank } from "./memory.js";

/** A rank's rows in a round. Few enough on a CPU that no rank waits long for another. */
const ROUND_ROWS = { cpu: 128, gpu: 2048 };

export interface Scoring<T> {
  rows: readonly number[];
  cost: CostOf;
  parameters: Parameters;
  /** Plain data for each row of a part. */
  score(part: number[]): T[] | Promise<T[]>;
}

/** Yields the results of each round, in the order of the rows, on every rank. */
export async function* scoreInRounds<T>({ rows, cost, parameters, score }: Scoring<T>, job: Job): AsyncGenerator<T[]> {
  const { ranks } = job;
  const size = new PartSize(cost, partBudget(parameters), job);
  const roundRows = ranks.size * ranks.tell(ROUND_ROWS[parameters.device === "cpu" ? "cpu" : "gpu"]);
  for (let start = 0; start < rows.length; start += roundRows) {
    const round = rows.slice(start, start + roundRows);
    const shares = splitByRank(round, cost, ranks.size);
    const share = shares[ranks.rank]!;
    const own = await size.withParts(share, async (parts) => {
      const results: T[] = [];
      for (const part of parts) {
        await yieldTo(job);
        results.push(...(await score(part)));
        const done = start + Math.round((round.length * results.length) / share.length);
        job.emit({ type: "scored", rows: done, total: rows.length });
      }
      return results;
    });
    const results = ranks.gather(own).flat(1) as T[];
    const byRow = new Map(shares.flat().map((row, index) => [row, results[index]!]));
    yield round.map((row) => byRow.get(row)!);
  }
}

export async function scoreRows<T>(scoring: Scoring<T>, job: Job): Promise<T[]> {
  const results: T[] = [];
  for await (const round of scoreInRounds(scoring, job)) for (const result of round) results.push(result);
  return results;
}

/** Consecutive pieces of `values` with these lengths. They share its memory. */
export function piecesOf(values: Float32Array, lengths: readonly number[]): Float32Array[] {
  let end = 0;
  return lengths.map((length) => {
    end += length;
    return values.subarray(end - length, end);
  });
}

/** A copy of a matrix, row by row. */
export function rowsOf(matrix: Tensor): Float32Array[] {
  return piecesOf(matrix.floats(), Array<number>(matrix.size(0)).fill(matrix.size(1)));
}

/** Rows of one width, end to end. */
export function joinRows(rows: readonly Float32Array[]): Float32Array {
  const all = new Float32Array(rows.length * (rows[0]?.length ?? 0));
  for (const [index, row] of rows.entries()) all.set(row, index * row.length);
  return all;
}
