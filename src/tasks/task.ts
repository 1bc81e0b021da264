// The one interface behind which every task stands. A task says what the label is, which rows count, and how a model
// of it is fitted and scored. Runs, resuming, the saved folder, leaving out learned rows and reading files are shared.
import type * as z from "zod";
import type { Corpus } from "../corpus/corpus.js";
import type { EpochScores, FitContext, ModelSettings, RunContext, WordWeight } from "../models/model.js";
import type { Monitor } from "../progress.js";
import type { WorkspaceOptions } from "../workspace/paths.js";
import type { Labelling } from "./dataset/cases.js";
import type { Dataset, Part } from "./dataset/parts.js";
import type { Familiarity } from "./dataset/profile.js";
import type { Submitted, Unscored } from "./dataset/submissions.js";
import type { CommonInfo } from "./saved/manifest.js";
import type { Recipe } from "./train-options.js";

/** The types in which tasks differ. */
export interface TaskTypes {
  label: unknown;
  /** What a model said of one held-out application. Two outcomes are compared only if their `label`s are equal. */
  outcome: { id: string; label?: unknown };
  /** The task's own part of a `ModelInfo`. `scores` are those of the test part, and null where there is none. */
  findings: { scores: object | null };
  /** The task's own part of an `Evaluation`. */
  assessment: { scores: object };
  /** One model's scores less another's. */
  difference: object;
  prediction: Predicted;
  explanation: Predicted;
}

/** What every task says of an application beside its answer. */
export interface Predicted {
  id: string;
  /** The ways in which the application is unlike those that the model learned from, if there are any. */
  warnings?: string[];
  /** Set when the model learned from generated records, so that the answer is only an illustration. */
  generated?: true;
}

export interface ExplainHow {
  /** For a network. Default: `integrated-gradients`. The other models' contributions are exact. */
  method?: "integrated-gradients" | "smoothgrad";
  /** For a model that ranks labels: the one to explain. Default: its first. */
  label?: string;
}

export type TaskContext = FitContext & WorkspaceOptions;

export interface ClassWords {
  label: string;
  words: WordWeight[];
  generated?: true;
}

export interface Fit<T extends TaskTypes> extends Partial<Pick<CommonInfo, "rows" | "leftOut">> {
  settings: ModelSettings;
  details: CommonInfo["details"];
  history: EpochScores[];
  /** One for each row of the test part. */
  outcomes: T["outcome"][];
  findings: T["findings"];
}

/** A saved model's folder, checked. */
export interface Saved<T extends TaskTypes> {
  path: string;
  info: CommonInfo & T["findings"];
  familiarity: Familiarity;
}

/** A saved model at work. Disposing of it ends any process that it started. */
export interface Predictor<T extends TaskTypes> extends AsyncDisposable {
  /** One result for each, in order. Each application has some of the text that the model reads. */
  predict(batch: readonly Submitted[], monitor: Monitor): Promise<(T["prediction"] | Unscored)[]>;
  explain(submitted: Submitted, how: ExplainHow): Promise<T["explanation"]>;
  /** Absent where the model has no weight for a word. */
  topWords?(count: number, label?: string): Promise<ClassWords[]>;
  outcomesOf(part: Part<T["label"]>, monitor: Monitor): Promise<T["outcome"][]>;
}

export interface Task<T extends TaskTypes = TaskTypes> {
  /** Its best model that needs no runtime, if it has one. */
  readonly defaultModel: string;
  /** The options of a recipe that only this task, or only some tasks, take. */
  readonly options: readonly (keyof Recipe)[];
  readonly findingsSchema: z.ZodType<T["findings"]>;
  readonly outcomeSchema: z.ZodType<T["outcome"]>;
  /** Refuses a recipe that cannot be followed, before any data is read. */
  check(recipe: Recipe): Promise<{ needsRuntime: boolean }>;
  labelling(recipe: Recipe): Labelling<T["label"]>;
  /** `textFile` is for the text, and outlives the dataset. */
  loadDataset(corpus: Corpus, recipe: Recipe, textFile: string, monitor: Monitor): Promise<Dataset<T["label"]>>;
  /** Fits and tests a model, and writes its weights into the existing `folder`. */
  fit(recipe: Recipe, dataset: Dataset<T["label"]>, folder: string, context: TaskContext): Promise<Fit<T>>;
  /** Writes a model that needs no training into the existing `folder`. Absent where there can be none. */
  adopt?(recipe: Recipe, settings: ModelSettings, folder: string, context: RunContext): Promise<T["findings"]>;
  open(saved: Saved<T>, context: RunContext): Promise<Predictor<T>>;
  /** `outcomes` is never empty. */
  assess(outcomes: readonly T["outcome"][], info: Saved<T>["info"]): T["assessment"];
  /** Two models' outcomes for the same rows, in the same order. */
  compare(first: readonly T["outcome"][], second: readonly T["outcome"][]): T["difference"];
}
