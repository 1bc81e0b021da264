// A model with its baselines. They are saved together, so that any later evaluation can show them side by side.
import { mkdir, writeFile } from "node:fs/promises";
import { join } from "node:path";
import * as z from "zod";
import type { Examples, MetaField } from "../../features/inputs.js";
import type { FitContext, ModelSettings } from "../../models/model.js";
import { findEstimator } from "../../models/registry.js";
import type { Monitor } from "../../progress.js";
import { readStored } from "../../workspace/stored.js";
import { defaultMeta } from "../dataset/choose-inputs.js";
import type { Part } from "../dataset/parts.js";
import { settingsSchema } from "../saved/manifest.js";
import type { Outcome } from "./assess.js";
import { UNCHANGED } from "./calibrator.js";
import type { Granted } from "./labels.js";
import { asDrafts, draftLacks, Scorer } from "./scorer.js";

const BASELINES = ["metadataOnly", "yearOnly"] as const;
const BASELINES_FILE = "baselines.json";
const baselinesSchema = z.object({
  version: z.literal(1),
  settings: z.partialRecord(z.enum(BASELINES), settingsSchema),
});

type BaselineName = (typeof BASELINES)[number];

/** The ensemble on metadata alone. It starts no process, so it needs no disposal. */
export type BaselineScorers = Map<BaselineName, { scorer: Scorer; settings: ModelSettings }>;

const AS_FITTED = { line: UNCHANGED, draft: null };

export async function fitBaselines(
  train: Examples,
  validation: Examples,
  { seed, pastOnly }: ModelSettings,
  context: FitContext,
): Promise<BaselineScorers> {
  const present = defaultMeta(train.filings);
  const fields: Record<BaselineName, MetaField[]> = {
    metadataOnly: present,
    yearOnly: present.filter((field) => field === "year"),
  };
  const ensemble = await findEstimator("ensemble");
  const baselines: BaselineScorers = new Map();
  for (const name of BASELINES.filter((baseline) => fields[baseline].length > 0)) {
    const settings: ModelSettings = { text: [], meta: fields[name], seed, pastOnly, balance: "none" };
    const model = await ensemble.fit({ ...train, texts: {} }, { ...validation, texts: {} }, settings, context);
    baselines.set(name, { scorer: new Scorer(model, AS_FITTED, settings.meta), settings });
  }
  return baselines;
}

export async function saveBaselines(folder: string, baselines: BaselineScorers): Promise<void> {
  for (const [name, { scorer }] of baselines) {
    await mkdir(join(folder, "baselines", name), { recursive: true });
    await scorer.model.save(join(folder, "baselines", name));
  }
  const settings = Object.fromEntries([...baselines].map(([name, baseline]) => [name, baseline.settings]));
  await writeFile(join(folder, BASELINES_FILE), JSON.stringify({ version: 1, settings }));
}

export async function loadBaselines(folder: string): Promise<BaselineScorers> {
  const saved = await readStored(join(folder, BASELINES_FILE), baselinesSchema);
  const ensemble = await findEstimator("ensemble");
  const baselines: BaselineScorers = new Map();
  for (const name of BASELINES) {
    const settings = saved.settings[name];
    if (!settings) continue;
    const model = await ensemble.load(join(folder, "baselines", name), settings, {});
    baselines.set(name, { scorer: new Scorer(model, AS_FITTED, settings.meta), settings });
  }
  return baselines;
}

/** Scores decided applications with a model and its baselines. */
export async function outcomesOf(
  { cases, inputs }: Part<Granted>,
  scorer: Scorer,
  baselines: BaselineScorers,
  monitor: Monitor,
): Promise<Outcome[]> {
  const columns = new Map<BaselineName | "asDraft", Float64Array>();
  const probabilities = await scorer.probabilities(inputs, monitor);
  if (draftLacks(scorer.meta)) columns.set("asDraft", await scorer.probabilities(asDrafts(inputs), monitor));
  for (const [name, baseline] of baselines) columns.set(name, await baseline.scorer.probabilities(inputs, monitor));
  return cases.map(({ id, label, filing }, row) => ({
    id,
    label,
    probability: probabilities[row]!,
    ...Object.fromEntries([...columns].map(([name, values]) => [name, values[row]])),
    year: filing.year,
    subclass: filing.classCode?.slice(0, 4) ?? null,
    entity: filing.entity,
  }));
}
