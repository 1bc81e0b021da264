import { hashToUnit } from "../random.js";

/** Each row's cross-fitting fold. It depends on the row's group and the seed, never on its label or position. */
export function assignFolds(groups: Uint32Array, count: number, seed: number): Uint8Array {
  return Uint8Array.from(groups, (group) => Math.floor(hashToUnit(seed, `fold ${group}`) * count));
}
