// Scores of ranked labels, for one label a row or for several. Definitions are scikit-learn's.
import { type Estimate, normalInterval, proportion, varianceOfMean } from "./intervals.js";

/** The labels that a row has, and those that a model gave it. */
export interface Labelled {
  truth: readonly string[];
  given: readonly string[];
}

export interface LabelScores {
  label: string;
  /** How many rows have it. */
  rows: number;
  precision: number;
  recall: number;
  f1: number;
}

interface Counts {
  hits: number;
  truth: number;
  given: number;
}

const f1Of = ({ hits, truth, given }: Counts): number => (2 * hits) / (truth + given) || 0;

function countLabels(rows: readonly Labelled[]): Map<string, Counts> {
  const counts = new Map<string, Counts>();
  const of = (label: string): Counts =>
    counts.get(label) ?? counts.set(label, { hits: 0, truth: 0, given: 0 }).get(label)!;
  for (const { truth, given } of rows) {
    for (const label of truth) of(label).truth++;
    for (const label of given) {
      of(label).given++;
      if (truth.includes(label)) of(label).hits++;
    }
  }
  return counts;
}

/** Every label that a row has or was given, commonest first. */
export function scoreLabels(rows: readonly Labelled[]): LabelScores[] {
  return [...countLabels(rows)]
    .map(([label, own]) => ({
      label,
      rows: own.truth,
      precision: own.hits / own.given || 0,
      recall: own.hits / own.truth || 0,
      f1: f1Of(own),
    }))
    .sort((a, b) => b.rows - a.rows || (a.label < b.label ? -1 : 1));
}

/** An F1, and values by row whose mean varies as it does. They are the jackknife's. */
export interface F1 {
  value: number;
  byRow: Float64Array;
}

function less(counts: Counts, { truth, given }: Labelled, label?: string): Counts {
  const counted = (labels: readonly string[]): number => labels.filter((own) => own === (label ?? own)).length;
  const hits = counted(given.filter((own) => truth.includes(own)));
  return { hits: counts.hits - hits, truth: counts.truth - counted(truth), given: counts.given - counted(given) };
}

/** The mean F1 of the labels that `scoreLabels` lists. */
export function macroF1(rows: readonly Labelled[]): F1 {
  const counts = countLabels(rows);
  const total = [...counts.values()].reduce((sum, own) => sum + f1Of(own), 0);
  const byRow = Float64Array.from(rows, (row) => {
    let [sum, size] = [total, counts.size];
    for (const label of new Set([...row.truth, ...row.given])) {
      const left = less(counts.get(label)!, row, label);
      sum += f1Of(left) - f1Of(counts.get(label)!);
      if (left.truth + left.given === 0) size--;
    }
    return (1 - rows.length) * (sum / size || 0);
  });
  return { value: total / counts.size, byRow };
}

export function microF1(rows: readonly Labelled[]): F1 {
  const total = [...countLabels(rows).values()].reduce((a, b) => ({
    hits: a.hits + b.hits,
    truth: a.truth + b.truth,
    given: a.given + b.given,
  }));
  return { value: f1Of(total), byRow: Float64Array.from(rows, (row) => (1 - rows.length) * f1Of(less(total, row))) };
}

export function estimateF1({ value, byRow }: F1): Estimate {
  return normalInterval(value, varianceOfMean(byRow), 0, 1);
}

/** For each row, 1 if its rank, counted from 1, is among the first `count`. A label that the model lacks has no rank. */
export function hitsWithin(ranks: readonly (number | null)[], count: number): Float64Array {
  return Float64Array.from(ranks, (rank) => Number(rank !== null && rank <= count));
}

export function topAccuracy(ranks: readonly (number | null)[], count: number): Estimate {
  return proportion(hitsWithin(ranks, count).filter(Boolean).length, ranks.length)!;
}
