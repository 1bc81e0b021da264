// From a recipe to the three parts that a model is fitted, tuned and tested on.
import { createHash } from "node:crypto";
import { describeCohort } from "../../corpus/cohort.js";
import type { Corpus } from "../../corpus/corpus.js";
import { PatentlabError } from "../../errors.js";
import { type Examples, type Filing, type Inputs, type MetaField, selectInputs } from "../../features/inputs.js";
import type { Estimator } from "../../models/model.js";
import type { Section } from "../../patent/application.js";
import { type Monitor, plural, warn } from "../../progress.js";
import { hashToUnit } from "../../random.js";
import {
  askedSections,
  checkMeta,
  defaultMeta,
  defaultSections,
  type TextChoice,
  USUAL_SECTIONS,
} from "../dataset/choose-inputs.js";
import { type GatheredTexts, gatherTexts } from "../dataset/gather-texts.js";
import { describeLeftOut, type LeftOut, leaveOut } from "../dataset/left-out.js";
import { defaultTestFrom, type Split, splitRows } from "../dataset/split.js";
import { DEFAULT_MODEL, DEFAULT_SEED, type Recipe } from "../train-options.js";
import { type Case, type Cases, MATURE_SHARE, pendingShares, selectCases } from "./cases.js";

/** Cases with their text, by row. */
export interface Part {
  cases: Case[];
  groups: Float64Array;
  inputs: Inputs;
}

export interface Dataset {
  train: Part;
  validation: Part;
  test: Part;
  text: Section[];
  meta: MetaField[];
  split: Split;
  spellings: Cases["spellings"];
  leftOut: LeftOut;
}

export function selectPart({ cases, groups, inputs }: Part, rows: readonly number[]): Part {
  return {
    cases: rows.map((row) => cases[row]!),
    groups: Float64Array.from(rows, (row) => groups[row]!),
    inputs: selectInputs(inputs, rows),
  };
}

export function examplesOf({ cases, groups, inputs }: Part): Examples {
  return {
    ...inputs,
    labels: Int32Array.from(cases, ({ label }) => label),
    classCount: 2,
    decidedOn: cases.map(({ decidedOn }) => decidedOn),
    groups: Uint32Array.from(groups),
  };
}

/** Changes when the rows that a model learns from do. */
export function hashOf({ train, validation }: Dataset): string {
  const hash = createHash("sha256");
  for (const { cases, groups, inputs } of [train, validation]) {
    for (const row of cases) hash.update(JSON.stringify(row));
    hash.update(groups);
    for (const { lengths } of Object.values(inputs.texts)) hash.update(lengths);
  }
  return hash.digest("hex");
}

/** Drops random rows of the larger class until both are the same size. */
export function cutToBalance(part: Part, seed: number): Part {
  const draws = part.cases.map(({ id }) => hashToUnit(seed, `cut ${id}`));
  const byClass = [0, 1].map((label) =>
    [...draws.keys()].filter((row) => part.cases[row]!.label === label).sort((a, b) => draws[a]! - draws[b]!),
  );
  const size = Math.min(...byClass.map(({ length }) => length));
  return selectPart(
    part,
    byClass.flatMap((rows) => rows.slice(0, size)).sort((a, b) => a - b),
  );
}

/** Grants close sooner than abandonments, so the decided cases of a year with many pending are not a fair sample. */
async function dealWithCensoring(corpus: Corpus, recipe: Recipe, selected: Cases, monitor: Monitor): Promise<Case[]> {
  const shares = await pendingShares(corpus, recipe.cohort ?? {});
  const isImmature = ({ filing }: Case): boolean =>
    (shares.get(filing.year ?? 0) ?? 0) > (recipe.mature ?? MATURE_SHARE);
  const immature = selected.cases.filter(isImmature);
  if (recipe.mature !== undefined) {
    leaveOut(selected.leftOut, "immature", immature.length);
    return selected.cases.filter((row) => !isImmature(row));
  }
  if (immature.length > 0) {
    const years = [...new Set(immature.map(({ filing }) => filing.year))].sort().join(", ");
    warn(
      monitor,
      `Over ${100 * MATURE_SHARE}% of the filings of ${years} are still pending, so their decided cases overstate the grant rate. --mature leaves those years out.`,
    );
  }
  return selected.cases;
}

async function readText(
  recipe: Recipe,
  estimator: Estimator,
  rowCount: number,
  gather: (sections: readonly Section[]) => Promise<GatheredTexts>,
  monitor: Monitor,
): Promise<GatheredTexts & TextChoice> {
  const asked = recipe.text ?? (estimator.text === "none" ? [] : undefined);
  if (asked) {
    const gathered = await gather(asked);
    return { ...gathered, ...askedSections(gathered.texts, asked, rowCount, monitor) };
  }
  const isDefault = (recipe.model ?? DEFAULT_MODEL) === DEFAULT_MODEL;
  const tries: (readonly Section[])[] = [
    ...(isDefault ? [] : [["abstract"] as const]),
    USUAL_SECTIONS,
    ["title", "description"],
  ];
  for (;;) {
    const gathered = await gather(tries.shift()!);
    const choice = defaultSections(gathered.texts, rowCount);
    if (tries.length > 0 && choice.sections.every((section) => section === "title")) continue;
    if (choice.sections.length === 0 && (!isDefault || recipe.with)) {
      throw new PatentlabError(
        "input",
        `The cohort has too little text for ${recipe.with ?? recipe.model}. Import some, or use --model ${DEFAULT_MODEL}, which can do with metadata.`,
      );
    }
    return { ...gathered, ...choice };
  }
}

