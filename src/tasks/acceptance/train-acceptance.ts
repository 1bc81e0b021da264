import { mkdir, writeFile } from "node:fs/promises";
import { join } from "node:path";
import type { Examples } from "../../features/inputs.js";
import { mean } from "../../metrics/intervals.js";
import { baseLogOdds, sigmoid } from "../../metrics/log-odds.js";
import type { FitContext } from "../../models/model.js";
import { findEstimator } from "../../models/registry.js";
import { note } from "../../progress.js";
import { leaveOut } from "../dataset/left-out.js";
import {
  cutToBalance,
  type Dataset,
  describeTraining,
  examplesOf,
  type Part,
  selectPart,
  settingsOf,
} from "../dataset/parts.js";
import { WEIGHTS_FOLDER } from "../saved/backbone.js";
import type { Fit } from "../task.js";
import type { Recipe } from "../train-options.js";
import type { AcceptanceTypes } from "./acceptance.js";
import { assess } from "./assess.js";
import { fitBaselines, outcomesOf, saveBaselines } from "./baselines.js";
import { fitScorer } from "./fit-scorer.js";
import type { Granted } from "./labels.js";
import { CALIBRATION_FILE } from "./scorer.js";

function binary(part: Part<Granted>): Examples {
  return examplesOf(part, 2, (label) => label);
}

/** Fits, calibrates and tests a model, and writes its files into `folder`. */
export async function trainAcceptance(
  model: string,
  recipe: Recipe,
  dataset: Dataset<Granted>,
  folder: string,
  context: FitContext,
): Promise<Fit<AcceptanceTypes>> {
  const { split, validation, test } = dataset;
  const estimator = await findEstimator(model);
  const train = recipe.balance === "cut" ? cutToBalance(dataset.train, split.seed) : dataset.train;
  const leftOut = { ...dataset.leftOut };
  leaveOut(leftOut, "cut", dataset.train.cases.length - train.cases.length);
  note(context, describeTraining(model, { ...dataset, train, leftOut }, recipe.with ? undefined : estimator.seconds));

  const labels = Int32Array.from([...dataset.train.cases, ...validation.cases], ({ label }) => label);
  const settings = settingsOf(recipe, dataset);
  const lesson = {
    train: binary(train),
    validation: binary(validation),
    grantRate: recipe.calibrate === false ? null : sigmoid(baseLogOdds(labels)),
  };
  await using scorer = await fitScorer(estimator, lesson, settings, context);
  // The baselines learn from validation rows too, so they get none that are also tested.
  const untested = split.kind === "papers" ? binary(selectPart(validation, [])) : lesson.validation;
  const baselines = await fitBaselines(binary(dataset.train), untested, settings, context);
  const outcomes = await outcomesOf(test, scorer, baselines, context);

  await mkdir(join(folder, WEIGHTS_FOLDER));
  await scorer.model.save(join(folder, WEIGHTS_FOLDER));
  await writeFile(join(folder, CALIBRATION_FILE), JSON.stringify({ version: 1, ...scorer.calibration }));
  await saveBaselines(folder, baselines);

  const grantRate = mean(labels);
  const assessment = outcomes.length > 0 ? assess(outcomes, grantRate) : undefined;
  return {
    settings,
    rows: { train: train.cases.length, validation: validation.cases.length, test: test.cases.length },
    leftOut,
    details: { ...scorer.model.details },
    history: [...(scorer.model.history ?? [])],
    outcomes,
    findings: { grantRate, scores: assessment?.scores ?? null, baselines: assessment?.baselines ?? null },
  };
}
