export function sigmoid(logOdds: number): number {
  return 1 / (1 + Math.exp(-logOdds));
}

export function logit(probability: number): number {
  return Math.log(probability / (1 - probability));
}

/** `log(1 + e^x)` without overflow: the log loss of log odds `x` on a negative row. */
function softplus(x: number): number {
  return Math.max(x, 0) + Math.log1p(Math.exp(-Math.abs(x)));
}

/** The log odds of class 1, from two log probabilities a row. */
export function logOddsOf(logProbabilities: Float64Array): Float64Array {
  return Float64Array.from(
    { length: logProbabilities.length / 2 },
    (_, row) => logProbabilities[2 * row + 1]! - logProbabilities[2 * row]!,
  );
}

export function logProbabilitiesOf(logOdds: Float64Array): Float64Array {
  return Float64Array.from({ length: 2 * logOdds.length }, (_, i) => -softplus(logOdds[i >> 1]! * (i & 1 ? -1 : 1)));
}

/** The log odds of a positive label. Half a case of each kind keeps it finite when all labels agree. */
export function baseLogOdds(labels: Int32Array): number {
  return logit((labels.reduce((sum, label) => sum + label, 0) + 0.5) / (labels.length + 1));
}
