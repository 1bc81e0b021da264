import { mkdir, writeFile } from "node:fs/promises";
import { join } from "node:path";
import { mean } from "../../metrics/intervals.js";
import { baseLogOdds, sigmoid } from "../../metrics/log-odds.js";
import type { Estimator, FitContext, ModelSettings } from "../../models/model.js";
import { tuningSchema } from "../../models/tuning.js";
import { formatBytes, formatCount, formatDuration, note } from "../../progress.js";
import { ExaminerDirectory } from "../dataset/filing.js";
import { describeLeftOut, leaveOut } from "../dataset/left-out.js";
import { profileOf } from "../dataset/profile.js";
import type { Manifest } from "../saved/manifest.js";
import { PROFILE_FILE, WEIGHTS_FOLDER } from "../saved/open-model.js";
import { writeHeldOut, writeSeen } from "../saved/records.js";
import { DEFAULT_MODEL, type Recipe } from "../train-options.js";
import { assess } from "./assess.js";
import { fitBaselines, outcomesOf, saveBaselines } from "./baselines.js";
import { cutToBalance, type Dataset, examplesOf, type Part } from "./dataset.js";
import { fitScorer } from "./fit-scorer.js";

type Findings = Pick<
  Manifest,
  | "settings"
  | "rows"
  | "leftOut"
  | "grantRate"
  | "generated"
  | "scores"
  | "baselines"
  | "details"
  | "history"
  | "calibration"
>;

function announce(
  recipe: Recipe,
  estimator: Estimator,
  { train, validation, test, text, meta, leftOut }: Dataset,
): string {
  const bytes = [train, validation]
    .flatMap(({ inputs }) => Object.values(inputs.texts))
    .reduce((sum, { lengths }) => lengths.reduce((a, b) => a + b, sum), 0);
  const [learn, tune, check] = [train, validation, test].map(({ cases }) => formatCount(cases.length));
  const without = describeLeftOut(leftOut);
  // A network times its first steps and gives its own estimate.
  const seconds =
    recipe.with === undefined ? estimator.seconds?.(bytes, train.cases.length + validation.cases.length) : undefined;
  return [
    `Training ${recipe.model ?? DEFAULT_MODEL} on ${[...text, ...meta].join(", ")}${bytes > 0 ? ` (${formatBytes(bytes)} of text)` : ""}.`,
    `${learn} applications to train on, ${tune} to validate, ${check} to test${without ? `; left out: ${without}` : ""}.`,
    ...(seconds === undefined ? [] : [`This takes about ${formatDuration(seconds)}.`]),
  ].join(" ");
}

function examinersOf(parts: readonly Part[], spellings: Dataset["spellings"]): ExaminerDirectory {
  const directory = new ExaminerDirectory();
  const examiners = new Set(parts.flatMap(({ cases }) => cases.flatMap(({ filing }) => filing.examiner ?? [])));
  for (const examiner of examiners) directory.add(examiner, [...spellings.get(examiner)!]);
  return directory;
}

/** Fits, calibrates and tests a model, and writes its files into `folder`. */
export async function trainAcceptance(
  recipe: Recipe,
  estimator: Estimator,
  dataset: Dataset,
  folder: string,
  context: FitContext,
): Promise<Findings> {
  const { text, meta, split, validation, test } = dataset;
  const train = recipe.balance === "cut" ? cutToBalance(dataset.train, split.seed) : dataset.train;
  const leftOut = { ...dataset.leftOut };
  leaveOut(leftOut, "cut", dataset.train.cases.length - train.cases.length);
  note(context, announce(recipe, estimator, { ...dataset, train, leftOut }));

  const learned = [...dataset.train.cases, ...validation.cases];
  const labels = Int32Array.from(learned, ({ label }) => label);
  const settings: ModelSettings = {
    ...tuningSchema.parse(recipe),
    text,
    meta,
    seed: split.seed,
    balance: recipe.balance === "sample" ? "sample" : "none",
    pastOnly: split.kind === "time",
  };
  const lesson = {
    train: examplesOf(train),
    validation: examplesOf(validation),
    grantRate: recipe.calibrate === false ? null : sigmoid(baseLogOdds(labels)),
  };
  await using scorer = await fitScorer(estimator, lesson, settings, context);
  const baselines = await fitBaselines(examplesOf(dataset.train), lesson.validation, settings, context);
  const outcomes = await outcomesOf(test, scorer, baselines, context);

  await mkdir(join(folder, WEIGHTS_FOLDER), { recursive: true });
  await scorer.model.save(join(folder, WEIGHTS_FOLDER));
  await saveBaselines(folder, baselines);
  await writeHeldOut(folder, outcomes);
  await writeSeen(
    folder,
    learned.map(({ id }) => id),
    [...dataset.train.groups, ...validation.groups],
  );
  const seen = { filings: learned.map(({ filing }) => filing), texts: train.inputs.texts };
  await writeFile(
    join(folder, PROFILE_FILE),
    JSON.stringify(profileOf(seen, examinersOf([dataset.train, validation], dataset.spellings))),
  );

  const grantRate = mean(labels);
  const assessment = outcomes.length > 0 ? assess(outcomes, grantRate) : undefined;
  return {
    settings,
    rows: { train: train.cases.length, validation: validation.cases.length, test: test.cases.length },
    leftOut,
    grantRate,
    generated: [...learned, ...test.cases].some(({ generated }) => generated),
    scores: assessment?.scores ?? null,
    baselines: assessment?.baselines ?? null,
    details: { ...scorer.model.details },
    history: [...(scorer.model.history ?? [])],
    calibration: scorer.calibration,
  };
}
