import { join } from "node:path";
import { PatentlabError } from "../../errors.js";
import type { RunContext } from "../../models/model.js";
import { findEstimator, MODEL_NAMES } from "../../models/registry.js";
import type { Monitor } from "../../progress.js";
import { validateOptions } from "../../validate.js";
import type { WorkspaceOptions } from "../../workspace/paths.js";
import { readStored } from "../../workspace/stored.js";
import { Scorer } from "../acceptance/scorer.js";
import { Familiarity, profileSchema } from "../dataset/profile.js";
import { deviceSchema } from "../train-options.js";
import type { Manifest } from "./manifest.js";
import { ModelFolder } from "./model-folder.js";

export const WEIGHTS_FOLDER = "weights";
export const PROFILE_FILE = "profile.json";

export interface ModelOptions extends WorkspaceOptions, Monitor {
  /** The name of a saved model. */
  name: string;
  /** For a network: `auto` (the default), `cpu`, `mps`, `cuda` or `cuda:N`. */
  device?: string;
}

/** A saved model, ready to score. */
export interface OpenModel extends AsyncDisposable {
  path: string;
  manifest: Manifest;
  scorer: Scorer;
  familiarity: Familiarity;
}

export async function openModel({ workspace, name, device, onProgress, signal }: ModelOptions): Promise<OpenModel> {
  const context: RunContext = { ...validateOptions(deviceSchema, { device }), onProgress, signal };
  const folder = new ModelFolder(workspace, name);
  const manifest = await folder.open();
  const { model, settings, calibration } = manifest;
  if (!MODEL_NAMES.includes(model)) {
    throw new PatentlabError(
      "storage",
      `The model "${name}" is a ${model}, which this patentlab does not have. Upgrade patentlab to open it.`,
    );
  }
  const familiarity = new Familiarity(await readStored(join(folder.path, PROFILE_FILE), profileSchema), settings.meta);
  const estimator = await findEstimator(model);
  const scorer = new Scorer(
    await estimator.load(join(folder.path, WEIGHTS_FOLDER), settings, context),
    calibration,
    settings.meta,
  );
  return {
    path: folder.path,
    manifest,
    scorer,
    familiarity,
    [Symbol.asyncDispose]: () => scorer[Symbol.asyncDispose](),
  };
}
