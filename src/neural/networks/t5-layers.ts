// The parts of T5 (Raffel et al., 2020). No layer has a bias, norms come before each block and do not centre, and
// attention is not scaled. Places are known only by a learned bias for each bucket of distances.
import type { T5Spec } from "../messages.js";
import { full, integers, normal } from "../torch/create.js";
import { dropout, Embedding, linear } from "../torch/layers.js";
import type { Parameters } from "../torch/parameters.js";
import { tidy } from "../torch/scope.js";
import { op, type Tensor } from "../torch/tensor.js";

type Layer = (x: Tensor) => Tensor;

export function projection(parameters: Parameters, inputs: number, outputs: number, gain: number = 1): Layer {
  const weight = parameters.add("weight", () => normal([outputs, inputs], gain / Math.sqrt(inputs)));
  return (x) => linear(x, weight);
}

export function rmsNorm(parameters: Parameters, { width, layerNormEpsilon }: T5Spec): Layer {
  const weight = parameters.add("weight", () => full([width], 1));
  return (x) => op("rms_norm", [x, [width], weight, layerNormEpsilon]);
}

/** Half of the buckets hold one distance each, and the rest grow geometrically. `offset` is the key's place less the query's. */
export function bucketOf(offset: number, causal: boolean, { buckets, maxDistance }: T5Spec): number {
  const count = causal ? buckets : buckets >> 1;
  const exact = count >> 1;
  const distance = causal ? Math.max(0, -offset) : Math.abs(offset);
  // The margin keeps a distance that lies exactly on an edge in the upper bucket, as float32 does.
  const far = exact + Math.floor((Math.log(distance / exact) / Math.log(maxDistance / exact)) * (count - exact) + 1e-6);
  return (!causal && offset > 0 ? count : 0) + (distance < exact ? distance : Math.min(far, count - 1));
}

export class PositionBias {
  readonly #table: Embedding;
  readonly #spec: T5Spec;
  readonly #causal: boolean;

  constructor(parameters: Parameters, spec: T5Spec, causal: boolean) {
    this.#table = new Embedding(parameters, spec.buckets, spec.heads, spec.width ** -0.5);
    this.#spec = spec;
    this.#causal = causal;
  }

  /** [heads, queries, length] for the last `queries` places of a text. When causal, later keys are shut out. */
  forward(queries: number, length: number): Tensor {
    const indices = (values: readonly number[]): Tensor => integers(values, undefined, this.#table.weight.device);
    return tidy(() => {
      const offsets = Array.from({ length: length + queries - 1 }, (_, index) => index + 1 - length);
      const line = this.#table.forward(indices(offsets.map((offset) => bucketOf(offset, this.#causal, this.#spec))));
      const isShut = indices(offsets.map((offset) => Number(this.#causal && offset > 0))).to("bool");
      const byHead = line.transpose(0, 1).contiguous().maskedFill(isShut, Number.NEGATIVE_INFINITY);
      // Each query's row is a window on the line of offsets, one step to the left of the row before.
      return op("flip", [op("unfold", [byHead, 1, length, 1]), [1]]);
    });
  }
}

/** Keys and values, each [..., heads, keys, head width]. */
export type Memory = readonly [Tensor, Tensor];

/** `queries` is [..., heads, queries, head width], as the result is. */
export function attend(queries: Tensor, [keys, values]: Memory, bias: Tensor | undefined, dropping: number): Tensor {
  return tidy(() => {
    const scores = queries.matmul(keys.transpose(-1, -2));
    return dropout((bias ? scores.add(bias) : scores).softmax(-1), dropping).matmul(values);
  });
}

export class AttentionBlock {
  readonly norm: Layer;
  readonly #spec: T5Spec;
  readonly #projections: Record<"q" | "k" | "v" | "o", Layer>;

  constructor(parameters: Parameters, name: string, spec: T5Spec) {
    const [own, inner] = [parameters.under(name), spec.heads * spec.headWidth];
    this.#spec = spec;
    this.#projections = {
      q: projection(own.under("q"), spec.width, inner, spec.headWidth ** -0.5),
      k: projection(own.under("k"), spec.width, inner),
      v: projection(own.under("v"), spec.width, inner),
      o: projection(own.under("o"), inner, spec.width),
    };
    this.norm = rmsNorm(parameters.under("layer_norm"), spec);
  }

  /** From [tokens, width] to [tokens, heads, head width], in float32. */
  project(name: "q" | "k" | "v", x: Tensor): Tensor {
    return this.#projections[name](x).to("float32").reshape(-1, this.#spec.heads, this.#spec.headWidth);
  }

  /** From [tokens, heads, head width] to [tokens, width]. */
  output(mixed: Tensor): Tensor {
    return this.#projections.o(mixed.reshape(-1, this.#spec.heads * this.#spec.headWidth));
  }
}

export class FeedForwardBlock {
  readonly norm: Layer;
  readonly #expand: Layer;
  readonly #contract: Layer;

  constructor(parameters: Parameters, spec: T5Spec) {
    const own = parameters.under("DenseReluDense");
    const expansion = (name: string): Layer => projection(own.under(name), spec.width, spec.feedForwardWidth);
    const [first, second] = (spec.gated ? ["wi_0", "wi_1"] : ["wi"]).map(expansion) as [Layer, Layer?];
    this.#expand = (x) => (second ? op("gelu", [first(x)], { approximate: "tanh" }).mul(second(x)) : first(x).relu());
    this.#contract = projection(own.under("wo"), spec.feedForwardWidth, spec.width);
    this.norm = rmsNorm(parameters.under("layer_norm"), spec);
  }

  forward(x: Tensor, dropping: number): Tensor {
    return this.#contract(dropout(this.#expand(x), dropping));
  }
}
