// From a model's log odds to the share of such applications that are granted: a line on the log odds (Platt, 1999).
// It undoes both naive Bayes's overconfidence and the even odds that balanced training teaches.
import * as z from "zod";
import { mean } from "../../metrics/intervals.js";
import { sigmoid } from "../../metrics/log-odds.js";
import { fitBlockLogistic } from "../../models/stack/block-logistic.js";

export const lineSchema = z.object({ slope: z.number().positive(), intercept: z.number() });

export type Line = z.infer<typeof lineSchema>;

export const UNCHANGED: Line = { slope: 1, intercept: 0 };

/** In log odds for each standard deviation of the score. A slope of zero would erase the model's ranking. */
const MIN_SLOPE = 0.02;

/**
 * Fits the line on validation rows. Its height is set by `grantRate`, which comes from many more rows: the classes are
 * reweighted to that rate, and the mean probability is made to equal it.
 */
export function fitLine(scores: Float64Array, labels: Int32Array, grantRate: number): Line {
  const centre = mean(scores);
  const spread = Math.sqrt(mean(scores.map((score) => (score - centre) ** 2)));
  const scale = spread > 1e-6 ? spread : 1;
  const values = scores.map((score) => (score - centre) / scale);
  const slope = Math.max(
    MIN_SLOPE,
    fitBlockLogistic([{ values, block: "score", nonNegative: true }], labels).weights[0]!,
  );

  const ownRate = mean(labels);
  const weightOf = ownRate > 0 && ownRate < 1 ? [(1 - grantRate) / (1 - ownRate), grantRate / ownRate] : [1, 1];
  let [low, high] = [-50, 50];
  while (high - low > 1e-9) {
    const height = (low + high) / 2;
    const predicted = mean(values.map((value, row) => weightOf[labels[row]!]! * sigmoid(height + slope * value)));
    if (predicted < grantRate) low = height;
    else high = height;
  }
  return { slope: slope / scale, intercept: low - (slope * centre) / scale };
}
