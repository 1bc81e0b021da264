// The functions of native/binding/binding.cpp. Only this folder calls them.
import { PatentlabError } from "../../errors.js";

export interface Handle {
  readonly handle: number;
}

interface Binding {
  call(operator: string, positional: readonly unknown[], named?: object): unknown;
  /** Every tensor that the binding returns is made by this class. */
  setTensorClass(tensorClass: new (handle: number) => Handle): void;
  free(handle: number): void;
  liveTensors(): number;
  shape(tensor: Handle): number[];
  dtype(tensor: Handle): number;
  device(tensor: Handle): string;
  /** Copies bytes into a contiguous CPU tensor of the same size. */
  write(tensor: Handle, bytes: Uint8Array): void;
  read(tensor: Handle, bytes: Uint8Array): void;

  isGradEnabled(): boolean;
  setGradEnabled(enabled: boolean): void;
  requiresGrad(tensor: Handle): boolean;
  setRequiresGrad(tensor: Handle, required: boolean): void;
  grad(tensor: Handle): Handle | null;
  clearGrad(tensor: Handle): void;
  backward(tensor: Handle, gradient?: Handle): void;

  seed(device: string, seed: number): void;
  randomState(device: string): Handle;
  setRandomState(device: string, state: Handle): void;

  version(): string;
  threads(): number;
  setThreads(count: number): void;
  cudaDevices(): number;
  useAccelerator(index: number): void;
  hasMps(): boolean;
  acceleratorMemory(index: number): [free: number, total: number];
}

function load(): Binding {
  const path = process.env.PATENTLAB_BINDING;
  if (!path) throw new PatentlabError("runtime", "The neural runtime is not set up. Run `patentlab runtime install`.");
  const module = { exports: {} };
  process.dlopen(module, path);
  return module.exports as Binding;
}

export const binding: Binding = load();
