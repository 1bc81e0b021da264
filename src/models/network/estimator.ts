// Fitting and loading, the same for every neural model: encode the applications here, and learn in the neural process.
import { mkdir } from "node:fs/promises";
import { join } from "node:path";
import { type Examples, joinExamples, META_FIELDS } from "../../features/inputs.js";
import type { TrainResult } from "../../neural/messages.js";
import { type NetworkHost, withHost } from "../../runtime/process.js";
import type { Estimator, FitContext, Model, ModelSettings } from "../model.js";
import { type Description, readDescription } from "./description.js";
import type { NetworkKind } from "./kind.js";
import { encodeMetadata, fitMetadata } from "./metadata.js";
import { NetworkModel, specOf } from "./network-model.js";
import { noTokens, spoolTokens } from "./token-rows.js";
import { historyOf, recipeOf, runPhases } from "./training-phases.js";

// The report's.
const EMBEDDING_WIDTH = 128;
const MLP_WIDTH = 728;

async function fit(
  kind: NetworkKind,
  host: NetworkHost,
  [train, validation]: [Examples, Examples],
  settings: ModelSettings,
  context: FitContext,
): Promise<Model> {
  const { device, signal } = context;
  const { seed, embeddingWidth = EMBEDDING_WIDTH, mlpWidth = MLP_WIDTH } = settings;
  const all = joinExamples({ ...train, texts: {} }, validation);
  const text = await kind.text?.fit(train, settings, context);
  await mkdir(context.folder, { recursive: true });
  const tokens = text
    ? await spoolTokens(text, [train, validation], join(context.folder, "tokens.bin"), context)
    : noTokens(all.labels.length);
  const recipe = recipeOf(kind.defaults(train.labels.length, settings), settings);

  const frozen = settings.frozen ?? false;
  let description!: Description;
  const { history, bestEpoch, ...hardware } = await runPhases(
    { recipe, trainCount: train.labels.length, rowCount: all.labels.length },
    context,
    async (run, options): Promise<TrainResult> => {
      const learned = run.trainCount === all.labels.length ? all : train;
      const { columns, fields: own } = fitMetadata(learned, settings);
      const fields = new Float32Array(all.labels.length * columns.length);
      fields.set(own);
      fields.set(encodeMetadata(columns, all.filings.slice(run.trainCount)), own.length);
      description = { classCount: all.classCount, embeddingWidth, mlpWidth, columns, frozen };
      const weights = text?.backbone ? { kind: "backbone" as const, folder: text.backbone } : undefined;
      await host.call("open", { spec: specOf(description, text), seed, device, weights }, { signal });
      const vectorFile = join(context.folder, "vectors.f32");
      return host.call("train", { ...run, rows: { tokens, fields }, labels: all.labels, vectorFile }, options);
    },
  );
  const model = new NetworkModel(host, description, text, context.precision ?? settings.precision);
  model.details = {
    bestEpoch,
    batchSize: recipe.batchSize,
    ...(text && { ...(!frozen && { lr: recipe.lr }), maxTokens: text.maxTokens }),
    headLr: recipe.headLr,
    ...hardware,
  };
  model.history = historyOf(history);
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
      withHost(context, (host) => fit(kind, host, [train, validation], settings, context)),
    load: (folder, settings, context) =>
      withHost(context, async (host) => {
        const description = await readDescription(folder);
        const text = await kind.text?.load(folder, settings);
        await host.call(
          "open",
          {
            spec: specOf(description, text),
            seed: settings.seed,
            device: context.device,
            weights: { kind: "saved", folder },
          },
          { signal: context.signal },
        );
        return new NetworkModel(host, description, text, context.precision ?? settings.precision);
      }),
  };
}
