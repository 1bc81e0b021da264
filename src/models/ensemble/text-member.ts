import { groupRows } from "../../features/group-rows.js";
import type { Examples, Inputs } from "../../features/inputs.js";
import { selectExamples } from "../../features/inputs.js";
import { mean } from "../../metrics/intervals.js";
import { logOddsOf } from "../../metrics/log-odds.js";
import type { Section } from "../../patent/application.js";
import type { Monitor } from "../../progress.js";
import type { FitContext, Model, ModelSettings } from "../model.js";
import { fitSectionModels } from "../sparse/cross-fit.js";
import type { FittedMember, Member, Term } from "./member.js";

/** One sparse model's log odds on one section. */
export class TextMember implements Member {
  readonly columns = [{ block: "text", nonNegative: true }];
  readonly section: Section;
  /** The model's name in the registry. */
  readonly name: string;
  readonly model: Model;

  constructor(section: Section, name: string, model: Model) {
    this.section = section;
    this.name = name;
    this.model = model;
  }

  async values(inputs: Inputs, monitor: Monitor): Promise<Float64Array[]> {
    const { lengths } = inputs.texts[this.section]!;
    const scores = logOddsOf(await this.model.predict(inputs, monitor));
    return [scores.map((score, row) => (lengths[row] ? score : Number.NaN))];
  }

  async explain(input: Inputs, [term]: readonly (Term | undefined)[]): ReturnType<Member["explain"]> {
    if (!term?.slope) return { constant: 0, contributions: [] };
    const { baseline, contributions } = await this.model.explain(input, { label: 1 });
    return {
      constant: term.slope * (baseline - term.mean),
      contributions: contributions.map((part) => ({
        ...part,
        section: this.section,
        effect: term.slope * part.effect,
      })),
    };
  }
}

const MIN_ROWS_OF_A_CLASS = 10;

/**
 * Learns from only the rows that have the section. Which sections a record has depends on its source, and sources
 * differ in their outcomes, so an empty section must not count as evidence. Returns nothing where too few rows have it.
 */
export async function fitTextMembers(
  examples: Examples,
  section: Section,
  folds: Uint8Array,
  settings: ModelSettings,
  context: FitContext,
): Promise<FittedMember<TextMember>[]> {
  const { lengths } = examples.texts[section]!;
  const rows = [...lengths.keys()].filter((row) => lengths[row]! > 0);
  const accepted = rows.filter((row) => examples.labels[row] === 1).length;
  if (Math.min(accepted, rows.length - accepted) < MIN_ROWS_OF_A_CLASS) return [];

  const [train, none] = [selectExamples(examples, rows), selectExamples(examples, [])];
  const ownFolds = Uint8Array.from(rows, (row) => folds[row]!);
  const fitted = await fitSectionModels(train, none, section, ownFolds, settings, context);
  return fitted.map(({ name, model, outOfFold }) => {
    const heldOut = new Float64Array(lengths.length).fill(Number.NaN);
    levelFolds(logOddsOf(outOfFold), ownFolds).forEach((score, i) => {
      heldOut[rows[i]!] = score;
    });
    return { member: new TextMember(section, name, model), heldOut: [heldOut] };
  });
}

/** A fold rich in grants is scored by a model that saw fewer of them. Giving every fold the same mean removes that. */
function levelFolds(scores: Float64Array, folds: Uint8Array): Float64Array {
  const overall = mean(scores);
  for (const rows of groupRows([...folds], (fold) => fold).values()) {
    const shift = overall - mean(rows.map((row) => scores[row]!));
    for (const row of rows) scores[row]! += shift;
  }
  return scores;
}
