// Every sparse model scores a class as a bias plus a weighted sum of features, and takes the softmax.
import type { SparseVector } from "../../features/sparse-matrix.js";

export interface Linear {
  readonly classCount: number;
  /** One for each output. */
  readonly bias: Float64Array;
  /** Feature after feature: `features × outputs`. */
  readonly weights: Float32Array | Float64Array;
}

/** Two classes share one output, the log odds of the second. More have one each. */
export function outputCount(classCount: number): number {
  return classCount === 2 ? 1 : classCount;
}

export function logSumExp(scores: Float64Array): number {
  let top = Number.NEGATIVE_INFINITY;
  for (let k = 0; k < scores.length; k++) if (scores[k]! > top) top = scores[k]!;
  let sum = 0;
  for (let k = 0; k < scores.length; k++) sum += Math.exp(scores[k]! - top);
  return top + Math.log(sum);
}

/** The weighted sum of the entries from `start` up to `end`, for a model with one output. */
export function dot(weights: Linear["weights"], vector: SparseVector, start: number, end: number): number {
  const { columns, values } = vector;
  let even = 0;
  let odd = 0;
  let i = start;
  for (; i + 1 < end; i += 2) {
    even += weights[columns[i]!]! * values[i]!;
    odd += weights[columns[i + 1]!]! * values[i + 1]!;
  }
  return even + odd + (i < end ? weights[columns[i]!]! * values[i]! : 0);
}

/** Adds each output's weighted sum to `scores`. Four features a pass save most of the loads and stores of `scores`. */
export function addDots(
  weights: Linear["weights"],
  { columns, values }: SparseVector,
  start: number,
  end: number,
  scores: Float64Array,
): void {
  const width = scores.length;
  let i = start;
  for (; i + 3 < end; i += 4) {
    const a = columns[i]! * width;
    const b = columns[i + 1]! * width;
    const c = columns[i + 2]! * width;
    const d = columns[i + 3]! * width;
    const va = values[i]!;
    const vb = values[i + 1]!;
    const vc = values[i + 2]!;
    const vd = values[i + 3]!;
    for (let k = 0; k < width; k++) {
      scores[k]! += va * weights[a + k]! + vb * weights[b + k]! + (vc * weights[c + k]! + vd * weights[d + k]!);
    }
  }
  for (; i < end; i++) {
    const at = columns[i]! * width;
    const value = values[i]!;
    for (let k = 0; k < width; k++) scores[k]! += value * weights[at + k]!;
  }
}

/** Writes the score of each class into `scores`. */
export function scoreClasses({ classCount, bias, weights }: Linear, vector: SparseVector, scores: Float64Array): void {
  if (classCount === 2) {
    scores[0] = 0;
    scores[1] = bias[0]! + dot(weights, vector, 0, vector.columns.length);
  } else {
    scores.set(bias);
    addDots(weights, vector, 0, vector.columns.length, scores);
  }
}

/** Writes the log probability of each class into one row of `table`, which is `rows × classCount`. */
export function predictRow(linear: Linear, vector: SparseVector, table: Float64Array, row: number): void {
  const scores = table.subarray(row * linear.classCount, (row + 1) * linear.classCount);
  scoreClasses(linear, vector, scores);
  const total = logSumExp(scores);
  for (let k = 0; k < scores.length; k++) scores[k]! -= total;
}
