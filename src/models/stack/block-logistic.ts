// Logistic regression on a few dense columns that come in blocks. Each block has its own ridge penalty, set by
// MacKay's evidence rule, so a block that tells nothing is shrunk to nothing without a search.
import { sigmoid } from "../../metrics/log-odds.js";
import { dot } from "../../metrics/vectors.js";
import { choleskySolver, gram } from "./matrices.js";

export interface Predictor {
  values: Float64Array;
  block: string;
  /** For a score that was itself learned: a negative weight on it could only be fitting noise. */
  nonNegative: boolean;
}

export interface BlockLogistic {
  intercept: number;
  weights: number[];
  /** The prior variance chosen for each weight. */
  variances: number[];
}

const MAX_STEPS = 40;
const TOLERANCE = 1e-4;
/** Every block is taken to have one more weight, of this square. It keeps a weak block from being ruled out for good. */
const PRIOR_SQUARE = 0.0025;
/** The intercept's variance, and the most that a block can get, which bounds the weights on separable data. */
const MAX_VARIANCE = 25;

export function fitBlockLogistic(
  predictors: readonly Predictor[],
  labels: Int32Array,
  offsets?: Float64Array,
): BlockLogistic {
  const columns = [...predictors.map(({ values }) => values), new Float64Array(labels.length).fill(1)];
  const weights = columns.map(() => 0);
  const variances = columns.map((_, j): number => (j < predictors.length ? 0.1 : MAX_VARIANCE));

  for (let steps = 0, change = 1; steps < MAX_STEPS && change > TOLERANCE; steps++) {
    const probabilities = linearScores(columns, weights, offsets).map(sigmoid);
    const residuals = probabilities.map((p, row) => labels[row]! - p);
    const gradient = columns.map((column, j) => dot(column, residuals) - weights[j]! / variances[j]!);
    const hessian = gram(
      columns,
      probabilities.map((p) => p * (1 - p)),
    );
    for (let j = 0; j < columns.length; j++) hessian[j]![j]! += 1 / variances[j]!;

    const { free, solve, step } = constrainedStep(predictors, weights, gradient, hessian);
    change = Math.max(...step.map(Math.abs));
    const determined = columns.map(() => 0);
    free.forEach((j, i) => {
      const moved = weights[j]! + step[i]! / Math.max(1, change);
      weights[j] = predictors[j]?.nonNegative ? Math.max(0, moved) : moved;
      determined[j] = 1 - solve(free.map((k) => Number(k === j)))[i]! / variances[j]!;
    });
    predictors.forEach(({ block }, j) => {
      const members = [...predictors.keys()].filter((k) => predictors[k]!.block === block);
      const squares = members.reduce((sum, k) => sum + weights[k]! ** 2, PRIOR_SQUARE);
      variances[j] = Math.min(MAX_VARIANCE, squares / members.reduce((sum, k) => sum + determined[k]!, 1));
    });
  }
  return { intercept: weights.at(-1)!, weights: weights.slice(0, -1), variances: variances.slice(0, -1) };
}

function linearScores(
  columns: readonly Float64Array[],
  weights: readonly number[],
  offsets?: Float64Array,
): Float64Array {
  const scores = offsets?.slice() ?? new Float64Array(columns[0]!.length);
  columns.forEach((column, j) => {
    for (let row = 0; row < scores.length; row++) scores[row]! += weights[j]! * column[row]!;
  });
  return scores;
}

/** Newton's step on the weights that are free to move: all but those held at zero that would go below it. */
function constrainedStep(
  predictors: readonly Predictor[],
  weights: readonly number[],
  gradient: readonly number[],
  hessian: readonly number[][],
): { free: number[]; solve: (b: readonly number[]) => number[]; step: number[] } {
  const atBound = (j: number): boolean => predictors[j]?.nonNegative === true && weights[j] === 0;
  let free = [...weights.keys()].filter((j) => !atBound(j) || gradient[j]! > 0);
  for (;;) {
    const solve = choleskySolver(hessian, free);
    const step = solve(free.map((j) => gradient[j]!));
    const still = free.filter((j, i) => !atBound(j) || step[i]! >= 0);
    if (still.length === free.length) return { free, solve, step };
    free = still;
  }
}
