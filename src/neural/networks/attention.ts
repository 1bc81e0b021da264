// Multi-head self-attention over a packed batch. It is the only step in which tokens meet, so it alone needs to know
// where rows end.
import type { EncoderSpec } from "../messages.js";
import { integers } from "../torch/create.js";
import { dropout, Linear, linear } from "../torch/layers.js";
import type { Parameters } from "../torch/parameters.js";
import { tidy } from "../torch/scope.js";
import { cat, op, type Tensor } from "../torch/tensor.js";
import type { LayerNames } from "./encoder-families.js";
import { firstTokens, rowStarts } from "./packing.js";
import type { Pass } from "./text-network.js";

export interface Attention {
  /** From [tokens, width] to the same or, with `firstOnly`, to [rows, width]. Before the output projection. */
  forward(x: Tensor, lengths: readonly number[], firstOnly: boolean, pass: Pass): Tensor;
  /** How many tokens each one attends to in a row of this length. */
  span(length: number): number;
}

/** Queries, keys and values, each [tokens, heads, head width]. There are as many queries as keys, or one a row. */
type Projections = readonly [Tensor, Tensor, Tensor];

/** Several layers' outputs for one input, from a single matrix product. */
export function projectTogether(x: Tensor, layers: readonly Linear[]): Tensor[] {
  const join = (name: "weight" | "bias"): Tensor => cat(layers.map((layer) => layer[name].to(x.dtype)));
  return tidy(() => linear(x, join("weight"), join("bias")).chunk(layers.length, -1));
}

/**
 * For a CPU: each row by itself, with no padding and no mask. It stays in float32, because these products are small
 * and bf16 kernels are compiled anew for every length.
 */
export function attendRowByRow(projections: Projections, lengths: readonly number[], dropping: number): Tensor {
  const [queries, keys, values] = projections.map((x) => {
    const sizes = x.size(0) === lengths.length ? lengths.map(() => 1) : lengths;
    return x.to("float32").split(sizes);
  });
  const rows = lengths.map((_, row) =>
    tidy(() => {
      const [q, k, v] = [queries!, keys!, values!].map((x) => x[row]!.transpose(0, 1)) as [Tensor, Tensor, Tensor];
      const weights = q.mul(q.size(-1) ** -0.5).matmul(k.transpose(1, 2)); // [heads, queries, keys]
      return dropout(weights.softmax(-1), dropping).matmul(v).transpose(0, 1);
    }),
  );
  return cat(rows).to(projections[0].dtype);
}

/** For a GPU, where each launch costs: one fused call on rows that are padded for this step alone. */
export function attendPadded(projections: Projections, lengths: readonly number[], dropping: number): Tensor {
  const [rows, longest] = [lengths.length, Math.max(...lengths)];
  const indices = (values: readonly number[]): Tensor => integers(values, undefined, projections[0].device);
  const places = Array.from({ length: longest }, (_, place) => place);
  const toPadded = indices(
    rowStarts(lengths).flatMap((start, row) => places.map((place) => start + Math.min(place, lengths[row]! - 1))),
  );
  const [q, k, v] = projections.map((x) => {
    const padded = x.size(0) === rows ? x : x.indexSelect(0, toPadded);
    return padded.reshape(rows, -1, x.size(1), x.size(2)).transpose(1, 2); // [rows, heads, length, head width]
  });
  const isToken = op("lt.Tensor", [indices(places), indices(lengths).reshape(rows, 1, 1, 1)]);
  const mixed = op("scaled_dot_product_attention", [q, k, v, isToken, dropping]).transpose(1, 2);
  const flat = mixed.reshape(-1, mixed.size(2), mixed.size(3));
  if (flat.size(0) === rows) return flat;
  const toPacked = lengths.flatMap((length, row) => places.slice(0, length).map((place) => row * longest + place));
  return flat.indexSelect(0, indices(toPacked));
}

/** Every token attends to every token of its row. */
export class FullAttention implements Attention {
  readonly #spec: EncoderSpec;
  readonly #query: Linear;
  readonly #key: Linear;
  readonly #value: Linear;

  constructor(parameters: Parameters, names: LayerNames, spec: EncoderSpec) {
    const create = (name: string): Linear =>
      new Linear(parameters.under(name), spec.width, spec.width, spec.initialDeviation);
    this.#spec = spec;
    this.#query = create(names.query);
    this.#key = create(names.key);
    this.#value = create(names.value);
  }

  forward(x: Tensor, lengths: readonly number[], firstOnly: boolean, pass: Pass): Tensor {
    const { width, heads, attentionDropout } = this.#spec;
    const [q, k, v] = (
      firstOnly
        ? [this.#query.forward(firstTokens(x, lengths)), ...projectTogether(x, [this.#key, this.#value])]
        : projectTogether(x, [this.#query, this.#key, this.#value])
    ).map((projection) => projection.reshape(-1, heads, width / heads));
    const attend = x.device === "cpu" ? attendRowByRow : attendPadded;
    return attend([q!, k!, v!], lengths, pass.training ? attentionDropout : 0).reshape(-1, width);
  }

  span(length: number): number {
    return length;
  }
}
