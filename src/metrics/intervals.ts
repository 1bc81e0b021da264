// 95% intervals in closed form, so that they need no seed and no resampling.

/** A figure with its 95% interval. */
export interface Estimate {
  value: number;
  low: number;
  high: number;
}

const Z_95 = 1.959963984540054;

export function mean(values: ArrayLike<number>): number {
  let sum = 0;
  for (let i = 0; i < values.length; i++) sum += values[i]!;
  return sum / values.length;
}

/** The variance of the mean of a sample; infinite for a single value. */
export function varianceOfMean(values: Float64Array): number {
  if (values.length < 2) return Number.POSITIVE_INFINITY;
  const centre = mean(values);
  return values.reduce((sum, value) => sum + (value - centre) ** 2, 0) / (values.length - 1) / values.length;
}

/** The normal interval, cut to the values that the figure can take. */
export function normalInterval(value: number, variance: number, min: number, max: number): Estimate {
  const margin = Z_95 * Math.sqrt(variance);
  return { value, low: Math.max(min, value - margin), high: Math.min(max, value + margin) };
}

/** Wilson's interval for a proportion; null where there is nothing to count. */
export function proportion(hits: number, total: number): Estimate | null {
  if (total === 0) return null;
  const value = hits / total;
  const pull = Z_95 ** 2 / total;
  const centre = (value + pull / 2) / (1 + pull);
  const margin = Math.sqrt(pull * (value * (1 - value) + pull / 4)) / (1 + pull);
  return { value, low: hits === 0 ? 0 : centre - margin, high: hits === total ? 1 : centre + margin };
}

/** The mean of two independent proportions, with their Wilson intervals combined by squaring and adding. */
export function meanOfProportions(a: Estimate | null, b: Estimate | null): Estimate | null {
  if (!a || !b) return null;
  const value = (a.value + b.value) / 2;
  return {
    value,
    low: value - Math.hypot(a.value - a.low, b.value - b.low) / 2,
    high: value + Math.hypot(a.high - a.value, b.high - b.value) / 2,
  };
}

/** The chance that a standard normal value lies further from zero than `z`. */
export function normalPValue(z: number): number {
  const x = Math.abs(z);
  if (!Number.isFinite(x)) return 0;
  const density = Math.exp((-x * x) / 2) / Math.sqrt(2 * Math.PI);
  if (x < 3) {
    let series = 0;
    for (let term = x, n = 1; term > 1e-18; n += 2, term *= (x * x) / n) series += term;
    return 1 - 2 * density * series;
  }
  // Laplace's continued fraction keeps its precision in the tail, where the series cancels.
  let fraction = x;
  for (let n = 80; n > 0; n--) fraction = x + n / fraction;
  return (2 * density) / fraction;
}

/** The exact two-sided sign test: the chance of a split at least this uneven from a fair coin. */
export function signTestPValue(wins: number, losses: number): number {
  const total = wins + losses;
  let logTerm = -total * Math.LN2;
  let tail = 0;
  for (let k = 0; k <= Math.min(wins, losses); k++) {
    tail += Math.exp(logTerm);
    logTerm += Math.log((total - k) / (k + 1));
  }
  return Math.min(1, 2 * tail);
}
