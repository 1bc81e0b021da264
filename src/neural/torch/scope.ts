// The garbage collector cannot see tensor memory, so a tensor belongs to the `tidy` block in which it was made and is
// freed when that block ends. Autograd holds on to what the backward pass needs, whatever happens here.
import { binding, type Handle } from "./binding.js";

const scopes: Set<Handle>[] = [];

export function track(tensor: Handle): void {
  scopes.at(-1)?.add(tensor);
}

export function untrack(tensor: Handle): void {
  for (const scope of scopes) scope.delete(tensor);
}

function handOver(value: unknown, scope: Set<Handle>): void {
  if (typeof value !== "object" || value === null || ArrayBuffer.isView(value)) return;
  if (scope.delete(value as Handle)) track(value as Handle);
  else for (const item of value instanceof Map ? value.values() : Object.values(value)) handOver(item, scope);
}

/**
 * Runs `work`, which must not be async, and frees the tensors that it made. Those that it returns, alone or inside
 * arrays, maps and objects, pass to the enclosing block. Outside every block, a tensor lives until it is disposed of.
 */
export function tidy<T>(work: () => T): T {
  const scope = new Set<Handle>();
  let result: T | undefined;
  scopes.push(scope);
  try {
    result = work();
    return result;
  } finally {
    scopes.pop();
    handOver(result, scope);
    for (const tensor of scope) binding.free(tensor.handle);
  }
}

/** How many tensors are held, for tests of leaks. */
export function liveTensors(): number {
  return binding.liveTensors();
}
