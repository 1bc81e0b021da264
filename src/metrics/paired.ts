// Two models on the same rows. Pairing removes the noise that both share, so it can tell apart models whose own
// intervals overlap.
import { placements, varianceOfAuc } from "./auc.js";
import { logLosses, MAX_LOG_LOSS, squaredErrors } from "./binary.js";
import { type Estimate, mean, normalInterval, normalPValue, signTestPValue, varianceOfMean } from "./intervals.js";

/** The first model's figure less the second's. */
export interface Difference extends Estimate {
  /** Two-sided. */
  pValue: number;
}

export interface PairedScores {
  rows: number;
  /** McNemar's exact test. */
  accuracy: Difference;
  /** DeLong's test. */
  auc: Difference | null;
  logLoss: Difference;
  brier: Difference;
}

function subtract(a: Float64Array, b: Float64Array): Float64Array {
  return a.map((value, row) => value - b[row]!);
}

export function difference(value: number, variance: number, bound: number): Difference {
  const pValue = value === 0 ? 1 : normalPValue(value / Math.sqrt(variance));
  return { ...normalInterval(value, variance, -bound, bound), pValue };
}

function meanDifference(gaps: Float64Array, bound: number): Difference {
  return difference(mean(gaps), varianceOfMean(gaps), bound);
}

function aucDifference(labels: Int32Array, first: Float64Array, second: Float64Array): Difference | null {
  const [a, b] = [placements(labels, first), placements(labels, second)];
  if (!a || !b) return null;
  const gaps = { positives: subtract(a.positives, b.positives), negatives: subtract(a.negatives, b.negatives) };
  return difference(mean(gaps.positives), varianceOfAuc(gaps), 1);
}

/** Each row is 1 where the model was right. The test is McNemar's exact one. */
export function compareHits(first: Float64Array, second: Float64Array): Difference {
  const gaps = subtract(first, second);
  const [wins, losses] = [gaps.filter((gap) => gap > 0).length, gaps.filter((gap) => gap < 0).length];
  return { ...meanDifference(gaps, 1), pValue: signTestPValue(wins, losses) };
}

export function compareBinary(labels: Int32Array, first: Float64Array, second: Float64Array): PairedScores {
  const hits = (probabilities: Float64Array): Float64Array =>
    probabilities.map((p, row) => Number(p > 0.5 === (labels[row] === 1)));
  return {
    rows: labels.length,
    accuracy: compareHits(hits(first), hits(second)),
    auc: aucDifference(labels, first, second),
    logLoss: meanDifference(subtract(logLosses(labels, first), logLosses(labels, second)), MAX_LOG_LOSS),
    brier: meanDifference(subtract(squaredErrors(labels, first), squaredErrors(labels, second)), 1),
  };
}
