import { auc } from "./auc.js";
import { type Estimate, mean, meanOfProportions, normalInterval, proportion, varianceOfMean } from "./intervals.js";

/** Counts of rows by outcome and prediction. Positive is accepted. */
export interface Confusion {
  truePositives: number;
  falsePositives: number;
  falseNegatives: number;
  trueNegatives: number;
}

/** A probability above one half predicts the positive class. A figure that the rows cannot give is null. */
export interface BinaryScores {
  rows: number;
  accuracy: Estimate;
  balancedAccuracy: Estimate | null;
  auc: Estimate | null;
  logLoss: Estimate;
  brier: Estimate;
  precision: Estimate | null;
  recall: Estimate | null;
  confusion: Confusion;
}

/** The loss of a certain, wrong answer, as scikit-learn caps it. */
export const MAX_LOG_LOSS = -Math.log(Number.EPSILON);

export function logLosses(labels: Int32Array, probabilities: Float64Array): Float64Array {
  return probabilities.map((p, row) => Math.min(MAX_LOG_LOSS, -Math.log(labels[row] ? p : 1 - p)));
}

export function squaredErrors(labels: Int32Array, probabilities: Float64Array): Float64Array {
  return probabilities.map((p, row) => (p - labels[row]!) ** 2);
}

function confusionAt(threshold: number, labels: Int32Array, probabilities: Float64Array): Confusion {
  const counts = { truePositives: 0, falsePositives: 0, falseNegatives: 0, trueNegatives: 0 };
  probabilities.forEach((p, row) => {
    if (p > threshold) counts[labels[row] ? "truePositives" : "falsePositives"]++;
    else counts[labels[row] ? "falseNegatives" : "trueNegatives"]++;
  });
  return counts;
}

export function balancedAccuracyAt(
  threshold: number,
  labels: Int32Array,
  probabilities: Float64Array,
): Estimate | null {
  const counts = confusionAt(threshold, labels, probabilities);
  return meanOfProportions(
    proportion(counts.truePositives, counts.truePositives + counts.falseNegatives),
    proportion(counts.trueNegatives, counts.trueNegatives + counts.falsePositives),
  );
}

/** Scores one row or more. */
export function scoreBinary(labels: Int32Array, probabilities: Float64Array): BinaryScores {
  const confusion = confusionAt(0.5, labels, probabilities);
  const { truePositives, falsePositives, falseNegatives, trueNegatives } = confusion;
  const meanOf = (losses: Float64Array, max: number): Estimate =>
    normalInterval(mean(losses), varianceOfMean(losses), 0, max);
  return {
    rows: labels.length,
    accuracy: proportion(truePositives + trueNegatives, labels.length)!,
    balancedAccuracy: balancedAccuracyAt(0.5, labels, probabilities),
    auc: auc(labels, probabilities),
    logLoss: meanOf(logLosses(labels, probabilities), MAX_LOG_LOSS),
    brier: meanOf(squaredErrors(labels, probabilities), 1),
    precision: proportion(truePositives, truePositives + falsePositives),
    recall: proportion(truePositives, truePositives + falseNegatives),
    confusion,
  };
}
