import { hashToUnit } from "../../random.js";
import type { OpenRequest } from "../messages.js";
import { Classifier } from "../networks/classifier.js";
import { chooseDevice, seedRandom } from "../torch/device.js";
import { tidy } from "../torch/scope.js";
import { readWeights } from "../torch/weights.js";

/** Builds a classifier from the seed, then gives it whatever weights the request names. */
export function openNetwork({ spec, seed, device, weights }: OpenRequest): Classifier {
  seedRandom(hashToUnit(seed, "weights") * 2 ** 32);
  const network = new Classifier(spec, chooseDevice(device));
  if (!weights) return network;
  tidy(() => {
    const values = readWeights(weights.folder);
    if (weights.kind === "saved") network.parameters.load(values, weights.folder);
    else network.text?.loadBackbone?.(values, weights.folder);
  });
  return network;
}
