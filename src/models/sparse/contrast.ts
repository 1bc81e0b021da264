import { logSumExp } from "./linear.js";

/**
 * The log odds of one class against the rest, from the class scores `before` and `after` the text is read. The rest's
 * log-sum-exp is convex, so its change lies between the mean changes of the rivals' scores under their probabilities
 * before and after. `rivalShares` is the blend of those two that gives the change exactly.
 */
export function contrast(
  before: Float64Array,
  after: Float64Array,
  label: number,
): { baseline: number; score: number; rivalShares: Float64Array } {
  const rivals = (scores: Float64Array): { total: number; shares: Float64Array; meanChange: number } => {
    const others = scores.with(label, Number.NEGATIVE_INFINITY);
    const total = logSumExp(others);
    const shares = others.map((score) => Math.exp(score - total));
    return { total, shares, meanChange: shares.reduce((sum, share, k) => sum + share * (after[k]! - before[k]!), 0) };
  };
  const [start, end] = [rivals(before), rivals(after)];
  const spread = end.meanChange - start.meanChange;
  const blend = spread > 0 ? Math.min(1, Math.max(0, (end.total - start.total - start.meanChange) / spread)) : 0;
  return {
    baseline: before[label]! - start.total,
    score: after[label]! - end.total,
    rivalShares: start.shares.map((share, k) => share + blend * (end.shares[k]! - share)),
  };
}
