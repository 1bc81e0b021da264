// From a classifier's log probabilities to those that a ranking shows, fitted on validation rows. The order stays.
import * as z from "zod";
import { sigmoid } from "../../metrics/log-odds.js";
import { fitVoteWeights } from "../../models/ranker/vote-weights.js";
import { logSumExp } from "../../models/sparse/linear.js";
import { fitBlockLogistic } from "../../models/stack/block-logistic.js";
import { topScores } from "../../search/top-scores.js";

export const scaleSchema = z.object({
  /** Multiplies the log probabilities. It is small for naive Bayes, which is far too sure. */
  sharpness: z.number().positive(),
  /** For a multi-label model: the chance that a row has a label, as a line on the log odds of its share. */
  membership: z.object({ slope: z.number().positive(), intercept: z.number(), threshold: z.number() }).nullable(),
});

export type LabelScale = z.infer<typeof scaleSchema>;

export const AS_GIVEN: LabelScale = { sharpness: 1, membership: null };

/** A scale of zero would erase the ranking. */
const MIN_SLOPE = 1e-3;
/** The line is fitted on each row's likeliest labels, the only ones ever shown. */
const CANDIDATES = 20;

const logOddsOfShare = (share: number): number => Math.log((share + 1e-12) / (1 - share + 1e-12));

/** One row's probability of each label. */
export function probabilitiesOf(logProbabilities: Float64Array, { sharpness, membership }: LabelScale): Float64Array {
  const scores = logProbabilities.map((score) => sharpness * score);
  const total = logSumExp(scores);
  const shares = scores.map((score) => Math.exp(score - total));
  return membership
    ? shares.map((share) => sigmoid(membership.intercept + membership.slope * logOddsOfShare(share)))
    : shares;
}

/** `table` is `rows × labels`, and `classes` has each row's labels. */
export function fitScale(
  table: Float64Array,
  classes: readonly (readonly number[])[],
  multiLabel: boolean,
): LabelScale {
  const count = table.length / classes.length;
  const rowOf = (row: number): Float64Array => table.subarray(row * count, (row + 1) * count);
  const truth = classes.flatMap((own, row) => (multiLabel ? own : own.slice(0, 1)).map((label) => ({ row, label })));
  const repeated = new Float64Array(truth.length * count);
  for (const [i, { row }] of truth.entries()) repeated.set(rowOf(row), i * count);
  const [sharpness] = fitVoteWeights(
    [repeated],
    Int32Array.from(truth, ({ label }) => label),
    count,
  );
  const scale = { sharpness: Math.max(MIN_SLOPE, sharpness!), membership: null };
  if (!multiLabel) return scale;

  const pairs = classes.flatMap((own, row) => {
    const shares = probabilitiesOf(rowOf(row), scale);
    return topScores(shares, CANDIDATES, -1).map((k, place) => ({
      value: logOddsOfShare(shares[k]!),
      has: own.includes(k),
      place,
    }));
  });
  const values = Float64Array.from(pairs, ({ value }) => value);
  const labels = Int32Array.from(pairs, ({ has }) => Number(has));
  const { intercept, weights } = fitBlockLogistic([{ values, block: "share", nonNegative: true }], labels);
  const slope = Math.max(MIN_SLOPE, weights[0]!);

  // The threshold with the best micro F1, halfway to the next candidate. A row's first label is always given.
  const further = pairs.filter(({ place }) => place > 0).sort((a, b) => b.value - a.value);
  let hits = pairs.filter(({ has, place }) => has && place === 0).length;
  let best = { f1: hits / (truth.length + classes.length), threshold: 1 };
  for (const [i, { value, has }] of further.entries()) {
    hits += Number(has);
    const f1 = hits / (truth.length + classes.length + i + 1);
    const edge = (value + (further[i + 1]?.value ?? value)) / 2;
    if (f1 > best.f1) best = { f1, threshold: sigmoid(intercept + slope * edge) };
  }
  return { ...scale, membership: { slope, intercept, threshold: best.threshold } };
}
