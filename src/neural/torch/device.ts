// Where tensors live, and what that hardware does well.
import { existsSync, readFileSync } from "node:fs";
import { availableParallelism, totalmem } from "node:os";
import { PatentlabError } from "../../errors.js";
import { binding } from "./binding.js";
import { zeros } from "./create.js";
import { tidy } from "./scope.js";
import { type DType, op } from "./tensor.js";

const torchVersion = (): string => binding.version();
export const threadCount = (): number => binding.threads();

/** libtorch takes every physical core of the machine, even where this process may use fewer, or other ranks share them. */
export function limitThreadsToQuota(sharers: number = 1): void {
  if (process.env.OMP_NUM_THREADS) return;
  binding.setThreads(Math.max(1, Math.floor(Math.min(threadCount(), availableParallelism()) / sharers)));
}

let ownGpu: number | undefined;

/** Makes `auto` and `cuda` mean this GPU, as they do for a rank. */
export function preferDevice(index: number): void {
  ownGpu = index;
}

/** The devices that work here, best first. */
export function availableDevices(): string[] {
  const gpus = Array.from({ length: binding.cudaDevices() }, (_, index) => `cuda:${index}`);
  // Before 2.14, fused AdamW on MPS does not clip, and its attention misreads some masks.
  const hasMps = binding.hasMps() && torchVersion().localeCompare("2.14", "en", { numeric: true }) >= 0;
  return [...gpus, ...(hasMps ? ["mps"] : []), "cpu"];
}

/** The device that `auto`, `cpu`, `mps`, `cuda` or `cuda:N` means here. */
export function chooseDevice(request: string = "auto"): string {
  const name = request.toLowerCase();
  if (!/^(auto|cpu|mps|cuda(:\d+)?)$/.test(name)) {
    throw new PatentlabError("usage", `There is no device called "${request}". Choose auto, cpu, cuda, cuda:N or mps.`);
  }
  const devices = availableDevices();
  if (ownGpu !== undefined && name.startsWith("cuda:")) {
    throw new PatentlabError(
      "usage",
      "Each rank takes a GPU of its own. Give --device cuda, and choose the GPUs with CUDA_VISIBLE_DEVICES.",
    );
  }
  // A scheduler may show each rank its own GPU alone.
  const gpu = `cuda:${process.env.SLURM_LOCALID && binding.cudaDevices() === 1 ? 0 : (ownGpu ?? 0)}`;
  const best = devices[0]!.startsWith("cuda") ? gpu : ownGpu === undefined ? devices[0]! : "cpu";
  const device = name === "auto" ? best : name === "cuda" ? gpu : name;
  if (devices.includes(device)) {
    if (device.startsWith("cuda:")) binding.useAccelerator(Number(device.slice("cuda:".length)));
    return device;
  }
  throw new PatentlabError(
    "runtime",
    `The device ${device} is not available: this PyTorch sees ${devices.join(", ")}. Use --device auto, or see \`patentlab runtime doctor\`.`,
  );
}

let cpuFacts: Set<string> | undefined;

/** Whether Linux lists this vendor or feature for the CPU. */
function cpuHas(fact: string): boolean {
  cpuFacts ??= new Set(existsSync("/proc/cpuinfo") ? readFileSync("/proc/cpuinfo", "utf8").split(/\s+/) : []);
  return cpuFacts.has(fact);
}

let oneDnnTypes: Set<DType> | undefined;

/** Whether oneDNN has fast products of this type on this CPU. */
export function hasOneDnn(dtype: DType): boolean {
  try {
    oneDnnTypes ??= new Set([
      ...(op<boolean>("mkldnn::_is_mkldnn_bf16_supported", []) && cpuHas("avx512f") ? (["bfloat16"] as const) : []),
      ...(cpuHas("avx2") ? (["float32"] as const) : []),
    ]);
  } catch {
    // This PyTorch was built without oneDNN.
    oneDnnTypes = new Set();
  }
  return oneDnnTypes.has(dtype);
}

/** PyTorch gives float32 products to MKL, which leaves AVX-512 unused on AMD's processors. oneDNN uses it. */
export const prefersOneDnn = (): boolean => cpuHas("AuthenticAMD") && cpuHas("avx512f");

/** Whether the device multiplies bf16 natively. Where it is emulated, it is slower than float32. */
export function hasFastBf16(device: string): boolean {
  if (device === "mps") return false;
  try {
    if (device === "cpu") {
      return ["avx512_bf16", "amx_bf16", "bf16"].some(cpuHas) && op<boolean>("mkldnn::_is_mkldnn_bf16_supported", []);
    }
    // Flash attention and bf16 both arrived with Ampere, and asking this way needs no CUDA headers.
    tidy(() => {
      const x = zeros([1, 1, 8, 64], "bfloat16", device);
      op("_scaled_dot_product_flash_attention", [x, x, x]);
    });
    return true;
  } catch {
    return false;
  }
}

/** bf16 where it is native, float16 on older GPUs such as the V100, and otherwise float32. */
export function fastestDtype(device: string): "float32" | "bfloat16" | "float16" {
  if (hasFastBf16(device)) return "bfloat16";
  return device.startsWith("cuda") ? "float16" : "float32";
}

/** The bytes of memory that the device has, or that this process's container allows. */
export function deviceMemory(device: string): number {
  if (device.startsWith("cuda:")) return binding.acceleratorMemory(Number(device.slice("cuda:".length)))[1];
  return Math.min(totalmem(), process.constrainedMemory() || Number.POSITIVE_INFINITY);
}

/** Seeds the random numbers of the CPU, where weights are made, and of the device. */
export function seedRandom(seed: number, device: string = "cpu"): void {
  for (const name of new Set(["cpu", device])) binding.seed(name, seed);
}
