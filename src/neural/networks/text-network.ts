// What a classifier asks of the part that reads tokens. Batches are packed: the rows' tokens lie end to end in one
// tensor with no padding, and `lengths` says where each row stops.
import type { Parameters } from "../torch/parameters.js";
import type { Tensor } from "../torch/tensor.js";

/** How one forward pass runs. */
export interface Pass {
  /** Turns dropout on. */
  training: boolean;
  /** The type of the large matrix products. Weights, sums and normalisation stay in float32. */
  dtype: "float32" | "bfloat16" | "float16";
  /** Keep only each layer's input, and compute the rest again for the backward pass. */
  recompute: boolean;
}

export const EXACT: Pass = { training: false, dtype: "float32", recompute: false };

/** Turns features [rows, width] into logits [rows, classes]. */
export type Head = (features: Tensor, pass: Pass) => Tensor;

export interface TextNetwork {
  /** The part of the classifier's parameters that trains at the text network's rate. */
  readonly parameters: Parameters;
  readonly width: number;
  /** Word vectors [tokens, any width] for ids [tokens]. Attributions are taken with respect to these. */
  embed(ids: Tensor): Tensor;
  /** One float32 vector for each row: [rows, width]. */
  read(words: Tensor, lengths: readonly number[], pass: Pass): Tensor;
  /** The head that this network has when there is no metadata. */
  createHead(parameters: Parameters, classCount: number): Head;
  /** About how many bytes a training pass holds for one row of this length. */
  activationBytes(length: number, pass: Pass): number;
  /** Takes the weights of a published model. `source` names it in errors. */
  loadBackbone?(weights: ReadonlyMap<string, Tensor>, source: string): void;
}
