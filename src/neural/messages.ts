// All that passes between patentlab and the neural process. It is plain data, sent by structured clone. The process
// holds one network, and knows only token ids, numbered categories, numbers and labels.
import type { ErrorCode } from "../errors.js";

/** A BERT-family encoder: the facts of its `config.json`. */
export interface EncoderSpec {
  kind: "encoder";
  family: "bert" | "distilbert" | "roberta" | "longformer";
  vocabulary: number;
  /** Rows of the position table, of which the first `firstPosition` are never used. */
  positions: number;
  firstPosition: number;
  /** Rows of the token-type table; 0 where there is none. */
  tokenTypes: number;
  width: number;
  feedForwardWidth: number;
  layers: number;
  heads: number;
  layerNormEpsilon: number;
  initialDeviation: number;
  dropout: number;
  attentionDropout: number;
  headDropout: number;
  /** A Longformer's attention window in each layer, counting both sides. */
  windows?: number[];
  /** For a Longformer whose backbone is a shorter encoder, that encoder. */
  extends?: EncoderSpec;
}

/** A network over whole words. */
export interface WordSpec {
  kind: "embedding-sum" | "cnn";
  vocabulary: number;
}

/** The part of a classifier that reads tokens. networks/classifier.ts builds each kind. */
export type TextSpec = EncoderSpec | WordSpec;

/** One column of metadata. In either kind, 0 stands for an unknown value. */
export interface FieldSpec {
  /** A category has this many slots, slot 0 included. Null for a number. */
  slots: number | null;
  /** Fields with the same source are known or unknown together. */
  source: number;
}

export interface ClassifierSpec {
  text: TextSpec | null;
  fields: FieldSpec[];
  embeddingWidth: number;
  mlpWidth: number;
  classCount: number;
}

/** Token ids by row. `starts` and `lengths` count ids. */
export interface TokenRows {
  /** In memory, or as 32-bit integers in the file of this path. */
  storage: Int32Array | string;
  starts: Float64Array;
  lengths: Uint32Array;
}

export interface Rows {
  /** Rows are empty where the network reads no text. */
  tokens: TokenRows;
  /** `rows × fields` */
  fields: Float32Array;
}

export type Precision = "auto" | "fp32" | "bf16";

export interface OpenRequest {
  spec: ClassifierSpec;
  seed: number;
  device?: string;
  /** Without weights they are random. A `backbone` gives only those of the text network. */
  weights?: { kind: "backbone" | "saved"; folder: string };
}

export interface Recipe {
  /** The length of the schedule. */
  epochs: number;
  /** Ends the run after this epoch, wherever the schedule stands. */
  lastEpoch?: number;
  patience: number;
  batchSize: number;
  /** The rate of the text network. */
  lr: number;
  /** The rate of the metadata embeddings and the head. */
  headLr: number;
  weightDecay: number;
  /** `linear` warms up and then falls to zero. */
  schedule: "constant" | "linear";
  /** Longer gradients are scaled down to this length. */
  maxGradientNorm?: number;
  /** Draw rows so that every class comes up equally often. */
  balance: boolean;
  /** The parts of a batch. Default: as few as keep memory within bounds. */
  accumulate?: number;
  gradientCheckpointing: boolean;
  precision: Precision;
  seed: number;
}

export interface TrainRequest {
  /** The first `trainCount` rows are learned from, and the rest are for validation. */
  rows: Rows;
  labels: Int32Array;
  trainCount: number;
  recipe: Recipe;
  /** Where checkpoints go. One that is found there is resumed. */
  folder: string;
  checkpointSeconds: number;
}

export interface EpochRecord {
  epoch: number;
  trainLoss: number;
  /** Null without validation rows. */
  validation: { loss: number; accuracy: number } | null;
}

export interface TrainResult {
  history: EpochRecord[];
  /** The epoch whose weights the network now has. */
  bestEpoch: number;
  device: string;
  precision: "fp32" | "bf16";
}

export interface AttributeRequest {
  /** One row. */
  rows: Rows;
  /** For each token, 1 if the blank input keeps it, as it does an encoder's special tokens, and otherwise 0. */
  fixed: number[];
  label: number;
  method: "integrated-gradients" | "smoothgrad";
  seed: number;
}

/** All in log odds of the label against the rest. */
export interface Attributions {
  /** Of the blank input. */
  baseline: number;
  score: number;
  tokens: Float64Array;
  fields: Float64Array;
}

export interface Calls {
  open: (request: OpenRequest) => null;
  train: (request: TrainRequest) => TrainResult;
  /** Log probabilities, `rows × classCount`. */
  predict: (request: { rows: Rows; precision: Precision }) => Float32Array;
  attribute: (request: AttributeRequest) => Attributions;
  /** Writes `model.safetensors`. */
  save: (request: { folder: string }) => null;
}

export type RequestOf<Name extends keyof Calls> = Parameters<Calls[Name]>[0];
export type ResultOf<Name extends keyof Calls> = ReturnType<Calls[Name]>;

/** What a call says while it runs. */
export type NeuralEvent =
  | { type: "resumed"; step: number; steps: number }
  | { type: "estimate"; seconds: number; device: string; precision: string; threads: number }
  | { type: "step"; step: number; steps: number; epoch: number; loss: number }
  | { type: "scored"; rows: number; total: number }
  | { type: "attributing"; passes: number }
  | ({ type: "epoch" } & EpochRecord);

/** Calls are made one at a time. `cancel` asks the running one to stop. */
export type ToNeural = { type: "call"; name: keyof Calls; request: unknown } | { type: "cancel" };

export type FromNeural =
  | { type: "event"; event: NeuralEvent }
  | { type: "result"; result: unknown }
  | { type: "error"; code: ErrorCode; message: string; stack?: string };
