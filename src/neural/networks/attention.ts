// Multi-head self-attention over a packed batch. It is the only step in which tokens meet, so it alone needs to know
// where rows end. With a window it is Longformer's (Beltagy, Peters and Cohan, 2020): a token attends to those within
// reach on either side and to the first of its row, which attends to the whole row through projections of its own.
import type { EncoderSpec } from "../messages.js";
import { attend } from "../torch/attend.js";
import { integers } from "../torch/create.js";
import { Linear } from "../torch/layers.js";
import { linear } from "../torch/linear.js";
import type { Parameters } from "../torch/parameters.js";
import { tidy } from "../torch/scope.js";
import { op, type Tensor } from "../torch/tensor.js";
import type { LayerNames } from "./encoder-families.js";
import { firstTokens, rowStarts } from "./packing.js";
import type { Pass } from "./text-network.js";

type Layers = [query: Linear, key: Linear, value: Linear];

export class SelfAttention {
  readonly #spec: EncoderSpec;
  readonly #reach: number | undefined;
  readonly #layers: Layers;
  readonly #firstTokenLayers: Layers;

  /** `window` counts both sides. */
  constructor(parameters: Parameters, names: LayerNames, spec: EncoderSpec, window: number | undefined) {
    const create = (suffix: string): Layers =>
      [names.query, names.key, names.value].map(
        (name) => new Linear(parameters.under(name + suffix), spec.width, spec.width, spec.initialDeviation),
      ) as Layers;
    this.#spec = spec;
    this.#reach = window && window / 2;
    this.#layers = create("");
    this.#firstTokenLayers = window ? create("_global") : this.#layers;
  }

  /** From [tokens, width] to the same or, with `firstOnly`, to [rows, width]. Before the output projection. */
  forward(x: Tensor, lengths: readonly number[], firstOnly: boolean, pass: Pass): Tensor {
    const { width, heads, attentionDropout } = this.#spec;
    const how = { keys: lengths, scale: (width / heads) ** -0.5, dropping: pass.training ? attentionDropout : 0 };
    return tidy(() => {
      if (firstOnly) return this.#fromFirstTokens(x, how);
      // The key's bias adds the same to all of a query's scores. Its gradient is only rounding, which Adam would magnify.
      const [query, { weight, bias }, value] = this.#layers;
      const [q, k, v] = linear(x, [query, { weight, bias: bias.detach() }, value])
        .reshape(-1, 3 * heads, width / heads)
        .chunk(3, 1);
      const mixed = attend([q!, k!, v!], { ...how, queries: lengths, reach: this.#reach }).reshape(-1, width);
      if (!this.#reach) return mixed;
      const starts = integers(rowStarts(lengths), undefined, x.device);
      return op("index_copy", [mixed, 0, starts, this.#fromFirstTokens(x, how)]);
    });
  }

  /**
   * [rows, width]. With one query a row, it is far cheaper to take the query back through the key's weights, and to
   * average the states before the value's weights, than to project every token. So each head asks the states
   * themselves. The key's bias drops out.
   */
  #fromFirstTokens(x: Tensor, how: { keys: readonly number[]; scale: number; dropping: number }): Tensor {
    const { width, heads } = this.#spec;
    const [query, key, value] = this.#firstTokenLayers;
    const byHead = ({ weight }: Linear): Tensor => weight.reshape(heads, width / heads, width);
    const queries = query.forward(firstTokens(x, how.keys).to("float32")).reshape(-1, heads, width / heads);
    const probes = queries.transpose(0, 1).matmul(byHead(key)).transpose(0, 1).reshape(-1, 1, width); // [rows × heads]
    const states = x.unsqueeze(1);
    const means = attend([probes.to(x.dtype), states, states], { ...how, queries: how.keys.map(() => heads) });
    const mixed = means.to("float32").reshape(-1, heads, width).transpose(0, 1).matmul(byHead(value).transpose(1, 2));
    return mixed.transpose(0, 1).reshape(-1, width).add(value.bias).to(x.dtype);
  }
}
