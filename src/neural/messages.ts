// All that passes between patentlab and the neural process. It is plain data, sent by structured clone. The process
// holds networks by number, and knows only token ids, numbered categories, numbers and labels.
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
  kind: "classifier";
  text: TextSpec | null;
  /** The encoder does not learn, and gives the mean of its tokens' states in place of the first token's. */
  frozen?: boolean;
  fields: FieldSpec[];
  embeddingWidth: number;
  mlpWidth: number;
  classCount: number;
}

/** An encoder that gives one vector for a text. */
export interface EmbedderSpec {
  kind: "embedder";
  encoder: EncoderSpec;
}

export interface MaskedLanguageSpec {
  kind: "masked-language";
  encoder: EncoderSpec;
  maskId: number;
}

/** The facts of a T5's `config.json`. */
export interface T5Spec {
  kind: "t5";
  vocabulary: number;
  width: number;
  heads: number;
  headWidth: number;
  feedForwardWidth: number;
  /** The gated GELU of T5 1.1 and Flan-T5, in place of ReLU. */
  gated: boolean;
  encoderLayers: number;
  decoderLayers: number;
  buckets: number;
  maxDistance: number;
  /** Whether the embedding table also gives the logits, from states divided by the root of their width. */
  tied: boolean;
  layerNormEpsilon: number;
  dropout: number;
  startId: number;
  endId: number;
}

export type NetworkSpec = ClassifierSpec | EmbedderSpec | MaskedLanguageSpec | T5Spec;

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

export type Precision = "auto" | "fp32" | "bf16" | "fp16";

/** One rank's place in a run of several. */
export interface Membership {
  /** The compiled native/collectives. */
  addon: string;
  /** Where the ranks meet: a host and port, which one rank `hosts`, or with a port of 0 a file. */
  store: { address: string; port: number; hosts: boolean };
  rank: number;
  size: number;
  /** Among the ranks of this machine. */
  localRank: number;
  localSize: number;
  /** How long a rank waits for the others. */
  timeoutSeconds: number;
}

export interface OpenRequest {
  spec: NetworkSpec;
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

export interface RunRequest {
  /** The first `trainCount` rows are learned from, and the rest are for validation. */
  trainCount: number;
  recipe: Recipe;
  /** Where checkpoints go. One that is found there is resumed. */
  folder: string;
  checkpointSeconds: number;
}

export interface TrainRequest extends RunRequest {
  rows: Rows;
  labels: Int32Array;
  /** Where the vectors of a frozen encoder are kept. Those that are found there are not computed again. */
  vectorFile: string;
}

/** What a network made of the tokens that it had to predict, by row. */
export interface TokenScores {
  /** Summed. */
  losses: Float64Array;
  counts: Int32Array;
  /** How many it ranked first. */
  hits: Int32Array;
}

/** A network's best guesses at one hidden token, best first. */
export interface Guesses {
  ids: number[];
  logProbabilities: number[];
  /** That of the token which was hidden. */
  own: number;
}

export interface Decoding {
  /** 1 is greedy. */
  beams: number;
  maxTokens: number;
  /** A finished text's log probability is divided by its length to this power. */
  lengthPenalty: number;
  /** No run of this many tokens may come twice; 0 allows any. */
  noRepeat: number;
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
  precision: Exclude<Precision, "auto">;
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
  /** The first call of a rank. Then rank 0 makes the others below until it `disband`s, while the rest `follow`. */
  join: (request: Membership) => null;
  follow: (request: null) => void;
  disband: (request: null) => void;

  open: (request: OpenRequest) => null;
  close: (request: null) => null;
  train: (request: TrainRequest) => TrainResult;
  /** Log probabilities, `rows × classCount`. */
  predict: (request: { rows: Rows; precision?: Precision }) => Float32Array;
  attribute: (request: AttributeRequest) => Attributions;
  /** Vectors of length 1, `rows × width`. */
  embed: (request: { tokens: TokenRows; precision?: Precision }) => Float32Array;
  /** In these three, each row begins and ends with a special token. */
  trainMasked: (request: RunRequest & { tokens: TokenRows }) => TrainResult;
  scoreMasked: (request: { tokens: TokenRows; precision?: Precision }) => TokenScores;
  /** `hidden` has the places to mask in each row. The guesses come in that order. */
  guess: (request: { tokens: TokenRows; hidden: number[][]; count: number }) => Guesses[];
  trainWriter: (request: RunRequest & { sources: TokenRows; targets: TokenRows }) => TrainResult;
  /** The ids written for each row, without the end token. */
  write: (request: { sources: TokenRows; decoding: Decoding; precision?: Precision }) => number[][];
  /** Writes `model.safetensors`. */
  save: (request: { folder: string }) => null;
}

export type RequestOf<Name extends keyof Calls> = Parameters<Calls[Name]>[0];
export type ResultOf<Name extends keyof Calls> = ReturnType<Calls[Name]>;

/** What a call says while it runs. */
export type NeuralEvent =
  | { type: "resumed"; step: number; steps: number }
  | { type: "estimate"; seconds: number; device: string; precision: string; threads: number; ranks: number }
  /** Memory ran out, and parts are smaller from here on. */
  | { type: "shrunk" }
  | { type: "step"; step: number; steps: number; epoch: number; loss: number }
  | { type: "scored" | "embedded"; rows: number; total: number }
  | { type: "attributing"; passes: number }
  | ({ type: "epoch" } & EpochRecord);

/** Calls are made one at a time. `cancel` asks the running one to stop. */
export type ToNeural = { type: "call"; network: number; name: keyof Calls; request: unknown } | { type: "cancel" };

export type FromNeural =
  | { type: "event"; event: NeuralEvent }
  | { type: "result"; result: unknown }
  /** A `final` error leaves the process unable to answer another call, and may come between calls. */
  | { type: "error"; code: ErrorCode; message: string; final: boolean; stack?: string };
