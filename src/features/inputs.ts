// All that a model is ever shown. Outcomes, patent numbers and inventors have no place in these types.
import type { EntitySize, Section } from "../patent/application.js";
import { joinTexts, selectTexts, type Texts } from "./texts.js";

export const META_FIELDS = ["examiner", "year", "examiner-rate", "art-unit", "class", "entity"] as const;

/** A kind of metadata that a model can be given. */
export type MetaField = (typeof META_FIELDS)[number];

/** What is known of an application, apart from its text, before it is decided. */
export interface Filing {
  /** The same string for one examiner, whether a source gave the id or the name. */
  readonly examiner: string | null;
  readonly artUnit: string | null;
  readonly year: number | null;
  /** `YYYY-MM-DD` */
  readonly date: string | null;
  /** The main IPC code, or the main CPC code where there is none. */
  readonly classCode: string | null;
  readonly entity: EntitySize | null;
}

/** The field of a filing from which each kind of metadata comes. */
export const FILING_FIELDS = {
  examiner: "examiner",
  "examiner-rate": "examiner",
  year: "year",
  "art-unit": "artUnit",
  class: "classCode",
  entity: "entity",
} as const satisfies Record<MetaField, keyof Filing>;

/** Applications to be scored, by row. `texts` has every section that the model reads. */
export interface Inputs {
  readonly filings: readonly Filing[];
  readonly texts: Readonly<Partial<Record<Section, Texts>>>;
}

/** Applications to learn from. */
export interface Examples extends Inputs {
  /** From 0 to `classCount - 1`. For acceptance, 0 is rejected and 1 is accepted. */
  readonly labels: Int32Array;
  readonly classCount: number;
  /** When each label became known (`YYYY-MM-DD`), for rates that may use only the past. */
  readonly decidedOn: readonly (string | null)[];
  /** A hash that rows with the same text share. Cross-fitting keeps them in one fold. */
  readonly groups: Uint32Array;
  /** Other classes that each row also belongs to, such as its further class codes. A model may ignore them. */
  readonly related?: readonly (readonly number[])[];
}

export function selectInputs(inputs: Inputs, rows: ArrayLike<number>): Inputs {
  return {
    filings: Array.from(rows, (row) => inputs.filings[row]!),
    texts: Object.fromEntries(
      Object.entries(inputs.texts).map(([section, texts]) => [section, selectTexts(texts, rows)]),
    ),
  };
}

export function selectExamples(examples: Examples, rows: ArrayLike<number>): Examples {
  return {
    ...selectInputs(examples, rows),
    labels: Int32Array.from(rows, (row) => examples.labels[row]!),
    classCount: examples.classCount,
    decidedOn: Array.from(rows, (row) => examples.decidedOn[row] ?? null),
    groups: Uint32Array.from(rows, (row) => examples.groups[row]!),
    related: examples.related && Array.from(rows, (row) => examples.related![row]!),
  };
}

export function joinExamples(first: Examples, second: Examples): Examples {
  const sections = Object.keys(first.texts) as Section[];
  return {
    filings: [...first.filings, ...second.filings],
    texts: Object.fromEntries(
      sections.map((section) => [section, joinTexts(first.texts[section]!, second.texts[section]!)]),
    ),
    labels: Int32Array.from([...first.labels, ...second.labels]),
    classCount: first.classCount,
    decidedOn: [...first.decidedOn, ...second.decidedOn],
    groups: Uint32Array.from([...first.groups, ...second.groups]),
    related: first.related && second.related && [...first.related, ...second.related],
  };
}
