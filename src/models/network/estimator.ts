// Fitting and loading, the same for every neural model: encode the applications here, and learn in the neural process.
import { mkdir } from "node:fs/promises";
import { join } from "node:path";
import { type Examples, META_FIELDS, selectExamples } from "../../features/inputs.js";
import type { Recipe, TrainResult } from "../../neural/messages.js";
import { findRuntime } from "../../runtime/locate.js";
import { NeuralProcess } from "../../runtime/process.js";
import type { Estimator, FitContext, Model, ModelSettings, RunContext } from "../model.js";
import { type Description, readDescription } from "./description.js";
import type { NetworkKind, RecipeDefaults } from "./kind.js";
import { encodeMetadata, fitMetadata } from "./metadata.js";
import { NetworkModel, specOf } from "./network-model.js";
import { reportTraining } from "./report-training.js";
import { noTokens, spoolTokens } from "./token-rows.js";

const CHECKPOINT_SECONDS = 300;
// The report's.
const EMBEDDING_WIDTH = 128;
const MLP_WIDTH = 728;

function recipeOf(defaults: RecipeDefaults, settings: ModelSettings): Recipe {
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

/** The rows of both, without their texts. */
function joinExamples(first: Examples, second: Examples): Examples {
  return {
    filings: [...first.filings, ...second.filings],
    texts: {},
    labels: Int32Array.from([...first.labels, ...second.labels]),
    classCount: first.classCount,
    decidedOn: [...first.decidedOn, ...second.decidedOn],
    groups: Uint32Array.from([...first.groups, ...second.groups]),
  };
}

/** Gives `work` a new process, which the model that it returns will own. */
async function withProcess(context: RunContext, work: (process: NeuralProcess) => Promise<Model>): Promise<Model> {
  const process = new NeuralProcess(await findRuntime(context));
  try {
    return await work(process);
  } catch (error) {
    await process[Symbol.asyncDispose]();
    throw error;
  }
}

async function fit(
  kind: NetworkKind,
  process: NeuralProcess,
  [train, validation]: [Examples, Examples],
  settings: ModelSettings,
  context: FitContext,
): Promise<Model> {
  const { device, signal } = context;
  const { seed, embeddingWidth = EMBEDDING_WIDTH, mlpWidth = MLP_WIDTH } = settings;
  const all = joinExamples(train, validation);
  const text = await kind.text?.fit(train, settings, context);
  await mkdir(context.folder, { recursive: true });
  const tokens = text
    ? await spoolTokens(text, [train, validation], join(context.folder, "tokens.bin"), context)
    : noTokens(all.labels.length);
  const recipe = recipeOf(kind.defaults(train.labels.length, settings), settings);

  /** Learns from `learned`, which are the first rows of `all`, and validates on `rest`. */
  async function run(
    title: string,
    learned: Examples,
    rest: Examples,
    lastEpoch?: number,
  ): Promise<[Description, TrainResult]> {
    const { columns, fields: own } = fitMetadata(learned, settings);
    const fields = new Float32Array(all.labels.length * columns.length);
    fields.set(own);
    fields.set(encodeMetadata(columns, rest.filings), own.length);
    const description = { classCount: all.classCount, embeddingWidth, mlpWidth, columns };
    const weights = text?.backbone ? { kind: "backbone" as const, folder: text.backbone } : undefined;
    await process.call("open", { spec: specOf(description, text), seed, device, weights }, { signal });
    const request = {
      rows: { tokens, fields },
      labels: all.labels,
      trainCount: learned.labels.length,
      recipe: { ...recipe, lastEpoch },
      folder: join(context.folder, title.toLowerCase()),
      checkpointSeconds: CHECKPOINT_SECONDS,
    };
    const onEvent = reportTraining(context, title, lastEpoch ?? recipe.epochs);
    return [description, await process.call("train", request, { signal, onEvent })];
  }

  let [description, { history, bestEpoch, ...hardware }] = await run("Training", train, validation);
  if (context.refit && validation.labels.length > 0) {
    [description] = await run("Refitting", all, selectExamples(validation, []), bestEpoch);
  }
  const model = new NetworkModel(process, description, text, settings.precision);
  model.details = {
    bestEpoch,
    batchSize: recipe.batchSize,
    ...(text && { lr: recipe.lr, maxTokens: text.maxTokens }),
    headLr: recipe.headLr,
    ...hardware,
  };
  model.history = history.flatMap(({ epoch, trainLoss, validation: scores }) =>
    scores ? { epoch, trainLoss, validationLoss: scores.loss, validationAccuracy: scores.accuracy } : [],
  );
  return model;
}

export function networkEstimator(kind: NetworkKind): Estimator {
  return {
    summary: kind.summary,
    needsRuntime: true,
    text: kind.text ? "required" : "none",
    meta: META_FIELDS,
    tuning: kind.tuning,
    fit: (train, validation, settings, context) =>
      withProcess(context, (process) => fit(kind, process, [train, validation], settings, context)),
    load: (folder, settings, context) =>
      withProcess(context, async (process) => {
        const description = await readDescription(folder);
        const text = await kind.text?.load(folder, settings);
        await process.call(
          "open",
          {
            spec: specOf(description, text),
            seed: settings.seed,
            device: context.device,
            weights: { kind: "saved", folder },
          },
          { signal: context.signal },
        );
        return new NetworkModel(process, description, text, settings.precision);
      }),
  };
}
