// AdamW (Loshchilov and Hutter, 2019) through PyTorch's fused kernel, which passes over each tensor once. The kernel
// also clips, and skips a step whose gradients are not finite, so the host never has to read their length.
import { noGrad } from "./autograd.js";
import { zeros } from "./create.js";
import { forgetPrepared } from "./inference.js";
import type { LossScale } from "./loss-scale.js";
import { dispose, op, stack, type Tensor } from "./tensor.js";

export interface ParameterGroup {
  parameters: readonly Tensor[];
  lr: number;
  weightDecay: number;
}

interface Moments {
  mean: Tensor;
  square: Tensor;
  steps: Tensor;
}

const CONSTANTS = { beta1: 0.9, beta2: 0.999, eps: 1e-8, amsgrad: false, maximize: false };

/** The length of all these tensors as one vector. */
function lengthOf(tensors: readonly Tensor[]): Tensor {
  // On a CPU, `norm` sums in float32 on one thread: it is slow, and off in the fourth digit for a large table.
  if (tensors[0]!.device !== "cpu") return op("linalg_vector_norm", [stack(op("_foreach_norm.Scalar", [tensors]))]);
  return op("sqrt", [stack(tensors.map((x) => op("dot", [x.reshape(-1), x.reshape(-1)]))).sum()]);
}

export class AdamW implements Disposable {
  readonly #groups: readonly ParameterGroup[];
  readonly #moments = new Map<Tensor, Moments>();

  constructor(groups: readonly ParameterGroup[]) {
    this.#groups = groups;
    for (const parameter of groups.flatMap((group) => group.parameters)) {
      const start = (shape: number[]): Tensor => zeros(shape, "float32", parameter.device).keep();
      this.#moments.set(parameter, { mean: start(parameter.shape), square: start(parameter.shape), steps: start([]) });
    }
  }

  /**
   * Updates the parameters that have a gradient, drops the gradients, and returns their length. `rateScale` multiplies
   * every group's rate, longer gradients than `maxNorm` are scaled down, and `lossScale` is what the loss was multiplied by.
   */
  step(rateScale: number, maxNorm: number = Number.POSITIVE_INFINITY, lossScale?: LossScale): Tensor {
    const norm = noGrad(() => {
      const scale = lossScale?.value ?? 1;
      const length = lengthOf([...this.#moments.keys()].flatMap((parameter) => parameter.grad() ?? [])).div(scale);
      const divisor = op("clamp_min", [length.div(maxNorm), 1]).mul(scale);
      const skipped = op("logical_not", [op("isfinite", [length])]).to("float32");
      for (const group of this.#groups) this.#update(group, rateScale, divisor, skipped);
      lossScale?.update(skipped);
      return length;
    });
    this.clearGradients();
    forgetPrepared();
    return norm;
  }

  #update({ parameters, lr, weightDecay }: ParameterGroup, rateScale: number, divisor: Tensor, skipped: Tensor): void {
    const moved = parameters.filter((parameter) => parameter.grad());
    if (moved.length === 0) return;
    const gradients = moved.map((parameter) => parameter.grad()!);
    const moments = (name: keyof Moments): Tensor[] => moved.map((parameter) => this.#moments.get(parameter)![name]);
    op("_foreach_add_.Scalar", [moments("steps"), 1]);
    op("_fused_adamw_", [moved, gradients, moments("mean"), moments("square"), [], moments("steps")], {
      ...CONSTANTS,
      lr: lr * rateScale,
      weight_decay: weightDecay,
      grad_scale: divisor,
      found_inf: skipped,
    });
    op("_foreach_sub_.List", [moments("steps"), moved.map(() => skipped)]);
  }

  clearGradients(): void {
    for (const parameter of this.#moments.keys()) parameter.clearGrad();
  }

  /** The optimizer's own tensors, to save or to copy into. */
  state(): Map<string, Tensor> {
    return new Map(
      [...this.#moments.values()].flatMap((moments, index) =>
        Object.entries(moments).map(([name, tensor]): [string, Tensor] => [`${index}.${name}`, tensor]),
      ),
    );
  }

  [Symbol.dispose](): void {
    dispose(this.state().values());
  }
}
