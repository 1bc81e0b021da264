// The area under the ROC curve, with the variance of DeLong, DeLong and Clarke-Pearson (1988).
import { type Estimate, mean, normalInterval, varianceOfMean } from "./intervals.js";

/** For each row, the share of the other class that it is ranked correctly against. Either mean is the AUC. */
export interface Placements {
  positives: Float64Array;
  negatives: Float64Array;
}

/** How many of `sorted` are below `value`, counting ties as half. */
function midrank(sorted: Float64Array, value: number): number {
  const firstWhere = (holds: (item: number) => boolean): number => {
    let [low, high] = [0, sorted.length];
    while (low < high) {
      const middle = (low + high) >>> 1;
      if (holds(sorted[middle]!)) high = middle;
      else low = middle + 1;
    }
    return low;
  };
  return (firstWhere((item) => item >= value) + firstWhere((item) => item > value)) / 2;
}

/** Null where one class has no row. */
export function placements(labels: Int32Array, scores: Float64Array): Placements | null {
  const positives = scores.filter((_, row) => labels[row] === 1);
  const negatives = scores.filter((_, row) => labels[row] === 0);
  if (positives.length === 0 || negatives.length === 0) return null;
  const [sortedPositives, sortedNegatives] = [positives.toSorted(), negatives.toSorted()];
  return {
    positives: positives.map((score) => midrank(sortedNegatives, score) / negatives.length),
    negatives: negatives.map((score) => 1 - midrank(sortedPositives, score) / positives.length),
  };
}

export function varianceOfAuc({ positives, negatives }: Placements): number {
  return varianceOfMean(positives) + varianceOfMean(negatives);
}

export function auc(labels: Int32Array, scores: Float64Array): Estimate | null {
  const placed = placements(labels, scores);
  return placed && normalInterval(mean(placed.positives), varianceOfAuc(placed), 0, 1);
}

/** The AUC over only those pairs of rows that lie in one stratum, such as one filing year. */
export function aucWithin(labels: Int32Array, scores: Float64Array, strata: Iterable<number[]>): Estimate | null {
  let [pairs, correct, variance] = [0, 0, 0];
  for (const rows of strata) {
    const placed = placements(
      Int32Array.from(rows, (row) => labels[row]!),
      Float64Array.from(rows, (row) => scores[row]!),
    );
    if (!placed) continue;
    const count = placed.positives.length * placed.negatives.length;
    pairs += count;
    correct += count * mean(placed.positives);
    // A class of one row has no sample variance; no AUC has a variance above 1/4.
    variance += count ** 2 * Math.min(0.25, varianceOfAuc(placed));
  }
  return pairs > 0 ? normalInterval(correct / pairs, variance / pairs ** 2, 0, 1) : null;
}
