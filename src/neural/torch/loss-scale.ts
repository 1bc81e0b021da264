// float16 gradients underflow unless the loss is scaled up first (Micikevicius et al., 2018). The scale halves when a
// gradient overflows, and doubles after a long run without, as PyTorch's GradScaler does. It never leaves the device.
import { full, zeros } from "./create.js";
import { tidy } from "./scope.js";
import { dispose, op, type Tensor } from "./tensor.js";

const FIRST_SCALE = 2 ** 16;
const STEPS_TO_GROW = 2000;

export class LossScale implements Disposable {
  readonly value: Tensor;
  readonly #soundSteps: Tensor;

  constructor(device: string) {
    this.value = full([], FIRST_SCALE, "float32", device).keep();
    this.#soundSteps = zeros([], "int32", device).keep();
  }

  /** `overflowed` is 1 or 0. */
  update(overflowed: Tensor): void {
    tidy(() => void op("_amp_update_scale_", [this.value, this.#soundSteps, overflowed, 2, 0.5, STEPS_TO_GROW]));
  }

  state(): Map<string, Tensor> {
    return new Map(Object.entries({ lossScale: this.value, soundSteps: this.#soundSteps }));
  }

  [Symbol.dispose](): void {
    dispose(this.state().values());
  }
}
