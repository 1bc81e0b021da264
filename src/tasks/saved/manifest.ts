import { z } from "zod";
import { type Cohort, cohortSchema } from "../../corpus/cohort.js";
import { META_FIELDS } from "../../features/inputs.js";
import type { EpochScores, ModelSettings } from "../../models/model.js";
import { tuningSchema } from "../../models/tuning.js";
import { SECTIONS } from "../../patent/application.js";
import type { AcceptanceScores, Baselines } from "../acceptance/assess.js";
import { calibrationSchema, type ModelCalibration } from "../acceptance/scorer.js";
import { LEFT_OUT_REASONS, type LeftOut } from "../dataset/left-out.js";
import { SPLITS, type Split } from "../dataset/split.js";
import { type Recipe, recipeSchema, TASKS, type TaskName } from "../train-options.js";

export const MANIFEST_VERSION = 1;

/** What a saved model is, what it learned from, and how well it did. */
export interface ModelInfo {
  name: string;
  task: TaskName;
  model: string;
  /** The options as they were given. Passing them to `train` again repeats the run. */
  recipe: Recipe;
  /** What the model reads, and how it learned. */
  settings: ModelSettings;
  cohort: Cohort;
  split: Split;
  rows: { train: number; validation: number; test: number };
  leftOut: LeftOut;
  /** The accepted share of the training and validation rows. */
  grantRate: number;
  /** Whether it learned from generated records. Its figures are then illustrations, not results. */
  generated: boolean;
  corpusFingerprint: string;
  /** On the test part; null under `split: "none"`. */
  scores: AcceptanceScores | null;
  baselines: Baselines | null;
  /** What the fit chose, such as the best epoch. */
  details: Record<string, string | number | boolean>;
  history: EpochScores[];
  createdAt: string;
  seconds: number;
  patentlabVersion: string;
}

/** The name is the folder's, so that a copy can be given another. */
export interface Manifest extends Omit<ModelInfo, "name"> {
  version: typeof MANIFEST_VERSION;
  calibration: ModelCalibration;
  files: Record<string, string>;
}

export const settingsSchema = tuningSchema.extend({
  text: z.array(z.enum(SECTIONS)),
  meta: z.array(z.enum(META_FIELDS)),
  seed: z.int(),
  balance: z.enum(["none", "sample"]),
  pastOnly: z.boolean(),
});

const estimate = z.object({ value: z.number(), low: z.number(), high: z.number() });
const count = z.int().nonnegative();

const scoresSchema = z.object({
  rows: count,
  accuracy: estimate,
  balancedAccuracy: estimate.nullable(),
  auc: estimate.nullable(),
  logLoss: estimate,
  brier: estimate,
  precision: estimate.nullable(),
  recall: estimate.nullable(),
  confusion: z.object({ truePositives: count, falsePositives: count, falseNegatives: count, trueNegatives: count }),
  aucWithinYears: estimate.nullable(),
  balancedAccuracyAtBaseRate: estimate.nullable(),
  calibrationError: z.number(),
});

export const manifestSchema: z.ZodType<Manifest> = z.object({
  version: z.literal(MANIFEST_VERSION),
  task: z.enum(TASKS),
  model: z.string(),
  recipe: recipeSchema,
  settings: settingsSchema,
  cohort: cohortSchema,
  split: z.object({ kind: z.enum(SPLITS), seed: z.int(), testFrom: z.int().nullable() }),
  rows: z.object({ train: count, validation: count, test: count }),
  leftOut: z.partialRecord(z.enum(LEFT_OUT_REASONS), count),
  grantRate: z.number().min(0).max(1),
  generated: z.boolean(),
  corpusFingerprint: z.string(),
  scores: scoresSchema.nullable(),
  baselines: z
    .object({ majority: scoresSchema, metadataOnly: scoresSchema.nullable(), yearOnly: scoresSchema.nullable() })
    .nullable(),
  details: z.record(z.string(), z.union([z.string(), z.number(), z.boolean()])),
  history: z.array(
    z.object({ epoch: z.number(), trainLoss: z.number(), validationLoss: z.number(), validationAccuracy: z.number() }),
  ),
  createdAt: z.string(),
  seconds: z.number(),
  patentlabVersion: z.string(),
  calibration: calibrationSchema,
  files: z.record(z.string(), z.string()),
});

export function infoOf(name: string, manifest: Manifest): ModelInfo {
  const { version: _version, calibration: _calibration, files: _files, ...info } = manifest;
  return { name, ...info };
}
