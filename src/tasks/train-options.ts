import { existsSync } from "node:fs";
import { resolve } from "node:path";
import { z } from "zod";
import { type Cohort, cohortSchema } from "../corpus/cohort.js";
import { PatentlabError } from "../errors.js";
import { META_FIELDS, type MetaField } from "../features/inputs.js";
import type { Estimator } from "../models/model.js";
import { findEstimator } from "../models/registry.js";
import { type Tuning, tuningSchema } from "../models/tuning.js";
import { SECTIONS, type Section } from "../patent/application.js";
import type { Monitor } from "../progress.js";
import { flagOf, validateOptions } from "../validate.js";
import type { WorkspaceOptions } from "../workspace/paths.js";
import { SPLITS, type SplitKind } from "./dataset/split.js";

export const TASKS = ["acceptance"] as const;

export type TaskName = (typeof TASKS)[number];

export const DEFAULT_MODEL = "ensemble";
export const DEFAULT_SEED = 1729;

/** Everything that decides what a run learns. The same recipe on the same corpus gives the same model. */
export interface Recipe extends Tuning {
  task: TaskName;
  /** Default: `ensemble`, which needs no runtime. */
  model?: string;
  /** The sections to read; `[]` for none. Default: all that the cohort has for the ensemble, else the abstract. */
  text?: Section[];
  /** The metadata to read; `[]` for none. Default: all that the cohort has for the ensemble, else none. */
  meta?: MetaField[];
  cohort?: Cohort;
  /** `random` (the default) tests on 15% of the rows, `time` on the latest years, and `none` learns from every row. */
  split?: SplitKind;
  /** The first filing year to test on. Implies a time split. */
  testFrom?: number;
  /** `sample` gives both classes the same weight in training; `cut` drops training rows of the larger one. */
  balance?: "none" | "sample" | "cut";
  /** Default: 1729. */
  seed?: number;
  /** Keep only the filing years of which at most this share is pending. */
  mature?: number;
  /** Learn from continuations too. Both papers leave them out. */
  continuations?: boolean;
  /** `false` keeps the model's own probabilities, as the papers do. */
  calibrate?: boolean;
}

export interface TrainOptions extends Recipe, WorkspaceOptions, Monitor {
  /** What to save the model as. */
  name: string;
  /** `auto` (the default), `cpu`, `mps`, `cuda` or `cuda:N`. */
  device?: string;
  /** Go on from the last checkpoint of this name. Options that are left out keep the values that the run began with. */
  resume?: boolean;
  /** Replace a model or an unfinished run of this name. */
  force?: boolean;
}

function distinct<T>(items: T[]): T[] {
  return [...new Set(items)];
}

export const recipeSchema = tuningSchema.extend({
  task: z.enum(TASKS),
  model: z.string().optional(),
  text: z.array(z.enum(SECTIONS)).transform(distinct).optional(),
  meta: z.array(z.enum(META_FIELDS)).transform(distinct).optional(),
  cohort: cohortSchema.optional(),
  split: z.enum(SPLITS).optional(),
  testFrom: z.int().min(1790).max(9999).optional(),
  balance: z.enum(["none", "sample", "cut"]).optional(),
  seed: z
    .int()
    .min(0)
    .max(2 ** 31 - 1)
    .optional(),
  mature: z.number().min(0).max(1).optional(),
  continuations: z.boolean().optional(),
  calibrate: z.boolean().optional(),
}) satisfies z.ZodType<Recipe>;

export const deviceSchema = z.object({
  device: z
    .string()
    .regex(/^(auto|cpu|mps|cuda(:\d+)?)$/, "Give auto, cpu, mps, cuda or cuda:N")
    .optional(),
});

/** The recipe within `options`, without the options that were not given. */
export function recipeOf(options: TrainOptions): Recipe {
  validateOptions(deviceSchema, options);
  const recipe = validateOptions(recipeSchema, options);
  // A folder is kept by its full path, so that a run can be resumed from elsewhere.
  if (recipe.backbone && existsSync(recipe.backbone)) recipe.backbone = resolve(recipe.backbone);
  return JSON.parse(JSON.stringify(recipe));
}

function refuse(message: string): never {
  throw new PatentlabError("usage", message);
}

/** The recipe's estimator, once it is clear that it can do what the recipe asks. */
export async function estimatorFor(recipe: Recipe): Promise<Estimator> {
  const { model = DEFAULT_MODEL, text, meta } = recipe;
  const estimator = await findEstimator(model);
  const member =
    recipe.with !== undefined && estimator.tuning.includes("with") ? await findEstimator(recipe.with) : undefined;
  if (member && (!member.needsRuntime || member.text === "none")) {
    refuse(`--with takes a network that reads text, such as distilbert, not ${recipe.with}.`);
  }
  const allowed: string[] = [...estimator.tuning, ...(member?.tuning ?? [])];
  const stray = Object.keys(tuningSchema.shape).find((option) => option in recipe && !allowed.includes(option));
  if (stray) refuse(`${flagOf(stray)} means nothing to ${model}. Leave it out, or choose another --model.`);

  const field = meta?.find((asked) => !estimator.meta.includes(asked));
  if (field)
    refuse(`${model} cannot read the ${field} field. Leave it out of --meta, or use --model ${DEFAULT_MODEL}.`);
  if (text?.length === 0 && (estimator.text === "required" || member)) {
    refuse(`${recipe.with ?? model} needs text. For metadata alone, use --model ${DEFAULT_MODEL} or metadata-mlp.`);
  }
  if (text?.length && estimator.text === "none") refuse(`${model} reads no text. Leave --text out.`);
  if (meta?.length === 0 && (text?.length === 0 || estimator.text === "none")) {
    refuse("With neither text nor metadata there is nothing to learn from. Give --text or --meta.");
  }
  if (recipe.testFrom !== undefined && (recipe.split ?? "time") !== "time")
    refuse("--test-from goes with --split time.");
  return estimator;
}
