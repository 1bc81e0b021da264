// The process behind `runtime doctor`. On each device it computes sum(tanh(x w)) and its gradient in w, compares them
// with the same sums in JavaScript's doubles, and then whole networks with the CPU's. It prints what it found as JSON.
import { messageOf } from "../errors.js";
import { Random } from "../random.js";

const SIZE = 32;

const largestError = (found: ArrayLike<number>, exact: readonly number[]): number =>
  Math.max(...exact.map((value, i) => Math.abs(value - found[i]!)));

function matrix(element: (row: number, column: number) => number): number[] {
  return Array.from({ length: SIZE * SIZE }, (_, i) => element(Math.floor(i / SIZE), i % SIZE));
}

function sum(term: (k: number) => number): number {
  return Array.from({ length: SIZE }, (_, k) => term(k)).reduce((a, b) => a + b);
}

async function examine(): Promise<object> {
  // Imported here, so that a binding that fails to load is reported in one line.
  const { backward } = await import("./torch/autograd.js");
  const { floats } = await import("./torch/create.js");
  const { availableDevices, fastestDtype, hasFastBf16, threadCount } = await import("./torch/device.js");
  const { errorAgainstCpu } = await import("./parity.js");

  const random = new Random(1);
  const x = matrix(() => random.normal());
  const w = matrix(() => random.normal() / SIZE);
  const output = matrix((i, j) => Math.tanh(sum((k) => x[i * SIZE + k]! * w[k * SIZE + j]!)));
  const gradient = matrix((k, j) => sum((i) => x[i * SIZE + k]! * (1 - output[i * SIZE + j]! ** 2)));

  const devices = availableDevices().map((name) => {
    const weight = floats(w, [SIZE, SIZE], name).requireGrad();
    const result = floats(x, [SIZE, SIZE], name).matmul(weight).tanh();
    backward(() => result.sum());
    const half = fastestDtype(name);
    return {
      name,
      bf16: hasFastBf16(name),
      outputError: largestError(result.floats(), output),
      gradientError: largestError(weight.grad()!.floats(), gradient),
      networkError: errorAgainstCpu(name, "float32"),
      ...(half !== "float32" && { halfError: errorAgainstCpu(name, half) }),
    };
  });
  return { threads: threadCount(), devices };
}

try {
  console.log(JSON.stringify(await examine()));
} catch (error) {
  console.error(`error: ${messageOf(error)}`);
  process.exitCode = 1;
}
