// The default model. For two classes: sparse text models for each section, claim measures, similarity to earlier
// filings and metadata under one stack. For more, see ../ranker.
//
// Every member is cross-fitted, so each row in turn is validation data for the others. The training and validation rows
// are therefore pooled, and the stack, which sees only held-out scores, comes out calibrated.
import { existsSync } from "node:fs";
import { join } from "node:path";
import { assignFolds } from "../../features/folds.js";
import { type Examples, joinExamples, META_FIELDS } from "../../features/inputs.js";
import { logOddsOf } from "../../metrics/log-odds.js";
import { warn } from "../../progress.js";
import { readStored } from "../../workspace/stored.js";
import { fitEncoderMember, loadEncoderMember } from "../encoder-member.js";
import type { Estimator, FitContext, Model, ModelSettings, RunContext } from "../model.js";
import { fitRanker, loadRanker, RANKER_FILE } from "../ranker/ranker.js";
import { findEstimator } from "../registry.js";
import { fitStack, Stack } from "../stack/stack.js";
import { fitBlend } from "./blend.js";
import { ClaimsMember, fitClaimsMember } from "./claims-member.js";
import { ENSEMBLE_FILE, EnsembleModel, type EnsembleParts, ensembleSchema } from "./ensemble-model.js";
import type { FittedMember } from "./member.js";
import { fitMetadataMember, MetadataMember } from "./metadata-member.js";
import { fitSimilarityMember, SimilarityMember } from "./similarity-member.js";
import { fitTextMembers, TextMember } from "./text-member.js";

const FOLDS = 5;
/** The stack has under a hundred weights; more rows than this would cost time and change nothing. */
const MAX_STACK_ROWS = 200_000;

function sparseSettings({ text, meta, seed, balance, pastOnly }: ModelSettings): ModelSettings {
  return { text, meta, seed, balance, pastOnly };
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
  // The encoder goes first, so that a missing runtime shows at once and a resumed run repeats little.
  const encoder = await fitEncoderMember(train, validation, settings, context);
  try {
    return await (train.classCount === 2 ? fitStacked : fitRanker)(train, validation, encoder, settings, context);
  } catch (error) {
    await encoder?.[Symbol.asyncDispose]();
    throw error;
  }
}

async function fitStacked(
  train: Examples,
  validation: Examples,
  encoder: Model | undefined,
  settings: ModelSettings,
  context: FitContext,
): Promise<Model> {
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
  const similarity = await fitSimilarityMember(examples, settings.text, context);
  const fitted = [...texts, claims, similarity, metadata].flatMap((member) => member ?? []);
  const stack = stackOver(fitted, examples.labels);

  let neural: EnsembleParts["neural"];
  if (encoder) {
    const columns = fitted.flatMap(({ heldOut }) => heldOut.map((values) => values.subarray(train.labels.length)));
    const scores = logOddsOf(await encoder.predict(validation, context));
    const blend = fitBlend(stack.predict(columns, scores.length), scores, validation.labels);
    neural = { model: encoder, blend };
  }
  return new EnsembleModel({
    texts: texts.map(({ member }) => member),
    claims: claims?.member,
    similarity: similarity?.member,
    metadata: metadata.member,
    stack,
    neural,
  });
}

async function load(folder: string, settings: ModelSettings, context: RunContext): Promise<Model> {
  if (existsSync(join(folder, RANKER_FILE))) return loadRanker(folder, settings, context);
  const saved = await readStored(join(folder, ENSEMBLE_FILE), ensembleSchema);
  const texts: TextMember[] = [];
  for (const { section, name } of saved.texts) {
    const own = { ...sparseSettings(settings), text: [section], meta: [] };
    const model = await (await findEstimator(name)).load(join(folder, `${section}-${name}`), own, context);
    texts.push(new TextMember(section, name, model));
  }
  const similarity = saved.similarity ? await SimilarityMember.load(folder, saved.similarity) : undefined;
  const encoder = await loadEncoderMember(folder, settings, context);
  return new EnsembleModel({
    texts,
    claims: saved.claims ? new ClaimsMember(saved.claims) : undefined,
    similarity,
    metadata: new MetadataMember(settings.meta, saved.metadata),
    stack: new Stack(saved.stack),
    neural: encoder && saved.blend ? { model: encoder, blend: saved.blend } : undefined,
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
