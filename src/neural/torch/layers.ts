// Layers keep float32 weights and compute in the type of their input, which is how bf16 products come about.
import { full, normal, uniform, zeros } from "./create.js";
import { linear } from "./linear.js";
import type { Parameters } from "./parameters.js";
import { tidy } from "./scope.js";
import { op, type Tensor } from "./tensor.js";

export class Linear {
  /** [outputs, inputs] */
  readonly weight: Tensor;
  readonly bias: Tensor;

  /** With `deviation` it starts as in BERT, with normal weights and no bias; without, as PyTorch's does. */
  constructor(parameters: Parameters, inputs: number, outputs: number, deviation?: number) {
    const bound = 1 / Math.sqrt(inputs);
    const shape = [outputs, inputs];
    this.weight = parameters.add("weight", () => (deviation ? normal(shape, deviation) : uniform(shape, bound)));
    this.bias = parameters.add("bias", () => (deviation ? zeros([outputs]) : uniform([outputs], bound)));
  }

  forward(x: Tensor): Tensor {
    return linear(x, [this]);
  }
}

export class Embedding {
  /** [count, width] */
  readonly weight: Tensor;

  constructor(parameters: Parameters, count: number, width: number, deviation: number = 1) {
    this.weight = parameters.add("weight", () => normal([count, width], deviation));
  }

  forward(ids: Tensor): Tensor {
    return op("embedding", [this.weight, ids]);
  }
}

export class LayerNorm {
  readonly #weight: Tensor;
  readonly #bias: Tensor;
  readonly #epsilon: number;

  constructor(parameters: Parameters, width: number, epsilon: number) {
    this.#weight = parameters.add("weight", () => full([width], 1));
    this.#bias = parameters.add("bias", () => zeros([width]));
    this.#epsilon = epsilon;
  }

  forward(x: Tensor): Tensor {
    return op("layer_norm", [x, this.#weight.shape, this.#weight, this.#bias, this.#epsilon]);
  }
}

/** Zeroes each element with this probability and scales the rest up. Pass 0 when not training. */
export function dropout(x: Tensor, probability: number): Tensor {
  if (probability === 0) return x;
  if (x.device !== "cpu") return op("dropout", [x, probability, true]);
  return tidy(() => op("patentlab::dropout", [x.to("float32"), null, probability]).to(x.dtype));
}

/** `residual + dropout(x)` in float32. A CPU does it in one pass. */
export function addDropped(residual: Tensor, x: Tensor, probability: number): Tensor {
  return tidy(() =>
    probability > 0 && x.device === "cpu"
      ? op("patentlab::dropout", [x.to("float32"), residual, probability])
      : residual.add(dropout(x, probability)),
  );
}

/** The summed loss of logits [rows, classes] against int64 labels [rows]. */
export function crossEntropy(logits: Tensor, labels: Tensor): Tensor {
  const SUM = 2;
  return op("cross_entropy_loss", [logits, labels], { reduction: SUM });
}
