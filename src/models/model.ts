// The one interface behind which every model stands. Everything learned is learned in `fit`.
import type { Examples, Inputs, MetaField } from "../features/inputs.js";
import type { Section } from "../patent/application.js";
import type { Monitor } from "../progress.js";
import type { Tuning } from "./tuning.js";

/** What a model is asked to read, and how it is asked to learn. Saved in its manifest. */
export interface ModelSettings extends Tuning {
  text: readonly Section[];
  meta: readonly MetaField[];
  seed: number;
  /** `sample` weighs or draws the training rows so that every class counts the same. */
  balance: "none" | "sample";
  /** Rates may use only outcomes that were known on a row's filing date. Set under a time split. */
  pastOnly: boolean;
}

/** Where and how a model runs. None of it is saved. */
export interface RunContext extends Monitor {
  /** For a network: `auto` (the default), `cpu`, `mps`, `cuda` or `cuda:N`. */
  device?: string;
  /** The number format in which a network scores. Default: what its training was asked for, else fp32 on a CPU and 16 bits on a GPU. */
  precision?: Tuning["precision"];
}

export interface FitContext extends RunContext {
  /** The run's own folder, for scratch files and checkpoints. Checkpoints found in it are to be resumed. */
  folder: string;
  /** After choosing settings on the validation rows, learn from them as well. */
  refit: boolean;
}

/** One word's or field's share in a score. */
export interface Contribution {
  kind: "word" | "claim-measure" | "metadata" | "similarity";
  /** The word or word pair, or the name of the measure or field. */
  name: string;
  section?: Section;
  /** The application's value of a measure or field. */
  value?: string | number | null;
  /** In log odds. */
  effect: number;
}

/** Why a model gave one application its score: the log odds of one class against the rest. */
export interface Explanation {
  method: "exact" | "integrated-gradients" | "smoothgrad";
  /** The score of an empty input. With the contributions it sums to `score`, except under SmoothGrad. */
  baseline: number;
  score: number;
  contributions: Contribution[];
}

export interface ExplainOptions extends Monitor {
  label: number;
  /** For networks. Default: Integrated Gradients. */
  method?: "integrated-gradients" | "smoothgrad";
}

export interface WordWeight {
  word: string;
  section?: Section;
  /** In log odds. */
  weight: number;
}

/** One point of a learning curve. */
export interface EpochScores {
  epoch: number;
  trainLoss: number;
  validationLoss: number;
  validationAccuracy: number;
}

/** A fitted model. Disposing of it ends any process that it started. */
export interface Model extends AsyncDisposable {
  /** Log probabilities, row after row: `rows × classCount`. Any metadata may be unknown, and any text empty. */
  predict(inputs: Inputs, monitor?: Monitor): Promise<Float64Array>;
  /** Explains the first row of `input`. */
  explain(input: Inputs, options: ExplainOptions): Promise<Explanation>;
  /** The words that speak most for a class, strongest first. Absent where a model has no weight for a word. */
  topWords?(label: number, count: number): Promise<WordWeight[]>;
  /** Writes the weights into an existing, empty folder. Never code. */
  save(folder: string): Promise<void>;
  /** What the fit chose or found, for the manifest: a regularisation strength, the best epoch. */
  readonly details?: Readonly<Record<string, string | number | boolean>>;
  readonly history?: readonly EpochScores[];
}

export interface Estimator {
  readonly summary: string;
  readonly needsRuntime: boolean;
  /** Whether its probabilities already match the label rates of the rows that it was given. */
  readonly calibrated?: boolean;
  /** Roughly how long a fit takes on a laptop. A network has none: it times its first steps instead. */
  seconds?(textBytes: number, rows: number): number;
  /** Whether it needs some text, can do without, or reads none. */
  readonly text: "required" | "optional" | "none";
  /** The metadata that it can take. */
  readonly meta: readonly MetaField[];
  /** The options that mean something to it. Giving any other is an error. */
  readonly tuning: readonly (keyof Tuning)[];
  /** Learns from `train`. `validation` serves only to choose settings and to stop early, unless `context.refit`. */
  fit(train: Examples, validation: Examples, settings: ModelSettings, context: FitContext): Promise<Model>;
  load(folder: string, settings: ModelSettings, context: RunContext): Promise<Model>;
}
