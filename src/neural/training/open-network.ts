import { PatentlabError } from "../../errors.js";
import { hashToUnit } from "../../random.js";
import type { NetworkSpec, OpenRequest } from "../messages.js";
import { Classifier } from "../networks/classifier.js";
import { MaskedLanguageModel } from "../networks/masked-language-model.js";
import { Embedder } from "../networks/pooled-encoder.js";
import { T5 } from "../networks/t5.js";
import { Ranks } from "../torch/collectives.js";
import { withoutDrawing } from "../torch/create.js";
import { chooseDevice, fastestDtype, seedRandom } from "../torch/device.js";
import { tidy } from "../torch/scope.js";
import { readWeights } from "../torch/weights.js";

export interface Networks {
  classifier: Classifier;
  embedder: Embedder;
  "masked-language": MaskedLanguageModel;
  t5: T5;
}

function createNetwork(spec: NetworkSpec, device: string): Networks[keyof Networks] {
  switch (spec.kind) {
    case "classifier":
      return new Classifier(spec, device);
    case "embedder":
      return new Embedder(spec, device);
    case "masked-language":
      return new MaskedLanguageModel(spec, device);
    case "t5":
      return new T5(spec, device);
  }
}

/** Builds a network from the seed, then gives it whatever weights the request names. Other ranks get them from rank 0. */
export function openNetwork(
  { spec, seed, device, weights }: OpenRequest,
  ranks: Ranks = Ranks.ALONE,
): Networks[keyof Networks] {
  seedRandom(hashToUnit(seed, "weights") * 2 ** 32);
  const build = (): Networks[keyof Networks] => createNetwork(spec, chooseDevice(device));
  // Only a classifier has parts that a backbone does not fill.
  const isFilled = weights && (weights.kind === "saved" || spec.kind !== "classifier");
  const network = isFilled || !ranks.leads ? withoutDrawing(build) : build();
  if (weights && ranks.leads) {
    tidy(() => {
      const values = readWeights(weights.folder);
      if (weights.kind === "saved") network.parameters.load(values, weights.folder);
      else network.loadBackbone(values, weights.folder);
    });
  }
  // Ranks in different formats would scale their gradients differently, and share out the rows differently.
  if (ranks.size > 1 && new Set(ranks.gather(fastestDtype(network.parameters.device))).size > 1) {
    throw new PatentlabError(
      "runtime",
      "The ranks' devices differ in their fastest number format. Use devices of one generation.",
    );
  }
  ranks.share(network.parameters.list());
  return network;
}
