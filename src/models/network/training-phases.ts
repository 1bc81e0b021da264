// The parent's side of a training run, for any network: the recipe, a run with validation, and perhaps a second on all.
import { join } from "node:path";
import type { EpochRecord, Recipe, RunRequest, TrainResult } from "../../neural/messages.js";
import type { CallOptions } from "../../runtime/process.js";
import type { EpochScores, FitContext, ModelSettings } from "../model.js";
import type { RecipeDefaults } from "./kind.js";
import { reportTraining } from "./report-training.js";

const CHECKPOINT_SECONDS = 300;

export function recipeOf(defaults: RecipeDefaults, settings: ModelSettings): Recipe {
  return {
    ...defaults,
    epochs: settings.epochs ?? defaults.epochs,
    patience: settings.patience ?? defaults.patience,
    batchSize: settings.batchSize ?? defaults.batchSize,
    lr: settings.lr ?? defaults.lr,
    headLr: settings.headLr ?? defaults.headLr,
    balance: settings.balance === "sample",
    accumulate: settings.accumulate,
    gradientCheckpointing: settings.gradientCheckpointing ?? defaults.gradientCheckpointing ?? false,
    precision: settings.precision ?? defaults.precision ?? "auto",
    seed: settings.seed,
  };
}

/** `run` opens the network afresh and trains it. The result is that of the run with validation. */
export async function runPhases(
  { recipe, trainCount, rowCount }: { recipe: Recipe; trainCount: number; rowCount: number },
  context: FitContext,
  run: (request: RunRequest, options: CallOptions) => Promise<TrainResult>,
): Promise<TrainResult> {
  const phase = (title: string, count: number, lastEpoch?: number): Promise<TrainResult> =>
    run(
      {
        trainCount: count,
        recipe: { ...recipe, lastEpoch },
        folder: join(context.folder, title.toLowerCase()),
        checkpointSeconds: CHECKPOINT_SECONDS,
      },
      { signal: context.signal, onEvent: reportTraining(context, title, lastEpoch ?? recipe.epochs) },
    );
  const result = await phase("Training", trainCount);
  if (context.refit && rowCount > trainCount) await phase("Refitting", rowCount, result.bestEpoch);
  return result;
}

export function historyOf(records: readonly EpochRecord[]): EpochScores[] {
  return records.flatMap(({ epoch, trainLoss, validation }) =>
    validation ? { epoch, trainLoss, validationLoss: validation.loss, validationAccuracy: validation.accuracy } : [],
  );
}

/** What a run leaves for a model's manifest. */
export interface Learned {
  details: Record<string, string | number>;
  history: EpochScores[];
}

export function summaryOf({ history, ...chosen }: TrainResult, { batchSize, lr }: Recipe, maxTokens: number): Learned {
  return { details: { ...chosen, batchSize, lr, maxTokens }, history: historyOf(history) };
}
