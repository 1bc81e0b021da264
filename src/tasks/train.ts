import { mkdir } from "node:fs/promises";
import { join } from "node:path";
import { openCorpus } from "../corpus/corpus.js";
import { PatentlabError } from "../errors.js";
import { VERSION } from "../package.js";
import { note, warn } from "../progress.js";
import { findRuntime } from "../runtime/locate.js";
import { workspacePaths } from "../workspace/paths.js";
import { hashOf } from "./dataset/parts.js";
import { lockModel } from "./manage-models.js";
import { findTask, type TaskName } from "./registry.js";
import type { ModelInfo } from "./saved/manifest.js";
import { ModelFolder } from "./saved/model-folder.js";
import { writeHeldOut, writeLearned } from "./saved/records.js";
import { checkRecipe, type Recipe, recipeOf, type TrainOptions } from "./train-options.js";
import { TrainingRun } from "./training-run.js";

/** Decides between going on and starting afresh, so that neither a model nor a checkpoint is lost unasked. */
async function settleRecipe(
  asked: Recipe,
  options: TrainOptions,
  run: TrainingRun,
  target: ModelFolder,
): Promise<Recipe> {
  const { name, resume, force } = options;
  if (resume && run.hasBegun()) return run.savedRecipe(asked);
  if (!force && (await run.hasCheckpoint())) {
    throw new PatentlabError(
      "usage",
      `The run "${name}" is unfinished. Go on with --resume, or start again with --force.`,
    );
  }
  if (target.exists() && !force) {
    const state = resume ? "has finished training" : "already exists";
    throw new PatentlabError(
      "usage",
      `The model "${name}" ${state}. Choose another --name, or replace it with --force.`,
    );
  }
  if (resume) note(options, `"${name}" has not begun, so training starts from the beginning.`);
  return asked;
}

/**
 * Trains a model on a cohort, tests it on held-out rows and saves it in the workspace.
 *
 * @example
 * const { scores } = await train({ task: "acceptance", name: "g06f", cohort: { classes: ["G06F"] } });
 * console.log(scores?.auc);
 */
export async function train<Task extends TaskName>(options: TrainOptions<Task>): Promise<ModelInfo<Task>> {
  const started = performance.now();
  const { workspace, name, device, onProgress, signal } = options;
  const asked = recipeOf(options);
  const target = new ModelFolder(workspace, name);
  await using _lock = await lockModel(workspace, name, "training");

  const run = new TrainingRun(workspacePaths(workspace).runs, name);
  const recipe = await settleRecipe(asked, options, run, target);
  const task = await findTask(recipe.task);
  if ((await checkRecipe(recipe, task)).needsRuntime) await findRuntime(options);
  if (!options.resume) await run.remove();

  try {
    await run.prepare();
    const corpus = await openCorpus(workspace);
    const dataset = await task.loadDataset(corpus, recipe, join(run.scratch, "texts"), options);
    await run.begin(recipe, hashOf(dataset));

    const staged = join(run.scratch, "model");
    const context = {
      workspace,
      folder: run.checkpoints,
      refit: dataset.split.kind === "none",
      device,
      onProgress,
      signal,
    };
    await mkdir(staged);
    const { outcomes, findings, ...fit } = await task.fit(recipe, dataset, staged, context);
    await writeHeldOut(staged, outcomes);
    await writeLearned(staged, dataset);
    const { train, validation, test } = dataset;
    const info = await target.commit(staged, {
      task: recipe.task,
      model: recipe.model ?? task.defaultModel,
      recipe,
      cohort: recipe.cohort ?? {},
      split: dataset.split,
      rows: { train: train.cases.length, validation: validation.cases.length, test: test.cases.length },
      leftOut: dataset.leftOut,
      generated: [train, validation, test].some(({ cases }) => cases.some(({ generated }) => generated)),
      corpusFingerprint: corpus.fingerprint,
      ...fit,
      ...findings,
      createdAt: new Date().toISOString(),
      seconds: (performance.now() - started) / 1000,
      patentlabVersion: VERSION,
    });
    await run.remove();
    return info as ModelInfo<Task>;
  } catch (error) {
    const stopped = error instanceof PatentlabError && error.code === "cancelled";
    if (await run.suspend(stopped))
      warn(options, `To go on from here: patentlab train ${recipe.task} --name ${name} --resume`);
    throw error;
  }
}
