// The network that `--with` adds to an ensemble. It reads text alone, since the ensemble has the metadata already.
import { mkdir } from "node:fs/promises";
import { join } from "node:path";
import type { Examples } from "../features/inputs.js";
import type { FitContext, Model, ModelSettings, RunContext } from "./model.js";
import { findEstimator } from "./registry.js";

export const NEURAL_FOLDER = "neural";

function ownSettings(settings: ModelSettings): ModelSettings {
  return { ...settings, meta: [], with: undefined };
}

/** It never learns from the validation rows, which decide how far it is trusted. */
export async function fitEncoderMember(
  train: Examples,
  validation: Examples,
  settings: ModelSettings,
  context: FitContext,
): Promise<Model | undefined> {
  if (settings.with === undefined) return undefined;
  const folder = join(context.folder, NEURAL_FOLDER);
  await mkdir(folder, { recursive: true });
  const estimator = await findEstimator(settings.with);
  return estimator.fit(train, validation, ownSettings(settings), { ...context, folder, refit: false });
}

export async function loadEncoderMember(
  folder: string,
  settings: ModelSettings,
  context: RunContext,
): Promise<Model | undefined> {
  if (settings.with === undefined) return undefined;
  return (await findEstimator(settings.with)).load(join(folder, NEURAL_FOLDER), ownSettings(settings), context);
}
