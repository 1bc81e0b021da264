// Matrix products with a layer's weights. Weights stay in float32, and a product takes the type of its input.
import { binding } from "./binding.js";
import { hasOneDnn, prefersOneDnn } from "./device.js";
import { isInferring, prepared } from "./inference.js";
import { tidy } from "./scope.js";
import { cat, op, type Tensor } from "./tensor.js";

export interface Weights {
  /** [outputs, inputs] */
  weight: Tensor;
  bias?: Tensor;
}

type Activation = "none" | "relu" | "gelu";

/** With fewer weights, or in training fewer rows, compiling a oneDNN kernel takes longer than the product. */
const ONE_DNN_WEIGHTS = 2 ** 16;
const ONE_DNN_ROWS = 64;

function join(layers: readonly Weights[], { dtype }: Tensor): Weights {
  const all = (tensors: Tensor[]): Tensor => (tensors.length > 1 ? cat(tensors) : tensors[0]!).to(dtype);
  const biases = layers.flatMap(({ bias }) => bias ?? []);
  return { weight: all(layers.map(({ weight }) => weight)), bias: biases.length > 0 ? all(biases) : undefined };
}

function suitsOneDnn(x: Tensor, layers: readonly Weights[]): boolean {
  return x.device === "cpu" && x.shape.length === 2 && layers[0]!.weight.numel >= ONE_DNN_WEIGHTS && hasOneDnn(x.dtype);
}

/** With the weights laid out once as the kernel reads them, and the activation applied while a tile is in registers. */
function productWithPacked(x: Tensor, layers: readonly Weights[], activation: Activation): Tensor {
  const { weight, bias } = prepared(layers, x.dtype, () => {
    const joined = join(layers, x);
    return { ...joined, weight: op("mkldnn::_reorder_linear_weight", [joined.weight, ONE_DNN_ROWS]) };
  });
  return op("mkldnn::_linear_pointwise", [x, weight, bias ?? null, activation, [], "none"]);
}

function product(x: Tensor, layers: readonly Weights[]): Tensor {
  const { weight, bias } = isInferring() ? prepared(layers, x.dtype, () => join(layers, x)) : join(layers, x);
  const takesOneDnn = x.dtype === "float32" && prefersOneDnn() && suitsOneDnn(x, layers) && x.size(0) >= ONE_DNN_ROWS;
  if (!takesOneDnn) return op("linear", [x, weight, bias]);
  // The operator that takes ordinary tensors has no gradient.
  if (!binding.isGradEnabled()) return op("mkldnn::_linear_pointwise", [x, weight, bias ?? null, "none", [], ""]);
  return op("to_dense", [op("mkldnn_linear", [op("to_mkldnn", [x]), weight, bias])]);
}

/** `x` is [..., inputs]. Several layers take one product, and their outputs lie side by side. */
export function linear(x: Tensor, layers: readonly Weights[], activation: Activation = "none"): Tensor {
  return tidy(() => {
    if (isInferring() && suitsOneDnn(x, layers)) return productWithPacked(x, layers, activation);
    return activation === "none" ? product(x, layers) : product(x, layers)[activation]();
  });
}
