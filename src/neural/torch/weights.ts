import { existsSync } from "node:fs";
import { join } from "node:path";
import { readSafetensors } from "./safetensors.js";
import { readStateDict } from "./state-dict.js";
import type { Tensor } from "./tensor.js";

/** The tensors in a model folder's `model.safetensors`, else in its `pytorch_model.bin`, under their stored names. */
export function readWeights(folder: string): Map<string, Tensor> {
  const [safe, pickled] = [join(folder, "model.safetensors"), join(folder, "pytorch_model.bin")];
  return !existsSync(safe) && existsSync(pickled) ? readStateDict(pickled) : readSafetensors(safe);
}
