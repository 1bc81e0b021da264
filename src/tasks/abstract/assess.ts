// How a written abstract is scored against the applicant's own.
import * as z from "zod";
import { mean } from "../../metrics/intervals.js";
import { compareOverlap, type OverlapScores, type PairedOverlap, scoreOverlap } from "../../metrics/overlap/overlap.js";
import { countWords } from "../../patent/abstract/plain-words.js";
import { countSchema, estimateSchema } from "../saved/figures.js";

const overlapSchema = z.object({
  rouge1: z.number(),
  rouge2: z.number(),
  rougeL: z.number(),
  bleuCounts: z.array(z.number()),
});

export const outcomeSchema = z.object({
  id: z.string(),
  /** Empty where none could be written, which scores 0. */
  abstract: z.string(),
  overlap: overlapSchema,
  /** That of the first live claim, or the start of the other text, cut to 150 words. */
  lead: overlapSchema,
});

export type Outcome = z.infer<typeof outcomeSchema>;

export interface AbstractScores extends OverlapScores {
  meanWords: number;
}

export interface AbstractAssessment {
  scores: AbstractScores;
  /** `lead` is the first live claim, or the start of the other text, cut to 150 words. */
  baselines: { lead: OverlapScores };
}

export type AbstractFindings = { [Key in keyof AbstractAssessment]: AbstractAssessment[Key] | null };

const scoresSchema = z.object({
  rows: countSchema,
  rouge1: estimateSchema,
  rouge2: estimateSchema,
  rougeL: estimateSchema,
  bleu: estimateSchema,
});

export const findingsSchema: z.ZodType<AbstractFindings> = z.object({
  scores: scoresSchema.extend({ meanWords: z.number() }).nullable(),
  baselines: z.object({ lead: scoresSchema }).nullable(),
});

const overlapsOf = (outcomes: readonly Outcome[]): Outcome["overlap"][] => outcomes.map(({ overlap }) => overlap);

export function assess(outcomes: readonly Outcome[]): AbstractAssessment {
  return {
    scores: {
      ...scoreOverlap(overlapsOf(outcomes)),
      meanWords: mean(outcomes.map(({ abstract }) => countWords(abstract))),
    },
    baselines: { lead: scoreOverlap(outcomes.map(({ lead }) => lead)) },
  };
}

export function compareOutcomes(first: readonly Outcome[], second: readonly Outcome[]): PairedOverlap {
  return compareOverlap(overlapsOf(first), overlapsOf(second));
}
