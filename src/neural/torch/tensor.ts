// The typed face of libtorch. Names and meanings are PyTorch's; a name that ends in `_` works in place.
import { binding } from "./binding.js";
import { tidy, track, untrack } from "./scope.js";

/** `code` is the value of c10::ScalarType. */
export const DTYPES = {
  uint8: { code: 0, bytes: 1 },
  int8: { code: 1, bytes: 1 },
  int16: { code: 2, bytes: 2 },
  int32: { code: 3, bytes: 4 },
  int64: { code: 4, bytes: 8 },
  float16: { code: 5, bytes: 2 },
  float32: { code: 6, bytes: 4 },
  float64: { code: 7, bytes: 8 },
  bool: { code: 11, bytes: 1 },
  bfloat16: { code: 15, bytes: 2 },
} as const;

export type DType = keyof typeof DTYPES;
export type Shape = readonly number[];
type Argument = Tensor | number | bigint | boolean | string | null | undefined | readonly Argument[];

const DTYPE_NAMES = new Map<number, DType>(Object.entries(DTYPES).map(([name, { code }]) => [code, name as DType]));

/**
 * Calls any ATen operator by its name and overload in PyTorch's native_functions.yaml. Arguments that are left out
 * take their defaults, and a number can stand for a tensor. Several results come back as an array.
 *
 * @example op<[Tensor, Tensor]>("topk", [scores, 5], { sorted: false })
 */
export function op<Result = Tensor>(
  name: string,
  positional: readonly Argument[],
  named?: Readonly<Record<string, Argument>>,
): Result {
  return binding.call(name, positional, named) as Result;
}

export class Tensor implements Disposable {
  readonly handle: number;

  /** For the binding alone. See create.ts for ways to make a tensor. */
  constructor(handle: number) {
    this.handle = handle;
    track(this);
  }

  [Symbol.dispose](): void {
    binding.free(this.handle);
  }

  /** Takes the tensor out of its `tidy` block. It then lives until it is disposed of. */
  keep(): this {
    untrack(this);
    return this;
  }

  get shape(): number[] {
    return binding.shape(this);
  }
  get dtype(): DType {
    return DTYPE_NAMES.get(binding.dtype(this))!;
  }
  get device(): string {
    return binding.device(this);
  }
  get numel(): number {
    return this.shape.reduce((product, size) => product * size, 1);
  }
  size(dim: number): number {
    return this.shape.at(dim)!;
  }

  /** A copy of the elements' bytes, in row-major order. */
  bytes(): Uint8Array {
    const bytes = new Uint8Array(this.numel * DTYPES[this.dtype].bytes);
    tidy(() => binding.read(this.detach().toDevice("cpu").contiguous(), bytes));
    return bytes;
  }
  /** A copy of the elements, in row-major order. */
  floats(): Float32Array {
    return new Float32Array(tidy(() => this.detach().to("float32").bytes()).buffer);
  }
  item(): number {
    return op<number>("item", [this]);
  }

  get requiresGrad(): boolean {
    return binding.requiresGrad(this);
  }
  requireGrad(required: boolean = true): this {
    binding.setRequiresGrad(this, required);
    return this;
  }
  grad(): Tensor | null {
    return binding.grad(this) as Tensor | null;
  }
  clearGrad(): void {
    binding.clearGrad(this);
  }
  detach(): Tensor {
    return op("detach", [this]);
  }

  /** Copies only if the type differs. */
  to(dtype: DType): Tensor {
    return op("to.dtype", [this, DTYPES[dtype].code]);
  }
  toDevice(device: string): Tensor {
    return op("to.device", [this, device, binding.dtype(this)]);
  }
  clone(): Tensor {
    return op("clone", [this]);
  }
  contiguous(): Tensor {
    return op("contiguous", [this]);
  }
  copy_(source: Tensor): this {
    op("copy_", [this, source])[Symbol.dispose]();
    return this;
  }

  reshape(...shape: number[]): Tensor {
    return op("reshape", [this, shape]);
  }
  transpose(a: number, b: number): Tensor {
    return op("transpose.int", [this, a, b]);
  }
  permute(...dims: number[]): Tensor {
    return op("permute", [this, dims]);
  }
  unsqueeze(dim: number): Tensor {
    return op("unsqueeze", [this, dim]);
  }
  narrow(dim: number, start: number, length: number): Tensor {
    return op("narrow", [this, dim, start, length]);
  }
  select(dim: number, index: number): Tensor {
    return op("select.int", [this, dim, index]);
  }
  indexSelect(dim: number, indices: Tensor): Tensor {
    return op("index_select", [this, dim, indices]);
  }
  split(sizes: Shape, dim: number = 0): Tensor[] {
    return op<Tensor[]>("split_with_sizes", [this, sizes, dim]);
  }
  chunk(count: number, dim: number = 0): Tensor[] {
    return op<Tensor[]>("chunk", [this, count, dim]);
  }

  add(other: Tensor | number): Tensor {
    return op("add.Tensor", [this, other]);
  }
  sub(other: Tensor | number): Tensor {
    return op("sub.Tensor", [this, other]);
  }
  mul(other: Tensor | number): Tensor {
    return op("mul.Tensor", [this, other]);
  }
  div(other: Tensor | number): Tensor {
    return op("div.Tensor", [this, other]);
  }
  matmul(other: Tensor): Tensor {
    return op("matmul", [this, other]);
  }
  maskedFill(mask: Tensor, value: number): Tensor {
    return op("masked_fill.Scalar", [this, mask, value]);
  }
  /** Over the given dimensions, or over all. */
  sum(...dims: number[]): Tensor {
    return op("sum.dim_IntList", [this, dims]);
  }
  mean(...dims: number[]): Tensor {
    return op("mean.dim", [this, dims]);
  }

  relu(): Tensor {
    return op("relu", [this]);
  }
  gelu(): Tensor {
    return op("gelu", [this]);
  }
  tanh(): Tensor {
    return op("tanh", [this]);
  }
  softmax(dim: number): Tensor {
    return op("softmax.int", [this, dim]);
  }
  logSoftmax(dim: number): Tensor {
    return op("log_softmax.int", [this, dim]);
  }
}

binding.setTensorClass(Tensor);

export function cat(tensors: readonly Tensor[], dim: number = 0): Tensor {
  return op("cat", [tensors, dim]);
}

export function stack(tensors: readonly Tensor[], dim: number = 0): Tensor {
  return op("stack", [tensors, dim]);
}

export function dispose(tensors: Iterable<Tensor>): void {
  for (const tensor of tensors) tensor[Symbol.dispose]();
}
