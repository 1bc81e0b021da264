// Ways to make a tensor. They default to float32 on the CPU.
import { binding } from "./binding.js";
import { tidy } from "./scope.js";
import { DTYPES, type DType, op, type Shape, type Tensor } from "./tensor.js";

export function empty(shape: Shape, dtype: DType = "float32", device: string = "cpu"): Tensor {
  return op("empty.memory_format", [shape], { dtype: DTYPES[dtype].code, device });
}

export function full(shape: Shape, value: number, dtype: DType = "float32", device: string = "cpu"): Tensor {
  return op("full", [shape, value], { dtype: DTYPES[dtype].code, device });
}

export function zeros(shape: Shape, dtype: DType = "float32", device: string = "cpu"): Tensor {
  return full(shape, 0, dtype, device);
}

let draws = true;

/** While `build` runs, `normal` leaves its tensors unset. Drawing a large network's weights takes most of a second. */
export function withoutDrawing<T>(build: () => T): T {
  draws = false;
  try {
    return build();
  } finally {
    draws = true;
  }
}

export function normal(shape: Shape, deviation: number = 1, device: string = "cpu"): Tensor {
  if (!draws) return empty(shape, "float32", device);
  return op("normal.float_float", [0, deviation, shape], { device });
}

/** Uniform between `-bound` and `bound`. */
export function uniform(shape: Shape, bound: number): Tensor {
  return tidy(() => op("uniform_", [empty(shape), -bound, bound]));
}

/** A CPU tensor with a copy of these bytes, which are in row-major order. */
export function fromBytes(view: ArrayBufferView, dtype: DType, shape: Shape): Tensor {
  return tidy(() => {
    const tensor = empty(shape, dtype);
    binding.write(tensor, new Uint8Array(view.buffer, view.byteOffset, view.byteLength));
    return tensor;
  });
}

/** From pinned memory, a copy to a GPU joins its queue, and the host does not wait for the queue to empty. */
function upload(tensor: Tensor, device: string): Tensor {
  if (!device.startsWith("cuda")) return tensor.toDevice(device);
  return op("to.device", [op("pin_memory", [tensor]), device, DTYPES[tensor.dtype].code], { non_blocking: true });
}

export function floats(values: ArrayLike<number>, shape: Shape = [values.length], device: string = "cpu"): Tensor {
  return tidy(() => upload(fromBytes(new Float32Array(values), "float32", shape), device));
}

/** An int64 tensor, as indices and labels must be. */
export function integers(values: ArrayLike<number>, shape: Shape = [values.length], device: string = "cpu"): Tensor {
  return tidy(() => upload(fromBytes(new Int32Array(values), "int32", shape).to("int64"), device));
}
