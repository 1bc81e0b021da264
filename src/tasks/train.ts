import { join } from "node:path";
import { openCorpus } from "../corpus/corpus.js";
import { PatentlabError } from "../errors.js";
import { VERSION } from "../package.js";
import { note, warn } from "../progress.js";
import { findRuntime } from "../runtime/locate.js";
import { workspacePaths } from "../workspace/paths.js";
import { type Dataset, hashOf, loadDataset } from "./acceptance/dataset.js";
import { trainAcceptance } from "./acceptance/train-acceptance.js";
import { lockModel } from "./manage-models.js";
import { infoOf, type ModelInfo } from "./saved/manifest.js";
import { ModelFolder } from "./saved/model-folder.js";
import { DEFAULT_MODEL, estimatorFor, type Recipe, recipeOf, type TrainOptions } from "./train-options.js";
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
export async function train(options: TrainOptions): Promise<ModelInfo> {
  const started = performance.now();
  const { workspace, name, device, onProgress, signal } = options;
  const asked = recipeOf(options);
  const target = new ModelFolder(workspace, name);
  await using _lock = await lockModel(workspace, name, "training");

  const run = new TrainingRun(workspacePaths(workspace).runs, name);
  const recipe = await settleRecipe(asked, options, run, target);
  const estimator = await estimatorFor(recipe);
  if (estimator.needsRuntime || recipe.with !== undefined) await findRuntime(options);
  if (!options.resume) await run.remove();

  try {
    await run.prepare();
    let dataset: Dataset;
    let corpusFingerprint: string;
    {
      using corpus = await openCorpus(workspace);
      dataset = await loadDataset(corpus, recipe, estimator, join(run.scratch, "texts"), options);
      corpusFingerprint = corpus.fingerprint;
    }
    await run.begin(recipe, hashOf(dataset));

    const staged = join(run.scratch, "model");
    const context = { folder: run.checkpoints, refit: dataset.split.kind === "none", device, onProgress, signal };
    const findings = await trainAcceptance(recipe, estimator, dataset, staged, context);
    const manifest = await target.commit(staged, {
      task: recipe.task,
      model: recipe.model ?? DEFAULT_MODEL,
      recipe,
      cohort: recipe.cohort ?? {},
      split: dataset.split,
      corpusFingerprint,
      ...findings,
      createdAt: new Date().toISOString(),
      seconds: (performance.now() - started) / 1000,
      patentlabVersion: VERSION,
    });
    await run.remove();
    return infoOf(name, manifest);
  } catch (error) {
    const stopped = error instanceof PatentlabError && error.code === "cancelled";
    if (await run.suspend(stopped))
      warn(options, `To go on from here: patentlab train ${recipe.task} --name ${name} --resume`);
    throw error;
  }
}
