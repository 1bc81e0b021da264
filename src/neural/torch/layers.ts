// Layers keep float32 weights and compute in the type of their input, which is how bf16 products come about.
import { binding } from "./binding.js";
import { empty, full, normal, uniform, zeros } from "./create.js";
import { prefersOneDnn } from "./device.js";
import type { Parameters } from "./parameters.js";
import { tidy } from "./scope.js";
import { DTYPES, op, type Tensor } from "./tensor.js";

/** With fewer rows, or fewer weights, compiling a oneDNN kernel takes longer than the product. */
const ONE_DNN_ROWS = 64;
const ONE_DNN_WEIGHTS = 2 ** 16;

function suitsOneDnn(x: Tensor, weight: Tensor): boolean {
  const isLarge = x.shape.length === 2 && x.size(0) >= ONE_DNN_ROWS && weight.numel >= ONE_DNN_WEIGHTS;
  return isLarge && x.dtype === "float32" && x.device === "cpu" && prefersOneDnn();
}

/** `x` is [..., inputs] and `weight` is [outputs, inputs]. */
export function linear(x: Tensor, weight: Tensor, bias?: Tensor): Tensor {
  return tidy(() => {
    const layer = [weight.to(x.dtype), bias?.to(x.dtype)];
    if (!suitsOneDnn(x, weight)) return op("linear", [x, ...layer]);
    // The operator that takes ordinary tensors has no gradient.
    if (!binding.isGradEnabled()) return op("mkldnn::_linear_pointwise", [x, ...layer, "none", [], ""]);
    return op("to_dense", [op("mkldnn_linear", [op("to_mkldnn", [x]), ...layer])]);
  });
}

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
    return linear(x, this.weight, this.bias);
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
  // On a CPU, PyTorch draws a double for each element, on one thread. Sixteen bits are enough, and four times as many
  // come from each draw.
  return tidy(() => {
    const draws = op("random_.from", [empty([Math.ceil(x.numel / 4)], "int64"), -(2n ** 63n), null]);
    const bits = op("view.dtype", [draws, DTYPES.int16.code]).narrow(0, 0, x.numel);
    const kept = op("ge.Scalar", [bits, Math.round(probability * 2 ** 16) - 2 ** 15]).reshape(...x.shape);
    return op("native_dropout_backward", [x, kept, 1 / (1 - probability)]); // x * kept * scale
  });
}

/** The summed loss of logits [rows, classes] against int64 labels [rows]. */
export function crossEntropy(logits: Tensor, labels: Tensor): Tensor {
  const SUM = 2;
  return op("cross_entropy_loss", [logits, labels], { reduction: SUM });
}
