// While weights stand still, what is derived from them (joined, cast to 16 bits, packed for a kernel) is made once.
import { noGrad } from "./autograd.js";
import type { Weights } from "./linear.js";
import { dispose } from "./tensor.js";

const kept = new Map<string, Weights>();
let inferring = false;

export const isInferring = (): boolean => inferring;

/** Runs `work` as `noGrad` does, and lets layers reuse their prepared weights. */
export function infer<T>(work: () => T): T {
  const before = inferring;
  inferring = true;
  try {
    return noGrad(work);
  } finally {
    inferring = before;
  }
}

export function prepared(layers: readonly Weights[], variant: string, prepare: () => Weights): Weights {
  const key = `${variant} ${layers.map(({ weight }) => weight.handle)}`;
  if (!kept.has(key)) {
    const { weight, bias } = prepare();
    kept.set(key, { weight: weight.keep(), bias: bias?.keep() });
  }
  return kept.get(key)!;
}

/** Whatever changes or frees a weight calls this. */
export function forgetPrepared(): void {
  for (const { weight, bias } of kept.values()) dispose(bias ? [weight, bias] : [weight]);
  kept.clear();
}
