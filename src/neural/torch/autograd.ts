// Gradients, and gradient checkpointing. libtorch's engine cannot call back into JavaScript, so a checkpointed
// segment cuts the graph, and `backward` walks the cuts from the last to the first.
import { binding, type Handle } from "./binding.js";
import { tidy } from "./scope.js";
import { dispose, type Tensor } from "./tensor.js";

interface Segment {
  forward: (input: Tensor) => Tensor;
  input: Tensor;
  output: Tensor;
  randomState: Handle;
}

let segments: Segment[] | undefined;

/** Runs `work` without recording for gradients, and frees its tensors as `tidy` does. */
export function noGrad<T>(work: () => T): T {
  const wasEnabled = binding.isGradEnabled();
  binding.setGradEnabled(false);
  try {
    return tidy(work);
  } finally {
    binding.setGradEnabled(wasEnabled);
  }
}

/**
 * Inside `backward`, runs `forward` without keeping its activations, and runs it again, with the same random numbers,
 * when its gradient is due. Gradients reach `input` and parameters only. Other tensors that `forward` uses must last
 * as long as the function given to `backward` does.
 */
export function recompute(forward: (input: Tensor) => Tensor, input: Tensor): Tensor {
  if (!segments || !binding.isGradEnabled()) return tidy(() => forward(input));
  const randomState = (binding.randomState(input.device) as Tensor).keep();
  const output = noGrad(() => forward(input).detach()).requireGrad();
  // `to` gives a second handle on the same tensor, which outlives the caller's.
  segments.push({ forward, input: input.to(input.dtype).keep(), output: output.to(output.dtype).keep(), randomState });
  return output;
}

function replay({ forward, input, output, randomState }: Segment): void {
  const gradient = output.grad();
  if (!gradient) return;
  const now = binding.randomState(input.device);
  const start = input.detach().requireGrad(input.requiresGrad);
  binding.setRandomState(input.device, randomState);
  binding.backward(forward(start), gradient);
  binding.setRandomState(input.device, now);
  output.clearGrad();
  if (input.requiresGrad) binding.backward(input, start.grad()!);
}

/**
 * Adds the gradient of the scalar that `compute` returns, times `scale`, to every tensor that requires one. Returns the
 * scalar, which stays on its device.
 */
export function backward(compute: () => Tensor, scale?: Tensor): Tensor {
  const own: Segment[] = [];
  segments = own;
  try {
    return tidy(() => {
      const result = compute();
      segments = undefined;
      binding.backward(result, scale);
      for (const segment of own.toReversed()) tidy(() => replay(segment));
      return result.detach();
    });
  } finally {
    segments = undefined;
    dispose(own.flatMap(({ input, output, randomState }) => [input, output, randomState as Tensor]));
  }
}
