import { mkdir, writeFile } from "node:fs/promises";
import { join } from "node:path";
import type { LabelFacts } from "../../corpus/label-facts.js";
import { PatentlabError } from "../../errors.js";
import { groupRows } from "../../features/group-rows.js";
import { type Examples, selectExamples, selectInputs } from "../../features/inputs.js";
import { formatCount, plural } from "../../format.js";
import type { FitContext, Model } from "../../models/model.js";
import { findEstimator } from "../../models/registry.js";
import { note } from "../../progress.js";
import { evenSample } from "../../search/term-space.js";
import { ExaminerDirectory } from "../dataset/filing.js";
import { type Dataset, describeTraining, examplesOf, type Part, selectPart, settingsOf } from "../dataset/parts.js";
import { WEIGHTS_FOLDER } from "../saved/backbone.js";
import type { Fit } from "../task.js";
import type { Recipe } from "../train-options.js";
import { assess } from "./assess.js";
import { AS_GIVEN, fitScale, type LabelScale } from "./label-scale.js";
import { LABELS_FILE, type Labels, rankingPredictor } from "./predictor.js";
import type { RankingTypes } from "./ranking-task.js";

/** Training keeps a number on disk for each row and label. */
const MAX_CELLS = 4e9;
const MAX_CALIBRATION_CELLS = 4e6;

/** The labels of the rows that are learned from, commonest first. */
function labelsOf({ train, validation }: Dataset<string[]>, multiLabel: boolean): { label: string; rows: number }[] {
  const all = [...train.cases, ...validation.cases].flatMap(({ label }) => (multiLabel ? label : label[0]!));
  const labels = [...groupRows(all, (label) => label)]
    .map(([label, { length }]) => ({ label, rows: length }))
    .sort((a, b) => b.rows - a.rows || (a.label < b.label ? -1 : 1));
  if (labels.length < 2)
    throw new PatentlabError(
      "input",
      `Every application to learn from has the label ${labels[0]!.label}. Widen the cohort.`,
    );
  if (labels.length * all.length <= MAX_CELLS) return labels;
  throw new PatentlabError(
    "input",
    `${formatCount(all.length)} applications times ${formatCount(labels.length)} labels is over the limit of ${formatCount(MAX_CELLS)}. Narrow the cohort with --class or --filed.`,
  );
}

/** For a multi-label model a row comes once for each of its labels, so that any classifier learns each label's share. */
function toExamples(part: Part<string[]>, classes: ReadonlyMap<string, number>, multiLabel: boolean): Examples {
  const own = part.cases.map(({ label }) => label.flatMap((code) => classes.get(code) ?? []));
  if (!multiLabel)
    return {
      ...examplesOf(part, classes.size, (label) => classes.get(label[0]!)!),
      related: own.map((all) => all.slice(1)),
    };
  const repeated = selectPart(
    part,
    own.flatMap((all, row) => all.map(() => row)),
  );
  return { ...examplesOf(repeated, classes.size, () => 0), labels: Int32Array.from(own.flat()) };
}

export async function trainRanking(
  name: string,
  recipe: Recipe,
  dataset: Dataset<string[]>,
  facts: ReadonlyMap<string, LabelFacts>,
  folder: string,
  context: FitContext,
): Promise<Fit<RankingTypes>> {
  const { multiLabel = false, calibrate = true } = recipe;
  const estimator = await findEstimator(name);
  const labels = labelsOf(dataset, multiLabel);
  const classes = new Map(labels.map(({ label }, k) => [label, k]));
  const single = labels.filter(({ rows }) => rows === 1).length;
  const seconds: typeof estimator.seconds = (bytes, rows) =>
    estimator.seconds!(bytes, rows) * (1 + labels.length / 100);
  note(context, describeTraining(name, dataset, recipe.with || !estimator.seconds ? undefined : seconds));
  note(
    context,
    `There are ${plural(labels.length, "label")}${single > 0 ? `, ${formatCount(single)} of them with one example` : ""}.`,
  );

  const settings = settingsOf(recipe, dataset);
  const [train, validation] = [dataset.train, dataset.validation].map((part) => toExamples(part, classes, multiLabel));
  const fit = (refit: boolean): Promise<Model> => estimator.fit(train!, validation!, settings, { ...context, refit });

  /** On the validation rows whose main label has a training row. */
  async function scaleOf(model: Model): Promise<LabelScale> {
    const { cases, inputs } = dataset.validation;
    const learned = new Set(train!.labels);
    const known = [...cases.keys()].filter((row) => learned.has(classes.get(cases[row]!.label[0]!)!));
    const rows = evenSample(known.length, Math.ceil(MAX_CALIBRATION_CELLS / labels.length)).map(
      (place) => known[place]!,
    );
    if (rows.length === 0)
      return multiLabel ? { ...AS_GIVEN, membership: { slope: 1, intercept: 0, threshold: 0.5 } } : AS_GIVEN;
    const truth = rows.map((row) => cases[row]!.label.flatMap((code) => classes.get(code) ?? []));
    return fitScale(await model.predict(selectInputs(inputs, rows), context), truth, multiLabel);
  }

  // The scale must come from rows that the model has not learned. The ensemble learns from its validation rows, so
  // where it needs a scale, a first one is fitted on the training rows alone.
  let scale = AS_GIVEN;
  const needsScale = multiLabel || (calibrate && !estimator.calibrated);
  const fitsTwice = needsScale && (context.refit || estimator.calibrated === true);
  if (fitsTwice) {
    const inner = { ...context, folder: join(context.folder, "scale"), refit: false };
    await mkdir(inner.folder, { recursive: true });
    const [first, second] = estimator.calibrated ? holdOut(train!) : [train!, validation!];
    await using trial = await estimator.fit(first, second, settings, inner);
    scale = await scaleOf(trial);
  }
  await using model = await fit(context.refit);
  if (needsScale && !fitsTwice) scale = await scaleOf(model);

  const saved: Labels = { version: 1, labels: labels.map(({ label }) => ({ label, ...facts.get(label) })), scale };
  const outcomes = await rankingPredictor(model, saved, settings, new ExaminerDirectory()).outcomesOf(
    dataset.test,
    context,
  );
  await mkdir(join(folder, WEIGHTS_FOLDER));
  await model.save(join(folder, WEIGHTS_FOLDER));
  await writeFile(join(folder, LABELS_FILE), JSON.stringify(saved));

  const commonest = labels.slice(0, 5).map(({ label }) => label);
  const { scores = null, baselines = null } = outcomes.length > 0 ? assess(outcomes, commonest) : {};
  const findings = { labelCount: labels.length, commonest, scores, baselines };
  return { settings, details: { ...model.details }, history: [...(model.history ?? [])], outcomes, findings };
}

/** About six sevenths of the rows, and the rest. */
function holdOut(examples: Examples): [Examples, Examples] {
  const rowsWhere = (isHeld: boolean): number[] =>
    [...examples.groups.keys()].filter((row) => (examples.groups[row]! % 7 === 0) === isHeld);
  return [selectExamples(examples, rowsWhere(false)), selectExamples(examples, rowsWhere(true))];
}
