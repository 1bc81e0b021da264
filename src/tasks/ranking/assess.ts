// How a ranking of labels is scored.
import * as z from "zod";
import { groupRows } from "../../features/group-rows.js";
import { type Estimate, varianceOfMean } from "../../metrics/intervals.js";
import { compareHits, type Difference, difference } from "../../metrics/paired.js";
import {
  estimateF1,
  type F1,
  hitsWithin,
  type Labelled,
  type LabelScores,
  macroF1,
  microF1,
  scoreLabels,
  topAccuracy,
} from "../../metrics/ranking.js";
import { countSchema, estimateSchema } from "../saved/figures.js";

export const outcomeSchema = z.object({
  id: z.string(),
  /** The main label or, for a multi-label model, all of them with the main one first. */
  label: z.array(z.string()).min(1),
  /** The first label or, for a multi-label model, all that pass its threshold. */
  given: z.array(z.string()).min(1),
  /** The place of the best-placed true label, from 1. Null where the model learned none of them. */
  rank: z.int().positive().nullable(),
});

export type Outcome = z.infer<typeof outcomeSchema>;

export interface RankingScores {
  rows: number;
  top1: Estimate;
  top5: Estimate;
  macroF1: Estimate;
  /** The same as `top1` unless the model is multi-label. */
  microF1: Estimate;
  /** Rows with no label that the model learned. They count as misses. */
  unseen: number;
}

export interface RankingFindings {
  /** How many labels it learned. */
  labelCount: number;
  /** The five commonest of them. */
  commonest: string[];
  scores: RankingScores | null;
  /** `majority` gives every row the commonest labels. */
  baselines: { majority: RankingScores } | null;
}

const scoresSchema = z.object({
  rows: countSchema,
  top1: estimateSchema,
  top5: estimateSchema,
  macroF1: estimateSchema,
  microF1: estimateSchema,
  unseen: countSchema,
});

export const findingsSchema: z.ZodType<RankingFindings> = z.object({
  labelCount: countSchema,
  commonest: z.array(z.string()).min(1),
  scores: scoresSchema.nullable(),
  baselines: z.object({ majority: scoresSchema }).nullable(),
});

export interface RankingAssessment {
  scores: RankingScores;
  baselines: { majority: RankingScores };
  /** Commonest first. */
  byLabel: LabelScores[];
  /** The confusion matrix's cells that are not zero, largest first: the main label against the first one given. */
  confusion: { label: string; predicted: string; rows: number }[];
}

/** McNemar's exact test for the accuracies, and the jackknife for F1. */
export type PairedRanking = Record<"top1" | "top5" | "macroF1" | "microF1", Difference> & { rows: number };

const labelledOf = (outcomes: readonly Outcome[]): Labelled[] =>
  outcomes.map(({ label, given }) => ({ truth: label, given }));
const ranksOf = (outcomes: readonly Outcome[]): Outcome["rank"][] => outcomes.map(({ rank }) => rank);

function scoreOutcomes(outcomes: readonly Outcome[]): RankingScores {
  const [ranks, labelled] = [ranksOf(outcomes), labelledOf(outcomes)];
  return {
    rows: outcomes.length,
    top1: topAccuracy(ranks, 1),
    top5: topAccuracy(ranks, 5),
    macroF1: estimateF1(macroF1(labelled)),
    microF1: estimateF1(microF1(labelled)),
    unseen: ranks.filter((rank) => rank === null).length,
  };
}

export function assess(outcomes: readonly Outcome[], commonest: readonly string[]): RankingAssessment {
  const majority = outcomes.map((outcome) => ({
    ...outcome,
    given: commonest.slice(0, 1),
    rank: outcome.rank && (commonest.findIndex((label) => outcome.label.includes(label)) + 1 || commonest.length + 1),
  }));
  const cells = [...groupRows(outcomes, ({ label, given }) => `${label[0]}\n${given[0]}`).values()];
  return {
    scores: scoreOutcomes(outcomes),
    baselines: { majority: scoreOutcomes(majority) },
    byLabel: scoreLabels(labelledOf(outcomes)),
    confusion: cells
      .map((rows) => ({
        label: outcomes[rows[0]!]!.label[0]!,
        predicted: outcomes[rows[0]!]!.given[0]!,
        rows: rows.length,
      }))
      .sort((a, b) => b.rows - a.rows),
  };
}

export function compareOutcomes(first: readonly Outcome[], second: readonly Outcome[]): PairedRanking {
  const within = (count: number): Difference =>
    compareHits(hitsWithin(ranksOf(first), count), hitsWithin(ranksOf(second), count));
  const gap = (measure: (rows: Labelled[]) => F1): Difference => {
    const [a, b] = [measure(labelledOf(first)), measure(labelledOf(second))];
    return difference(a.value - b.value, varianceOfMean(a.byRow.map((value, row) => value - b.byRow[row]!)), 1);
  };
  return { rows: first.length, top1: within(1), top5: within(5), macroF1: gap(macroF1), microF1: gap(microF1) };
}
