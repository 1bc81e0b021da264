// From a task's cases to the three parts that a model is fitted, tuned and tested on.
import { describeCohort } from "../../corpus/cohort.js";
import type { Corpus } from "../../corpus/corpus.js";
import { PatentlabError } from "../../errors.js";
import type { Filing, MetaField } from "../../features/inputs.js";
import type { Section } from "../../patent/application.js";
import type { Monitor } from "../../progress.js";
import { DEFAULT_SEED, type Recipe } from "../train-options.js";
import type { Case, Cases } from "./cases.js";
import { askedSections, checkMeta, defaultSections, type TextChoice } from "./choose-inputs.js";
import { type GatheredTexts, gatherTexts } from "./gather-texts.js";
import { describeLeftOut, type LeftOut, leaveOut } from "./left-out.js";
import { type Dataset, type Part, selectPart } from "./parts.js";
import { defaultTestFrom, groupOfId, splitRows } from "./split.js";

/** What a model reads where the recipe does not say, and what it needs of its rows. */
export interface Demands<Label> {
  /** Sets of sections, tried in turn until the cohort has more of one than its titles. Empty for no text. */
  text: readonly (readonly Section[])[];
  /** The error for a cohort that has too little of all of them. Without one, the model does without text. */
  lacksText?: string;
  meta?(filings: readonly Filing[]): MetaField[];
  /** What keeps these cases from being learned, to follow "The cohort". */
  faultOfCohort?(cases: readonly Case<Label>[]): string | undefined;
  /** What the training part lacks, to follow "training, which needs". */
  needOfTraining?(cases: readonly Case<Label>[]): string | undefined;
}

async function readText<Label>(
  asked: readonly Section[] | undefined,
  demands: Demands<Label>,
  rowCount: number,
  gather: (sections: readonly Section[]) => Promise<GatheredTexts>,
  monitor: Monitor,
): Promise<GatheredTexts & TextChoice> {
  if (asked || demands.text.length === 0) {
    const gathered = await gather(asked ?? []);
    return { ...gathered, ...askedSections(gathered.texts, asked ?? [], rowCount, monitor) };
  }
  const tries = [...demands.text];
  for (;;) {
    const sections = tries.shift()!;
    const gathered = await gather(sections);
    const choice = defaultSections(gathered.texts, sections, rowCount);
    if (tries.length > 0 && choice.sections.every((section) => section === "title")) continue;
    if (choice.sections.length === 0 && demands.lacksText) throw new PatentlabError("input", demands.lacksText);
    return { ...gathered, ...choice };
  }
}

function checkCases<Label>(
  cases: readonly Case<Label>[],
  recipe: Recipe,
  demands: Demands<Label>,
  leftOut: LeftOut,
): void {
  const without = describeLeftOut(leftOut);
  const emptiness = without ? `has no application to learn from (left out: ${without})` : "is empty";
  const fault =
    cases.length === 0
      ? `${emptiness}. Widen it, or add applications with \`patentlab import\`.`
      : demands.faultOfCohort?.(cases);
  if (fault) throw new PatentlabError("input", `The cohort (${describeCohort(recipe.cohort ?? {})}) ${fault}`);
}

function checkParts<Label>({ train, validation, test, split }: Dataset<Label>, demands: Demands<Label>): void {
  const lacks = (part: string): never => {
    const remedy = split.kind === "time" ? "Choose another --test-from, or widen the cohort." : "Widen the cohort.";
    const sizes = `${train.cases.length} to train on, ${validation.cases.length} to validate and ${test.cases.length} to test`;
    throw new PatentlabError("input", `The split leaves too few applications for ${part} (${sizes}). ${remedy}`);
  };
  const need = demands.needOfTraining?.(train.cases);
  if (need) lacks(`training, which needs ${need}`);
  if (train.cases.length === 0) lacks("training");
  if (validation.cases.length === 0) lacks("validation");
  if (test.cases.length === 0 && split.kind !== "none") lacks("testing");
}

/** Reads the cases' text into `textFile`, which must outlive the dataset, and splits them. */
export async function loadDataset<Label>(
  corpus: Corpus,
  recipe: Recipe,
  { cases, cohort, target, leftOut, spellings }: Cases<Label>,
  demands: Demands<Label>,
  textFile: string,
  monitor: Monitor,
): Promise<Dataset<Label>> {
  checkCases(cases, recipe, demands, leftOut);
  const ids = cases.map(({ id }) => id);
  const gather = (sections: readonly Section[]): Promise<GatheredTexts> =>
    gatherTexts(corpus, cohort, ids, target ? [...sections, target] : sections, textFile, monitor);
  const { texts, groups, sections, ...choice } = await readText(recipe.text, demands, cases.length, gather, monitor);
  const rows = target ? choice.rows.filter((row) => texts[target]!.lengths[row]! > 0) : choice.rows;
  leaveOut(leftOut, "noText", cases.length - rows.length);
  const inputs = {
    filings: cases.map(({ filing }) => filing),
    texts: Object.fromEntries(sections.map((section) => [section, texts[section]])),
  };
  const usable = selectPart({ cases, groups, inputs, target: target && texts[target] }, rows);
  checkCases(usable.cases, recipe, demands, leftOut);
  if (recipe.meta) checkMeta(usable.inputs.filings, recipe.meta, monitor);
  const meta = recipe.meta ?? demands.meta?.(usable.inputs.filings) ?? [];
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
    cases.map(({ id, filing }, row) => ({
      group: kind === "papers" ? groupOfId(id) : groups[row]!,
      year: filing.year,
    })),
    split,
  );
  const placeOf = new Map(rows.map((row, place) => [row, place]));
  const partOf = (members: readonly number[]): Part<Label> =>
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
  checkParts(dataset, demands);
  return dataset;
}
