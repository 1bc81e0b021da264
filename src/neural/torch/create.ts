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

export function normal(shape: Shape, deviation: number = 1, device: string = "cpu"): Tensor {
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

export function floats(values: ArrayLike<number>, shape: Shape = [values.length], device: string = "cpu"): Tensor {
  return tidy(() => fromBytes(Float32Array.from(values), "float32", shape).toDevice(device));
}

/** An int64 tensor, as indices and labels must be. */
export function integers(values: ArrayLike<number>, shape: Shape = [values.length], device: string = "cpu"): Tensor {
  return tidy(() => fromBytes(Int32Array.from(values), "int32", shape).to("int64").toDevice(device));
}
