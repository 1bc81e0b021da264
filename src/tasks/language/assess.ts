// How a masked language model is scored. Intervals treat applications, not tokens, as the independent units.
import * as z from "zod";
import { groupRows } from "../../features/group-rows.js";
import { type Estimate, normalInterval, varianceOfMean } from "../../metrics/intervals.js";
import { type Difference, difference } from "../../metrics/paired.js";
import { countSchema, estimateSchema } from "../saved/figures.js";

export const outcomeSchema = z.object({
  id: z.string(),
  year: z.int().nullable(),
  /** How many tokens were masked, their summed loss, and how many were guessed at the first try. */
  tokens: countSchema,
  loss: z.number(),
  hits: countSchema,
});

export type Outcome = z.infer<typeof outcomeSchema>;

export interface LanguageScores {
  rows: number;
  tokens: number;
  /** Of the masked tokens. Figures from different tokenizers cannot be compared. */
  perplexity: Estimate;
  accuracy: Estimate;
}

export interface LanguageFindings {
  scores: LanguageScores | null;
  /** The backbone before training, on the same masks. */
  baselines: { backbone: LanguageScores } | null;
}

const scoresSchema = z.object({
  rows: countSchema,
  tokens: countSchema,
  perplexity: estimateSchema,
  accuracy: estimateSchema,
});

export const findingsSchema: z.ZodType<LanguageFindings> = z.object({
  scores: scoresSchema.nullable(),
  baselines: z.object({ backbone: scoresSchema }).nullable(),
});

export interface LanguageAssessment {
  scores: LanguageScores;
  byYear: (LanguageScores & { year: number })[];
}

export interface PairedLanguage {
  rows: number;
  /** The log of the ratio of the two perplexities. */
  logPerplexity: Difference;
  accuracy: Difference;
}

/** A total for each masked token, and values by row whose mean varies as it does. */
function perToken(outcomes: readonly Outcome[], key: "loss" | "hits"): { value: number; byRow: Float64Array } {
  const tokens = outcomes.reduce((sum, outcome) => sum + outcome.tokens, 0) || 1;
  const value = outcomes.reduce((sum, outcome) => sum + outcome[key], 0) / tokens;
  return {
    value,
    byRow: Float64Array.from(outcomes, (own) => ((own[key] - value * own.tokens) * outcomes.length) / tokens),
  };
}

/** No vocabulary is larger than its exponential, so one row still gives an interval that JSON can hold. */
const MAX_LOSS = 15;

export function scoreOutcomes(outcomes: readonly Outcome[]): LanguageScores {
  const [loss, hits] = [perToken(outcomes, "loss"), perToken(outcomes, "hits")];
  const { value, low, high } = normalInterval(
    loss.value,
    varianceOfMean(loss.byRow),
    0,
    Math.max(MAX_LOSS, loss.value),
  );
  return {
    rows: outcomes.length,
    tokens: outcomes.reduce((sum, { tokens }) => sum + tokens, 0),
    perplexity: { value: Math.exp(value), low: Math.exp(low), high: Math.exp(high) },
    accuracy: normalInterval(hits.value, varianceOfMean(hits.byRow), 0, 1),
  };
}

export function assess(outcomes: readonly Outcome[]): LanguageAssessment {
  const years = [...groupRows(outcomes, ({ year }) => year)].sort(([a], [b]) => a - b);
  return {
    scores: scoreOutcomes(outcomes),
    byYear: years.map(([year, rows]) => ({ year, ...scoreOutcomes(rows.map((row) => outcomes[row]!)) })),
  };
}

export function compareOutcomes(first: readonly Outcome[], second: readonly Outcome[]): PairedLanguage {
  const gap = (key: "loss" | "hits", bound: number): Difference => {
    const [a, b] = [perToken(first, key), perToken(second, key)];
    return difference(a.value - b.value, varianceOfMean(a.byRow.map((value, row) => value - b.byRow[row]!)), bound);
  };
  return { rows: first.length, logPerplexity: gap("loss", MAX_LOSS), accuracy: gap("hits", 1) };
}
