// What tells one neural model from another. estimator.ts makes an `Estimator` of it.
import type { Inputs } from "../../features/inputs.js";
import type { Recipe, TextSpec } from "../../neural/messages.js";
import type { Monitor } from "../../progress.js";
import type { Contribution, ModelSettings } from "../model.js";
import type { Tuning } from "../tuning.js";

export interface TokenizedRow {
  ids: readonly number[];
  /** Whether some of the text did not fit. */
  cut: boolean;
}

/** The word that a token is part of. Null for a token that the model adds, such as `[CLS]`. */
export type Spelling = Pick<Contribution, "name" | "section"> | null;

/** How applications become the token ids of a text network. */
export interface TextInput {
  readonly spec: TextSpec;
  /** The folder of the weights that training starts from. Without it they are random. */
  readonly backbone?: string;
  readonly maxTokens: number;
  /** What a user whose texts are cut can do about it. */
  readonly adviceWhenCut: string;
  /** It is given a few hundred rows at a time. */
  tokenize(inputs: Inputs): Promise<TokenizedRow[]>;
  /** One for each of the ids that `tokenize` gives the first row. */
  spell(input: Inputs): Promise<Spelling[]>;
  /** The word of each id, where the network's logits are a sum over its words. */
  readonly additiveWords?: readonly string[];
  save(folder: string, classCount: number): Promise<void>;
}

export type RecipeDefaults = Pick<
  Recipe,
  "epochs" | "patience" | "batchSize" | "lr" | "headLr" | "weightDecay" | "schedule" | "maxGradientNorm"
> &
  Partial<Pick<Recipe, "gradientCheckpointing" | "precision">>;

export interface NetworkKind {
  summary: string;
  tuning: readonly (keyof Tuning)[];
  /** The recipe for a training part of this many rows. The user's options go over it. */
  defaults(rows: number, settings: ModelSettings): RecipeDefaults;
  /** Absent where the model reads metadata alone. */
  text?: {
    fit(train: Inputs, settings: ModelSettings, monitor: Monitor): Promise<TextInput>;
    load(folder: string, settings: ModelSettings): Promise<TextInput>;
  };
}
