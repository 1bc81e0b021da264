// The parts of T5 (Raffel et al., 2020). No layer has a bias, norms come before each block and do not centre, and
// attention is not scaled. Places are known only by a learned bias for each bucket of distances.
import type { T5Spec } from "../messages.js";
import { full, integers, normal } from "../torch/create.js";
import { dropout, Embedding } from "../torch/layers.js";
import { linear, type Weights } from "../torch/linear.js";
import type { Parameters } from "../torch/parameters.js";
import { tidy } from "../torch/scope.js";
import { op, type Tensor } from "../torch/tensor.js";

export type Norm = (x: Tensor) => Tensor;

export function projection(parameters: Parameters, inputs: number, outputs: number, gain: number = 1): Weights {
  return { weight: parameters.add("weight", () => normal([outputs, inputs], gain / Math.sqrt(inputs))) };
}

export function rmsNorm(parameters: Parameters, { width, layerNormEpsilon }: T5Spec): Norm {
  const weight = parameters.add("weight", () => full([width], 1));
  return (x) => op("rms_norm", [x, [width], weight, layerNormEpsilon]);
}

/** Half of the buckets hold one distance each, and the rest grow geometrically. `offset` is the key's place less the query's. */
function bucketOf(offset: number, causal: boolean, { buckets, maxDistance }: T5Spec): number {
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

  /** [heads, 2 × length - 1]: by the key's place less the query's, from 1 - length. */
  forward(length: number): Tensor {
    const buckets = Array.from({ length: 2 * length - 1 }, (_, i) =>
      bucketOf(i + 1 - length, this.#causal, this.#spec),
    );
    const { device } = this.#table.weight;
    return tidy(() =>
      this.#table
        .forward(integers(buckets, undefined, device))
        .transpose(0, 1)
        .contiguous(),
    );
  }
}

export class AttentionBlock {
  readonly norm: Norm;
  readonly #spec: T5Spec;
  readonly #projections: Record<"q" | "k" | "v" | "o", Weights>;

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

  /** From [tokens, width] to [tokens, heads, head width] for each name. */
  project<Names extends ("q" | "k" | "v")[]>(x: Tensor, ...names: Names): { [I in keyof Names]: Tensor } {
    const { heads, headWidth } = this.#spec;
    const layers = names.map((name) => this.#projections[name]);
    const all = linear(x, layers).reshape(-1, names.length * heads, headWidth);
    return (names.length > 1 ? all.chunk(names.length, 1) : [all]) as { [I in keyof Names]: Tensor };
  }

  /** From [tokens, heads, head width] to [tokens, width]. */
  output(mixed: Tensor): Tensor {
    return linear(mixed.reshape(-1, this.#spec.heads * this.#spec.headWidth), [this.#projections.o]);
  }
}

export class FeedForwardBlock {
  readonly norm: Norm;
  readonly #expand: (x: Tensor) => Tensor;
  readonly #contract: Weights;

  constructor(parameters: Parameters, spec: T5Spec) {
    const own = parameters.under("DenseReluDense");
    const expansion = (name: string): Weights[] => [projection(own.under(name), spec.width, spec.feedForwardWidth)];
    const [first, second] = (spec.gated ? ["wi_0", "wi_1"] : ["wi"]).map(expansion) as [Weights[], Weights[]?];
    this.#expand = (x) =>
      second
        ? op("gelu", [linear(x, first)], { approximate: "tanh" }).mul(linear(x, second))
        : linear(x, first, "relu");
    this.#contract = projection(own.under("wo"), spec.feedForwardWidth, spec.width);
    this.norm = rmsNorm(parameters.under("layer_norm"), spec);
  }

  forward(x: Tensor, dropping: number): Tensor {
    const hidden = dropout(this.#expand(x), dropping);
    // The published weights give sums beyond the range of float16.
    return linear(hidden.dtype === "float16" ? hidden.to("float32") : hidden, [this.#contract]);
  }
}
