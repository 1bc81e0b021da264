// How closely written texts match their references, with intervals, alone or against a second writer.
import { type Estimate, mean, normalInterval, varianceOfMean } from "../intervals.js";
import { type Difference, difference } from "../paired.js";
import { bleuCounts, bleuOfCounts } from "./bleu.js";
import { type Rouge, rouge } from "./rouge.js";

export const OVERLAP_MEASURES = ["rouge1", "rouge2", "rougeL", "bleu"] as const;
type Measure = (typeof OVERLAP_MEASURES)[number];

/** From 0 to 1. Each ROUGE is the mean of the rows' F1, and BLEU is that of all rows together. */
export type OverlapScores = Record<Measure, Estimate> & { rows: number };
export type PairedOverlap = Record<Measure, Difference> & { rows: number };

/** What the scores need of one text, so that the text itself need not be kept. */
export interface Overlap extends Rouge {
  bleuCounts: number[];
}

export function overlapOf(reference: string, candidate: string): Overlap {
  return { ...rouge(reference, candidate), bleuCounts: bleuCounts(reference, candidate) };
}

/** A figure, and values by row whose mean varies as it does. For BLEU those are the jackknife's. */
function figureOf(rows: readonly Overlap[], measure: Measure): { value: number; byRow: Float64Array } {
  if (measure !== "bleu") {
    const byRow = Float64Array.from(rows, (row) => row[measure]);
    return { value: mean(byRow), byRow };
  }
  const totals = rows[0]!.bleuCounts.map((_, i) => rows.reduce((sum, row) => sum + row.bleuCounts[i]!, 0));
  const without = (row: Overlap): number => bleuOfCounts(totals.map((total, i) => total - row.bleuCounts[i]!));
  return { value: bleuOfCounts(totals), byRow: Float64Array.from(rows, (row) => (1 - rows.length) * without(row)) };
}

function byMeasure<T>(compute: (measure: Measure) => T): Record<Measure, T> {
  return Object.fromEntries(OVERLAP_MEASURES.map((measure) => [measure, compute(measure)])) as Record<Measure, T>;
}

/** Scores one row or more. */
export function scoreOverlap(rows: readonly Overlap[]): OverlapScores {
  const scores = byMeasure((measure) => {
    const { value, byRow } = figureOf(rows, measure);
    return normalInterval(value, varianceOfMean(byRow), 0, 1);
  });
  return { rows: rows.length, ...scores };
}

/** Two writers on the same rows: the first's figures less the second's. */
export function compareOverlap(first: readonly Overlap[], second: readonly Overlap[]): PairedOverlap {
  const differences = byMeasure((measure) => {
    const [a, b] = [figureOf(first, measure), figureOf(second, measure)];
    return difference(a.value - b.value, varianceOfMean(a.byRow.map((value, row) => value - b.byRow[row]!)), 1);
  });
  return { rows: first.length, ...differences };
}
