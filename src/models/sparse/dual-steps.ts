// One step of dual coordinate ascent: the exact optimum of one row's duals, with every other row's held fixed.
//
// At the solution a row's dual is `cost × (target − probability)`, and the weights are the sum of the rows times their
// duals. Changing a dual moves the row's own score by `curvature` times as much, so the new probability q solves
// `log q + cost × curvature × q = score + curvature × (cost × target − dual)`, up to the normalising constant.
import type { Block } from "../../features/sparse-matrix.js";
import { addDots, dot, logSumExp } from "./linear.js";

/** What a pass over the rows changes. */
export interface DualState {
  readonly weights: Float32Array;
  readonly bias: Float64Array;
  /** The sum of each output's duals, which is 0 at the solution because the bias is not penalised. */
  readonly dualSums: Float64Array;
  /** How far a change in a dual moves the bias. */
  biasStep: number;
  /** How far the duals were from their optimum when the pass reached them, and how large they are. */
  violation: number;
  magnitude: number;
}

/** Steps on row `i` of a block. `duals` are the block's, `rows × outputs`. */
export type Step = (state: DualState, block: Block, i: number, duals: Float32Array, row: RowTerms) => void;

export interface RowTerms {
  label: number;
  /** C times the row's weight. */
  cost: number;
  squaredLength: number;
}

const NEWTON_STEPS = 60;
const NEWTON_TOLERANCE = 1e-7;
/** Classes whose dual would change by less than this share of the row's largest change wait for a later pass. */
const NEGLIGIBLE = 1e-3;

const sigmoid = (x: number): number => 1 / (1 + Math.exp(-x));

/** Adds `amount` times row `i` to one output's weights. */
export function addRow(weights: Float32Array, block: Block, i: number, amount: number): void {
  const { columns, values, starts } = block;
  const end = starts[i + 1]!;
  let at = starts[i]!;
  for (; at + 3 < end; at += 4) {
    weights[columns[at]!]! += amount * values[at]!;
    weights[columns[at + 1]!]! += amount * values[at + 1]!;
    weights[columns[at + 2]!]! += amount * values[at + 2]!;
    weights[columns[at + 3]!]! += amount * values[at + 3]!;
  }
  for (; at < end; at++) weights[columns[at]!]! += amount * values[at]!;
}

/** Adds `amounts[j]` times row `i` to the weights of class `classes[j]`, for each `j` below `count`. */
export function addRowToClasses(
  weights: Float32Array,
  { columns, values, starts }: Block,
  i: number,
  classes: Int32Array,
  amounts: Float64Array,
  count: number,
): void {
  for (let at = starts[i]!, end = starts[i + 1]!; at < end; at++) {
    const first = columns[at]! * classes.length;
    const value = values[at]!;
    for (let j = 0; j < count; j++) weights[first + classes[j]!]! += value * amounts[j]!;
  }
}

export const binaryStep: Step = (state, block, i, duals, { label, cost, squaredLength }) => {
  const score = state.bias[0]! + dot(state.weights, block, block.starts[i]!, block.starts[i + 1]!);
  const old = duals[i]!;
  const curvature = squaredLength + state.biasStep;
  const gain = cost * curvature;
  const goal = score + curvature * (cost * label - old);
  // The equation is convex in negative log odds, where Newton's method cannot diverge. Mirror it if need be.
  const sign = goal > gain / 2 ? -1 : 1;
  const mirroredGoal = sign > 0 ? goal : gain - goal;
  let logOdds = Math.min(0, sign * score);
  for (let step = 0; step < NEWTON_STEPS; step++) {
    const q = sigmoid(logOdds);
    const move = (logOdds + gain * q - mirroredGoal) / (1 + gain * q * (1 - q));
    logOdds = Math.min(0, logOdds - move);
    if (Math.abs(move) < NEWTON_TOLERANCE) break;
  }
  duals[i] = cost * (label - sigmoid(sign * logOdds));
  const change = duals[i]! - old;
  addRow(state.weights, block, i, change);
  state.bias[0]! += state.biasStep * change;
  state.dualSums[0]! += change;
  state.violation += Math.abs(cost * (label - sigmoid(score)) - old);
  state.magnitude += Math.abs(duals[i]!);
};

/** The Wright omega function: the w for which `w + ln w = t`. */
function omega(t: number): number {
  const soft = t > 30 ? t : Math.log1p(Math.exp(t));
  if (soft < 1e-9) return soft;
  let w = soft * (1 - Math.log1p(soft) / (2 + soft));
  for (let step = 0; step < 2; step++) w *= (1 + t - Math.log(w)) / (1 + w);
  return w;
}

export function multinomialStep(classCount: number): Step {
  const [scores, goals, exponentials, shares, changes] = Array.from(
    { length: 5 },
    () => new Float64Array(classCount),
  ) as [Float64Array, Float64Array, Float64Array, Float64Array, Float64Array];
  const changed = new Int32Array(classCount);

  /** Finds the constant for which `omega(goal − constant)` sums to `gain`. Leaves the terms in `shares`; returns their sum. */
  function normalise(gain: number): number {
    let least = Number.NEGATIVE_INFINITY;
    for (let k = 0; k < classCount; k++) {
      exponentials[k] = Math.exp(goals[k]!);
      if (goals[k]! > least) least = goals[k]!;
    }
    least -= gain + Math.log(gain);
    let constant = Math.max(0, least);
    for (let step = 0; ; step++) {
      const scale = Math.exp(-constant);
      let sum = 0;
      let slope = 0;
      for (let k = 0; k < classCount; k++) {
        // Most classes are improbable, and for them a short series needs no logarithm.
        const x = exponentials[k]! * scale;
        const w = x < 0.01 ? x * (1 - x * (1 - x * (1.5 - (8 / 3) * x))) : omega(goals[k]! - constant);
        shares[k] = w;
        sum += w;
        slope += w / (1 + w);
      }
      const move = (sum - gain) / slope;
      if (Math.abs(move) < 10 * NEWTON_TOLERANCE || step === NEWTON_STEPS) return sum;
      constant = slope > 0 ? Math.max(least, constant + move) : least;
    }
  }

  return (state, block, i, duals, { label, cost, squaredLength }) => {
    const first = i * classCount;
    const curvature = squaredLength + state.biasStep;
    const gain = cost * curvature;
    scores.set(state.bias);
    addDots(state.weights, block, block.starts[i]!, block.starts[i + 1]!, scores);
    const total = logSumExp(scores);
    const shift = Math.log(gain) - total;
    for (let k = 0; k < classCount; k++) goals[k] = scores[k]! + shift - curvature * duals[first + k]!;
    goals[label]! += gain;
    state.violation += Math.abs(cost * (1 - Math.exp(scores[label]! - total)) - duals[first + label]!);

    const scale = cost / normalise(gain);
    let largest = 0;
    for (let k = 0; k < classCount; k++) {
      shares[k] = Math.fround((k === label ? cost : 0) - scale * shares[k]!);
      largest = Math.max(largest, Math.abs(shares[k]! - duals[first + k]!));
    }
    let count = 0;
    for (let k = 0; k < classCount; k++) {
      const change = shares[k]! - duals[first + k]!;
      if (Math.abs(change) <= NEGLIGIBLE * largest) continue;
      duals[first + k] = shares[k]!;
      state.bias[k]! += state.biasStep * change;
      state.dualSums[k]! += change;
      changed[count] = k;
      changes[count++] = change;
    }
    addRowToClasses(state.weights, block, i, changed, changes, count);
    state.magnitude += Math.abs(duals[first + label]!);
  };
}
