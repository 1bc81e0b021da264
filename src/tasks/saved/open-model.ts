import { PatentlabError } from "../../errors.js";
import type { RunContext } from "../../models/model.js";
import { validateOptions } from "../../validate.js";
import type { WorkspaceOptions } from "../../workspace/paths.js";
import { Familiarity } from "../dataset/profile.js";
import { findTask, type TaskName, type TypesByTask } from "../registry.js";
import type { Predictor } from "../task.js";
import { deviceSchema } from "../train-options.js";
import type { ModelInfo } from "./manifest.js";
import { ModelFolder } from "./model-folder.js";
import { readProfile } from "./records.js";

export interface ModelOptions<Task extends TaskName = TaskName> extends WorkspaceOptions, RunContext {
  /** The name of a saved model. */
  name: string;
  /** Refuse a model of any other task. This also narrows the type of the result. */
  task?: Task;
}

/** A saved model, ready to score. */
export interface OpenModel<Task extends TaskName = TaskName> extends AsyncDisposable {
  path: string;
  info: ModelInfo<Task>;
  familiarity: Familiarity;
  predictor: Predictor<TypesByTask[Task]>;
}

/** Checks every file of a saved model, without loading it. */
export async function checkedModel<Task extends TaskName>(
  options: ModelOptions<Task>,
): Promise<Pick<OpenModel<Task>, "path" | "info">> {
  const { workspace, name, task } = options;
  const folder = new ModelFolder(workspace, name);
  const info = await folder.open();
  if (task !== undefined && info.task !== task) {
    throw new PatentlabError("usage", `"${name}" is a model for ${info.task}, not for ${task}. Name another.`);
  }
  return { path: folder.path, info: info as ModelInfo<Task> };
}

export async function openModel<Task extends TaskName = TaskName>(
  options: ModelOptions<Task>,
): Promise<OpenModel<Task>> {
  const { onProgress, signal } = options;
  const context: RunContext = { ...validateOptions(deviceSchema, options), onProgress, signal };
  const { path, info } = await checkedModel(options);
  const saved = { path, info, familiarity: new Familiarity(await readProfile(path), info.settings.meta) };
  const predictor = (await (await findTask(info.task)).open(saved, context)) as Predictor<TypesByTask[Task]>;
  return { ...saved, predictor, [Symbol.asyncDispose]: () => predictor[Symbol.asyncDispose]() };
}
