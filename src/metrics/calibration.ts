import { type Estimate, mean, proportion } from "./intervals.js";

export interface CalibrationBin {
  rows: number;
  /** The mean predicted probability. */
  predicted: number;
  /** The share of positive rows. */
  observed: Estimate;
}

export interface Calibration {
  /** The mean gap between predicted and observed, weighted by rows. */
  error: number;
  /** The error that perfectly calibrated probabilities would show, on average, with bins this small. */
  errorByChance: number;
  bins: CalibrationBin[];
}

/** Calibration over bins of equal count. Rows with the same probability share a bin, so there can be fewer. */
export function calibration(labels: Int32Array, probabilities: Float64Array, binCount: number = 10): Calibration {
  const order = Uint32Array.from(labels.keys()).sort((a, b) => probabilities[a]! - probabilities[b]!);
  const result: Calibration = { error: 0, errorByChance: 0, bins: [] };
  for (let bin = 1, start = 0; bin <= binCount; bin++) {
    let end = Math.round((bin * order.length) / binCount);
    if (end <= start) continue;
    while (end < order.length && probabilities[order[end]!] === probabilities[order[end - 1]!]) end++;
    const rows = order.subarray(start, end);
    const predicted = mean(Float64Array.from(rows, (row) => probabilities[row]!));
    const observed = proportion(rows.filter((row) => labels[row] === 1).length, rows.length)!;
    const share = rows.length / order.length;
    result.bins.push({ rows: rows.length, predicted, observed });
    result.error += share * Math.abs(predicted - observed.value);
    result.errorByChance += share * Math.sqrt((2 * predicted * (1 - predicted)) / (Math.PI * rows.length));
    start = end;
  }
  return result;
}
