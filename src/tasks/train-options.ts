import * as z from "zod";
import { type Cohort, cohortSchema } from "../corpus/cohort.js";
import { PatentlabError } from "../errors.js";
import { META_FIELDS, type MetaField } from "../features/inputs.js";
import { type Tuning, tuningSchema } from "../models/tuning.js";
import { SECTIONS, type Section } from "../patent/application.js";
import type { Monitor } from "../progress.js";
import { flagOf, validateOptions } from "../validate.js";
import type { WorkspaceOptions } from "../workspace/paths.js";
import { SPLITS, type SplitKind } from "./dataset/split.js";
import { TASKS, type TaskName } from "./registry.js";
import { backboneIn } from "./saved/backbone.js";
import type { Task } from "./task.js";

export const DEFAULT_SEED = 1729;

/** Everything that decides what a run learns. The same recipe on the same corpus gives the same model. */
export interface Recipe extends Tuning {
  task: TaskName;
  /** Default: the task's best model that needs no runtime; for acceptance, `ensemble`. */
  model?: string;
  /** The sections to read; `[]` for none. Default: all that the cohort has for the ensemble, else the abstract. */
  text?: Section[];
  /** The metadata to read; `[]` for none. Default: all that the cohort has for the ensemble, else none. */
  meta?: MetaField[];
  cohort?: Cohort;
  /**
   * `random` (the default) tests on 15% of the rows, `time` on the latest years, and `none` learns from every row.
   * `papers` is their 85/15, which tunes and scores on the same rows.
   */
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
  /** For `subject`: how fine the codes are. Default: `subclass`. The cohort's `scheme` chooses between IPC and CPC. */
  level?: "section" | "class" | "subclass";
  /** For `subject`: learn all of an application's codes, not the main one alone. */
  multiLabel?: boolean;
  /** For T5: learn only from abstracts that have at least this share of their word pairs from the source. */
  grounded?: number;
}

export interface TrainOptions<Name extends TaskName = TaskName> extends Recipe, WorkspaceOptions, Monitor {
  task: Name;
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
  level: z.enum(["section", "class", "subclass"]).optional(),
  multiLabel: z.boolean().optional(),
  grounded: z.number().min(0).max(1).optional(),
}) satisfies z.ZodType<Recipe>;

export const deviceSchema = z.object({
  device: z
    .string()
    .regex(/^(auto|cpu|mps|cuda(:\d+)?)$/, "Give auto, cpu, mps, cuda or cuda:N")
    .optional(),
  precision: tuningSchema.shape.precision,
});

/** The recipe within `options`, without the options that were not given. */
export function recipeOf(options: TrainOptions): Recipe {
  validateOptions(deviceSchema, options);
  const recipe = validateOptions(recipeSchema, options);
  recipe.backbone &&= backboneIn(options.workspace, recipe.backbone);
  return JSON.parse(JSON.stringify(recipe));
}

/** The options that mean something to every task. Each task names the others that it takes. */
const COMMON_OPTIONS = ["task", "model", "text", "meta", "cohort", "split", "testFrom", "seed"];

/** Refuses a recipe that its task or its model cannot follow. */
export function checkRecipe(recipe: Recipe, task: Task): Promise<{ needsRuntime: boolean }> {
  const known: readonly string[] = [...COMMON_OPTIONS, ...Object.keys(tuningSchema.shape), ...task.options];
  const stray = Object.keys(recipe).find((option) => !known.includes(option));
  if (stray)
    throw new PatentlabError("usage", `${flagOf(stray)} means nothing to the task ${recipe.task}. Leave it out.`);
  if (recipe.testFrom !== undefined && (recipe.split ?? "time") !== "time")
    throw new PatentlabError("usage", "--test-from goes with --split time.");
  if (recipe.split === "papers" && (recipe.model ?? task.defaultModel) === "ensemble")
    throw new PatentlabError(
      "usage",
      "The ensemble learns from its validation rows, on which --split papers would score it. Use another split.",
    );
  return task.check(recipe);
}