function chooseMeta(recipe: Recipe, estimator: Estimator, filings: readonly Filing[], monitor: Monitor): MetaField[] {
  if (recipe.meta) {
    checkMeta(filings, recipe.meta, monitor);
    return recipe.meta;
  }
  const present = defaultMeta(filings);
  if ((recipe.model ?? DEFAULT_MODEL) === DEFAULT_MODEL) return present;
  if (estimator.text !== "none") return [];
  return present.includes("examiner") ? [...present, "examiner-rate"] : present;
}

function checkCases(cases: readonly Case[], recipe: Recipe, leftOut: LeftOut): void {
  const cohort = describeCohort(recipe.cohort ?? {});
  const without = describeLeftOut(leftOut);
  if (cases.length === 0) {
    const cause = without ? `has no application to learn from (left out: ${without})` : "is empty";
    throw new PatentlabError(
      "input",
      `The cohort (${cohort}) ${cause}. Widen it, or add decided applications with \`patentlab import\`.`,
    );
  }
  if (cases.every(({ label }) => label === cases[0]!.label)) {
    const outcome = cases[0]!.label ? "accepted" : "rejected";
    throw new PatentlabError(
      "input",
      `The cohort (${cohort}) has one class only: ${plural(cases.length, `${outcome} application`)}. Widen it to take in both outcomes.`,
    );
  }
}

function checkParts({ train, validation, test, split }: Dataset): void {
  const lacks = (part: string): never => {
    const remedy = split.kind === "time" ? "Choose another --test-from, or widen the cohort." : "Widen the cohort.";
    const sizes = `${train.cases.length} to train on, ${validation.cases.length} to validate and ${test.cases.length} to test`;
    throw new PatentlabError("input", `The split leaves too few applications for ${part} (${sizes}). ${remedy}`);
  };
  if ([0, 1].some((label) => train.cases.filter((row) => row.label === label).length < 2))
    lacks("training, which needs two of each outcome");
  if (validation.cases.length === 0) lacks("validation");
  if (test.cases.length === 0 && split.kind !== "none") lacks("testing");
}

/** `textFile` holds the text, and must outlive the dataset. */
export async function loadDataset(
  corpus: Corpus,
  recipe: Recipe,
  estimator: Estimator,
  textFile: string,
  monitor: Monitor,
): Promise<Dataset> {
  const selected = await selectCases(corpus, recipe.cohort ?? {}, recipe.continuations ?? false, monitor);
  const { leftOut, spellings } = selected;
  const cases = await dealWithCensoring(corpus, recipe, selected, monitor);
  checkCases(cases, recipe, leftOut);

  const ids = cases.map(({ id }) => id);
  const gather = (sections: readonly Section[]): Promise<GatheredTexts> =>
    gatherTexts(corpus, selected.cohort, ids, sections, textFile, monitor);
  const { texts, groups, sections, rows } = await readText(recipe, estimator, cases.length, gather, monitor);
  leaveOut(leftOut, "noText", cases.length - rows.length);
  const inputs = {
    filings: cases.map(({ filing }) => filing),
    texts: Object.fromEntries(sections.map((section) => [section, texts[section]])),
  };
  const usable = selectPart({ cases, groups, inputs }, rows);
  checkCases(usable.cases, recipe, leftOut);
  const meta = chooseMeta(recipe, estimator, usable.inputs.filings, monitor);
  if (sections.length === 0 && meta.length === 0) {
    throw new PatentlabError(
      "input",
      "The cohort has neither text nor metadata to learn from. `patentlab audit` shows how full each field is.",
    );
  }

  // The parts are drawn before rows are dropped for lacking text, so that they are the same whatever a model reads.
  const kind = recipe.split ?? (recipe.testFrom === undefined ? "random" : "time");
  const testFrom =
    kind === "time" ? (recipe.testFrom ?? defaultTestFrom(inputs.filings.map(({ year }) => year))) : null;
  const split = { kind, seed: recipe.seed ?? DEFAULT_SEED, testFrom };
  const parts = splitRows(
    cases.map(({ filing }, row) => ({ group: groups[row]!, year: filing.year })),
    split,
  );
  const placeOf = new Map(rows.map((row, place) => [row, place]));
  const partOf = (members: readonly number[]): Part =>
    selectPart(
      usable,
      members.flatMap((row) => placeOf.get(row) ?? []),
    );
  leaveOut(leftOut, "undated", parts.undated.filter((row) => placeOf.has(row)).length);
  leaveOut(leftOut, "repeat", parts.repeats.filter((row) => placeOf.has(row)).length);
  const dataset = {
    train: partOf(parts.train),
    validation: partOf(parts.validation),
    test: partOf(parts.test),
    text: sections,
    meta,
    split,
    spellings,
    leftOut,
  };
  checkParts(dataset);
  return dataset;
}
