import * as z from "zod";
import { type Cohort, cohortSchema } from "../../corpus/cohort.js";
import { META_FIELDS } from "../../features/inputs.js";
import type { EpochScores, ModelSettings } from "../../models/model.js";
import { tuningSchema } from "../../models/tuning.js";
import { SECTIONS } from "../../patent/application.js";
import { LEFT_OUT_REASONS, type LeftOut } from "../dataset/left-out.js";
import { SPLITS, type Split } from "../dataset/split.js";
import { TASKS, type TaskName, type TypesByTask } from "../registry.js";
import { type Recipe, recipeSchema } from "../train-options.js";
import { countSchema } from "./figures.js";

export const MANIFEST_VERSION = 1;

/** What is known of a saved model, whatever its task. */
export interface CommonInfo {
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
  /** Whether it learned from generated records. Its figures are then illustrations, not results. */
  generated: boolean;
  corpusFingerprint: string;
  /** What the fit chose, such as the best epoch. */
  details: Record<string, string | number | boolean>;
  history: EpochScores[];
  createdAt: string;
  seconds: number;
  patentlabVersion: string;
}

/** What a saved model is, what it learned from, and how well it did. `task` tells the kinds apart. */
export type ModelInfo<Task extends TaskName = TaskName> = {
  [Name in Task]: CommonInfo & { task: Name } & TypesByTask[Name]["findings"];
}[Task];

export const settingsSchema = tuningSchema.extend({
  text: z.array(z.enum(SECTIONS)),
  meta: z.array(z.enum(META_FIELDS)),
  seed: z.int(),
  balance: z.enum(["none", "sample"]),
  pastOnly: z.boolean(),
});

/** The name is the folder's, so that a copy can be given another. The task's findings stand beside these keys. */
export const commonSchema: z.ZodType<Omit<CommonInfo, "name">> = z.object({
  task: z.enum(TASKS),
  model: z.string(),
  recipe: recipeSchema,
  settings: settingsSchema,
  cohort: cohortSchema,
  split: z.object({ kind: z.enum(SPLITS), seed: z.int(), testFrom: z.int().nullable() }),
  rows: z.object({ train: countSchema, validation: countSchema, test: countSchema }),
  leftOut: z.partialRecord(z.enum(LEFT_OUT_REASONS), countSchema),
  generated: z.boolean(),
  corpusFingerprint: z.string(),
  details: z.record(z.string(), z.union([z.string(), z.number(), z.boolean()])),
  history: z.array(
    z.object({ epoch: z.number(), trainLoss: z.number(), validationLoss: z.number(), validationAccuracy: z.number() }),
  ),
  createdAt: z.string(),
  seconds: z.number(),
  patentlabVersion: z.string(),
});

/** The SHA-256 of every other file, by path. */
export const filesSchema = z.object({ version: z.literal(MANIFEST_VERSION), files: z.record(z.string(), z.string()) });
