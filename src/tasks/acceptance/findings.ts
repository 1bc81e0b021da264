import * as z from "zod";
import { countSchema, estimateSchema } from "../saved/figures.js";
import type { AcceptanceScores, Baselines } from "./assess.js";

export interface AcceptanceFindings {
  /** The accepted share of the training and validation rows. */
  grantRate: number;
  /** On the test part; null under `split: "none"`. */
  scores: AcceptanceScores | null;
  baselines: Baselines | null;
}

const scoresSchema = z.object({
  rows: countSchema,
  accuracy: estimateSchema,
  balancedAccuracy: estimateSchema.nullable(),
  auc: estimateSchema.nullable(),
  logLoss: estimateSchema,
  brier: estimateSchema,
  precision: estimateSchema.nullable(),
  recall: estimateSchema.nullable(),
  confusion: z.object({
    truePositives: countSchema,
    falsePositives: countSchema,
    falseNegatives: countSchema,
    trueNegatives: countSchema,
  }),
  aucWithinYears: estimateSchema.nullable(),
  balancedAccuracyAtBaseRate: estimateSchema.nullable(),
  calibrationError: z.number(),
});

export const findingsSchema: z.ZodType<AcceptanceFindings> = z.object({
  grantRate: z.number().min(0).max(1),
  scores: scoresSchema.nullable(),
  baselines: z
    .object({ majority: scoresSchema, metadataOnly: scoresSchema.nullable(), yearOnly: scoresSchema.nullable() })
    .nullable(),
});
