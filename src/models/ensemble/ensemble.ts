// The default model: sparse text models for each section, claim measures and metadata under one stack.
//
// Every member is cross-fitted, so each row in turn is validation data for the others. The training and validation rows
// are therefore pooled, and the stack, which sees only held-out scores, comes out calibrated.
import { mkdir } from "node:fs/promises";
import { join } from "node:path";
import { PatentlabError } from "../../errors.js";
import { assignFolds } from "../../features/folds.js";
import { type Examples, joinExamples, META_FIELDS } from "../../features/inputs.js";
import { logOddsOf } from "../../metrics/log-odds.js";
import { warn } from "../../progress.js";
import { readStored } from "../../workspace/stored.js";
import type { Estimator, FitContext, Model, ModelSettings, RunContext } from "../model.js";
import { findEstimator } from "../registry.js";
import { fitStack, Stack } from "../stack/stack.js";
import { fitBlend } from "./blend.js";
import { ClaimsMember, fitClaimsMember } from "./claims-member.js";
import { ENSEMBLE_FILE, EnsembleModel, type EnsembleParts, ensembleSchema, NEURAL_FOLDER } from "./ensemble-model.js";
import type { FittedMember } from "./member.js";
import { fitMetadataMember, MetadataMember } from "./metadata-member.js";
import { fitTextMembers, TextMember } from "./text-member.js";

const FOLDS = 5;
/** The stack has under a hundred weights; more rows than this would cost time and change nothing. */
const MAX_STACK_ROWS = 200_000;

/** The encoder reads text alone: the stack already has the metadata. */
function neuralSettings(settings: ModelSettings): ModelSettings {
  return { ...settings, meta: [], with: undefined };
}

function sparseSettings({ text, meta, seed, balance, pastOnly }: ModelSettings): ModelSettings {
  return { text, meta, seed, balance, pastOnly };
}

async function subfolder(context: FitContext, name: string): Promise<FitContext> {
  const folder = join(context.folder, name);
  await mkdir(folder, { recursive: true });
  return { ...context, folder, refit: false };
}

function stackOver(fitted: readonly FittedMember[], labels: Int32Array): Stack {
  const stride = Math.ceil(labels.length / MAX_STACK_ROWS);
  const sampled = (_: number, row: number): boolean => row % stride === 0;
  const columns = fitted.flatMap(({ member, heldOut }) =>
    member.columns.map((column, j) => ({ ...column, values: heldOut[j]!.filter(sampled) })),
  );
  return new Stack(fitStack(columns, labels.filter(sampled)));
}

async function fit(
  train: Examples,
  validation: Examples,
  settings: ModelSettings,
  context: FitContext,
): Promise<Model> {
  if (train.classCount !== 2)
    throw new PatentlabError("usage", "The ensemble takes two classes only. Use --model tfidf.");
  // The encoder goes first, so that a missing runtime shows at once and a resumed run repeats little.
  await using cleanup = new Cleanup();
  const encoder = settings.with === undefined ? undefined : await findEstimator(settings.with);
  cleanup.model = await encoder?.fit(
    train,
    validation,
    neuralSettings(settings),
    await subfolder(context, NEURAL_FOLDER),
  );

  const examples = joinExamples(train, validation);
  const folds = assignFolds(examples.groups, FOLDS, settings.seed);
  const texts: FittedMember<TextMember>[] = [];
  for (const section of settings.text) {
    const members = await fitTextMembers(examples, section, folds, { ...sparseSettings(settings), meta: [] }, context);
    if (members.length === 0)
      warn(context, `Too few applications have the ${section} section to learn from its words.`);
    texts.push(...members);
  }
  const claims = settings.text.includes("claims") ? await fitClaimsMember(examples, context) : undefined;
  const metadata = await fitMetadataMember(examples, settings, context);
  const fitted = [...texts, ...(claims ? [claims] : []), metadata];
  const stack = stackOver(fitted, examples.labels);

  let neural: EnsembleParts["neural"];
  if (cleanup.model) {
    const columns = fitted.flatMap(({ heldOut }) => heldOut.map((values) => values.subarray(train.labels.length)));
    const scores = logOddsOf(await cleanup.model.predict(validation, context));
    const blend = fitBlend(stack.predict(columns, scores.length), scores, validation.labels);
    neural = { model: cleanup.model, blend };
    cleanup.model = undefined;
  }
  return new EnsembleModel({
    texts: texts.map(({ member }) => member),
    claims: claims?.member,
    metadata: metadata.member,
    stack,
    neural,
  });
}

/** Ends the encoder's process if the fit fails before the ensemble takes it over. */
class Cleanup implements AsyncDisposable {
  model: Model | undefined;

  async [Symbol.asyncDispose](): Promise<void> {
    await this.model?.[Symbol.asyncDispose]();
  }
}

async function load(folder: string, settings: ModelSettings, context: RunContext): Promise<Model> {
  const saved = await readStored(join(folder, ENSEMBLE_FILE), ensembleSchema);
  const texts: TextMember[] = [];
  for (const { section, name } of saved.texts) {
    const own = { ...sparseSettings(settings), text: [section], meta: [] };
    const model = await (await findEstimator(name)).load(join(folder, `${section}-${name}`), own, context);
    texts.push(new TextMember(section, name, model));
  }
  let neural: EnsembleParts["neural"];
  if (saved.blend && settings.with !== undefined) {
    const encoder = await findEstimator(settings.with);
    neural = {
      model: await encoder.load(join(folder, NEURAL_FOLDER), neuralSettings(settings), context),
      blend: saved.blend,
    };
  }
  return new EnsembleModel({
    texts,
    claims: saved.claims ? new ClaimsMember(saved.claims) : undefined,
    metadata: new MetadataMember(settings.meta, saved.metadata),
    stack: new Stack(saved.stack),
    neural,
  });
}

export const ensemble: Estimator = {
  summary: "A stack of sparse text models, claim measures and metadata",
  needsRuntime: false,
  calibrated: true,
  seconds: (textBytes, rows) => 1 + textBytes / 4e6 + rows / 1e4,
  text: "optional",
  meta: META_FIELDS,
  tuning: ["with"],
  fit,
  load,
};
