// The weight of each vote: a multinomial logistic regression with one coefficient for each, none below zero.
import { logSumExp } from "../sparse/linear.js";
import { choleskySolver } from "../stack/matrices.js";

/** A weak prior, against the spread of each vote. It keeps weights finite when no row is ever wrong. */
const RIDGE = 0.01;
const MAX_STEPS = 50;

/** `Σ weights[j] × tables[j]` */
export function weightedSum(tables: readonly Float64Array[], weights: readonly number[]): Float64Array {
  const sum = new Float64Array(tables[0]!.length);
  for (const [j, table] of tables.entries()) {
    const weight = weights[j]!;
    if (weight !== 0) for (let at = 0; at < sum.length; at++) sum[at]! += weight * table[at]!;
  }
  return sum;
}

/** The mean square of how far a row's own class stands above the row's mean score. */
function spreadOf(table: Float64Array, labels: Int32Array, classCount: number): number {
  const squares = [...labels].reduce((sum, label, row) => {
    const own = table.subarray(row * classCount, (row + 1) * classCount);
    return sum + (own[label]! - own.reduce((total, score) => total + score) / classCount) ** 2;
  }, 0);
  return squares / labels.length + 1e-9;
}

/** `tables` are `rows × classCount`, from rows that the voters did not learn from. */
export function fitVoteWeights(tables: readonly Float64Array[], labels: Int32Array, classCount: number): number[] {
  const ridges = tables.map((table) => RIDGE * spreadOf(table, labels, classCount));

  function evaluate(weights: number[]): { loss: number; gradient: number[]; hessian: number[][] } {
    const sums = weightedSum(tables, weights);
    const gradient = weights.map((weight, j) => ridges[j]! * weight);
    const hessian = weights.map((_, j) => weights.map((_, l) => (j === l ? ridges[j]! : 0)));
    let loss = weights.reduce((sum, weight, j) => sum + (ridges[j]! * weight ** 2) / 2, 0);
    for (const [row, label] of labels.entries()) {
      const rowOf = (table: Float64Array): Float64Array => table.subarray(row * classCount, (row + 1) * classCount);
      const total = logSumExp(rowOf(sums));
      const shares = rowOf(sums).map((score) => Math.exp(score - total));
      const votes = tables.map(rowOf);
      const means = votes.map((own) => own.reduce((sum, score, k) => sum + shares[k]! * score, 0));
      loss += total - rowOf(sums)[label]!;
      for (const [j, own] of votes.entries()) {
        gradient[j]! += means[j]! - own[label]!;
        for (const [l, other] of votes.entries()) {
          let product = 0;
          for (let k = 0; k < classCount; k++) product += shares[k]! * own[k]! * other[k]!;
          hessian[j]![l]! += product - means[j]! * means[l]!;
        }
      }
    }
    return { loss, gradient, hessian };
  }

  // Newton's method on the weights that are above zero or want to be, with the step halved until the loss falls.
  let weights = tables.map(() => 0);
  let here = evaluate(weights);
  for (let step = 0, scale = 1; step < MAX_STEPS && scale > 1e-4; step++) {
    const free = [...weights.keys()].filter((j) => weights[j]! > 0 || here.gradient[j]! < 0);
    const moves = choleskySolver(here.hessian, free)(free.map((j) => here.gradient[j]!));
    const tried = weights.map((weight, j) => Math.max(0, weight - scale * (moves[free.indexOf(j)] ?? 0)));
    const there = evaluate(tried);
    if (!(there.loss <= here.loss)) {
      scale /= 2;
      continue;
    }
    const gain = here.loss - there.loss;
    [weights, here, scale] = [tried, there, 1];
    if (gain < 1e-5 * labels.length) break;
  }
  return weights;
}
