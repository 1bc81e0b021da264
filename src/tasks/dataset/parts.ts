import { createHash } from "node:crypto";
import { groupRows } from "../../features/group-rows.js";
import { type Examples, type Inputs, type MetaField, selectInputs } from "../../features/inputs.js";
import { selectTexts, type Texts } from "../../features/texts.js";
import { formatBytes, formatCount, formatDuration } from "../../format.js";
import type { ModelSettings } from "../../models/model.js";
import { tuningSchema } from "../../models/tuning.js";
import type { Section } from "../../patent/application.js";
import { hashToUnit } from "../../random.js";
import type { Recipe } from "../train-options.js";
import type { Case, Cases } from "./cases.js";
import { describeLeftOut, type LeftOut } from "./left-out.js";
import type { Split } from "./split.js";

/** Cases with their text, by row. */
export interface Part<Label> {
  cases: Case<Label>[];
  groups: Float64Array;
  inputs: Inputs;
  /** The section to be predicted, for a task that has one. */
  target?: Texts;
}

export interface Dataset<Label> {
  train: Part<Label>;
  validation: Part<Label>;
  test: Part<Label>;
  text: Section[];
  meta: MetaField[];
  split: Split;
  spellings: Cases<Label>["spellings"];
  leftOut: LeftOut;
}

export function selectPart<Label>(
  { cases, groups, inputs, target }: Part<Label>,
  rows: readonly number[],
): Part<Label> {
  return {
    cases: rows.map((row) => cases[row]!),
    groups: Float64Array.from(rows, (row) => groups[row]!),
    inputs: selectInputs(inputs, rows),
    target: target && selectTexts(target, rows),
  };
}

/** A part as a classifier sees it. */
export function examplesOf<Label>(
  { cases, groups, inputs }: Part<Label>,
  classCount: number,
  classOf: (label: Label) => number,
): Examples {
  return {
    ...inputs,
    labels: Int32Array.from(cases, ({ label }) => classOf(label)),
    classCount,
    decidedOn: cases.map(({ decidedOn }) => decidedOn ?? null),
    groups: Uint32Array.from(groups),
  };
}

export function settingsOf(recipe: Recipe, { text, meta, split }: Dataset<unknown>): ModelSettings {
  return {
    ...tuningSchema.parse(recipe),
    text,
    meta,
    seed: split.seed,
    balance: recipe.balance === "sample" ? "sample" : "none",
    pastOnly: split.kind === "time",
  };
}

/** Drops random rows of the larger classes until all are the same size. */
export function cutToBalance<Label extends string | number>(part: Part<Label>, seed: number): Part<Label> {
  const draws = part.cases.map(({ id }) => hashToUnit(seed, `cut ${id}`));
  const byClass = [...groupRows(part.cases, ({ label }) => label).values()];
  const size = byClass.reduce((least, { length }) => Math.min(least, length), part.cases.length);
  const kept = byClass.flatMap((rows) => rows.sort((a, b) => draws[a]! - draws[b]!).slice(0, size));
  return selectPart(
    part,
    kept.sort((a, b) => a - b),
  );
}

/** Changes when the rows that a model learns from do. */
export function hashOf({ train, validation }: Dataset<unknown>): string {
  const hash = createHash("sha256");
  for (const { cases, groups, inputs } of [train, validation]) {
    for (const row of cases) hash.update(JSON.stringify(row));
    hash.update(groups);
    for (const { lengths } of Object.values(inputs.texts)) hash.update(lengths);
  }
  return hash.digest("hex");
}

/** What is about to be learned, in words. A network has no `secondsFor`: it times its first steps instead. */
export function describeTraining(
  model: string,
  { train, validation, test, text, meta, leftOut }: Dataset<unknown>,
  secondsFor?: (textBytes: number, rows: number) => number,
  rows = { train: train.cases.length, validation: validation.cases.length, test: test.cases.length },
): string {
  const bytes = [train, validation]
    .flatMap(({ inputs }) => Object.values(inputs.texts))
    .reduce((sum, { lengths }) => lengths.reduce((a, b) => a + b, sum), 0);
  const [learn, tune, check] = [rows.train, rows.validation, rows.test].map(formatCount);
  const without = describeLeftOut(leftOut);
  const seconds = secondsFor?.(bytes, train.cases.length + validation.cases.length);
  return [
    `Training ${model} on ${[...text, ...meta].join(", ")}${bytes > 0 ? ` (${formatBytes(bytes)} of text)` : ""}.`,
    `${learn} applications to train on, ${tune} to validate, ${check} to test${without ? `; left out: ${without}` : ""}.`,
    ...(seconds === undefined ? [] : [`This takes about ${formatDuration(seconds)}.`]),
  ].join(" ");
}
