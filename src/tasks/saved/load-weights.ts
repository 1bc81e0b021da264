import { join } from "node:path";
import { PatentlabError } from "../../errors.js";
import type { Model, RunContext } from "../../models/model.js";
import { findEstimator, MODEL_NAMES } from "../../models/registry.js";
import { WEIGHTS_FOLDER } from "./backbone.js";
import type { CommonInfo } from "./manifest.js";

/** The classifier in a saved model's folder. */
export async function loadWeights(
  path: string,
  { name, model, settings }: CommonInfo,
  context: RunContext,
): Promise<Model> {
  if (!MODEL_NAMES.includes(model)) {
    throw new PatentlabError(
      "storage",
      `The model "${name}" is a ${model}, which this patentlab does not have. Upgrade patentlab to open it.`,
    );
  }
  return (await findEstimator(model)).load(join(path, WEIGHTS_FOLDER), settings, context);
}
