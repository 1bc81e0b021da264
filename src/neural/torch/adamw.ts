// AdamW (Loshchilov and Hutter, 2019) through PyTorch's fused kernel, which passes over each tensor once.
import { noGrad } from "./autograd.js";
import { zeros } from "./create.js";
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

  /** The length of all gradients as one vector. */
  gradientNorm(): number {
    return noGrad(() => {
      const gradients = [...this.#moments.keys()].flatMap((parameter) => parameter.grad()?.reshape(-1) ?? []);
      const squares = gradients.map((gradient) => op("dot", [gradient, gradient]));
      return Math.sqrt(stack(squares).sum().item());
    });
  }

  /** Updates the parameters that have a gradient, then drops it. `rateScale` multiplies every group's rate. */
  step(rateScale: number = 1, gradientScale: number = 1): void {
    for (const group of this.#groups) {
      noGrad(() => {
        const parameters = group.parameters.filter((parameter) => parameter.grad());
        if (parameters.length === 0) return;
        const gradients = parameters.map((parameter) => parameter.grad()!);
        const moments = (name: keyof Moments): Tensor[] => parameters.map((one) => this.#moments.get(one)![name]);
        if (gradientScale !== 1) op("_foreach_mul_.Scalar", [gradients, gradientScale]);
        op("_foreach_add_.Scalar", [moments("steps"), 1]);
        op("_fused_adamw_", [parameters, gradients, moments("mean"), moments("square"), [], moments("steps")], {
          ...CONSTANTS,
          lr: group.lr * rateScale,
          weight_decay: group.weightDecay,
        });
      });
    }
    this.clearGradients();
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
