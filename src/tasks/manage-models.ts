import { mkdir } from "node:fs/promises";
import { join } from "node:path";
import { PatentlabError } from "../errors.js";
import { type Monitor, warn } from "../progress.js";
import { acquireLock } from "../workspace/lock.js";
import { type WorkspaceOptions, workspacePaths } from "../workspace/paths.js";
import type { ModelInfo } from "./saved/manifest.js";
import { ModelFolder } from "./saved/model-folder.js";
import { TrainingRun } from "./training-run.js";

/**
 * The saved models, by name. One that cannot be read is left out with a warning.
 *
 * @example
 * for (const { name, task, scores } of await listModels()) console.log(name, task, scores);
 */
export async function listModels(options: WorkspaceOptions & Monitor = {}): Promise<ModelInfo[]> {
  const models: ModelInfo[] = [];
  for (const folder of await ModelFolder.all(options.workspace)) {
    try {
      models.push(await folder.readInfo());
    } catch (error) {
      if (!(error instanceof PatentlabError)) throw error;
      warn(options, error.message);
    }
  }
  return models;
}

/**
 * What one saved model is, and how well it did.
 *
 * @example
 * const { task, scores } = await describeModel({ name: "g06f" });
 */
export function describeModel({ workspace, name }: WorkspaceOptions & { name: string }): Promise<ModelInfo> {
  return new ModelFolder(workspace, name).readInfo();
}

/** Keeps other processes from training or removing the model of this name. */
export async function lockModel(
  workspace: string | undefined,
  name: string,
  purpose: string,
): Promise<AsyncDisposable> {
  const { runs } = workspacePaths(workspace);
  await mkdir(runs, { recursive: true });
  return acquireLock(join(runs, `.${name}.lock`), `${purpose} the model "${name}"`);
}

/**
 * Deletes a saved model, and any unfinished run of its name.
 *
 * @example
 * await removeModel({ name: "g06f" });
 */
export async function removeModel({ workspace, name }: WorkspaceOptions & { name: string }): Promise<void> {
  const folder = new ModelFolder(workspace, name);
  const run = new TrainingRun(workspacePaths(workspace).runs, name);
  if (!run.hasBegun()) folder.assertExists();
  await using _lock = await lockModel(workspace, name, "removing");
  await run.remove();
  await folder.remove();
}
