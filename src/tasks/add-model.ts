import { mkdir } from "node:fs/promises";
import { join } from "node:path";
import { PatentlabError } from "../errors.js";
import type { ModelSettings, RunContext } from "../models/model.js";
import { tuningSchema } from "../models/tuning.js";
import { VERSION } from "../package.js";
import { type WorkspaceOptions, workspacePaths } from "../workspace/paths.js";
import { lockModel } from "./manage-models.js";
import { findTask } from "./registry.js";
import type { ModelInfo } from "./saved/manifest.js";
import { ModelFolder } from "./saved/model-folder.js";
import { writeHeldOut, writeLearned } from "./saved/records.js";
import { checkRecipe, DEFAULT_SEED, type Recipe, recipeOf } from "./train-options.js";
import { TrainingRun } from "./training-run.js";

type Adoptable = "language" | "abstract";

export interface AddModelOptions<Task extends Adoptable = Adoptable>
  extends Pick<Recipe, "model" | "backbone" | "text" | "maxTokens" | "beams">,
    WorkspaceOptions,
    RunContext {
  task: Task;
  /** What to save the model as. */
  name: string;
  /** Replace a model of this name. */
  force?: boolean;
}

/**
 * Saves published weights as a model, for use with no training and no corpus. It reads the claims unless `text` says
 * otherwise. What such weights learned from is unknown, so no evaluation can leave it out.
 *
 * @example
 * await addModel({ task: "abstract", name: "hupd-t5", backbone: "HUPD/hupd-t5-small" });
 */
export async function addModel<Task extends Adoptable>(options: AddModelOptions<Task>): Promise<ModelInfo<Task>> {
  const started = performance.now();
  const { workspace, name } = options;
  const recipe = recipeOf({
    ...options,
    model: options.model ?? (options.task === "abstract" && options.backbone ? "t5" : undefined),
  });
  const task = await findTask(recipe.task);
  if (!task.adopt)
    throw new PatentlabError(
      "usage",
      `A model for ${recipe.task} must be trained. Published weights can be added for language and abstract.`,
    );
  await checkRecipe(recipe, task);
  const target = new ModelFolder(workspace, name);
  await using _lock = await lockModel(workspace, name, "adding");
  const run = new TrainingRun(workspacePaths(workspace).runs, name);
  if ((target.exists() || run.hasBegun()) && !options.force)
    throw new PatentlabError(
      "usage",
      `The model "${name}" already exists. Choose another --name, or replace it with --force.`,
    );

  const text = recipe.text ?? ["claims"];
  const settings: ModelSettings = {
    ...tuningSchema.parse(recipe),
    text,
    meta: [],
    seed: DEFAULT_SEED,
    balance: "none",
    pastOnly: false,
  };
  try {
    await run.prepare();
    const staged = join(run.scratch, "model");
    await mkdir(staged);
    const findings = await task.adopt(recipe, settings, staged, options);
    await writeHeldOut(staged, []);
    await writeLearned(staged, undefined);
    const info = await target.commit(staged, {
      task: recipe.task,
      model: recipe.model ?? task.defaultModel,
      recipe,
      settings,
      cohort: {},
      split: { kind: "none", seed: DEFAULT_SEED, testFrom: null },
      rows: { train: 0, validation: 0, test: 0 },
      leftOut: {},
      generated: false,
      corpusFingerprint: "",
      details: {},
      history: [],
      ...findings,
      createdAt: new Date().toISOString(),
      seconds: (performance.now() - started) / 1000,
      patentlabVersion: VERSION,
    });
    return info as ModelInfo<Task>;
  } finally {
    await run.remove();
  }
}
