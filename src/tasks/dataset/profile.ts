// A sketch of the training data, kept with a model so that it can say when an input is unlike anything it has seen.

import * as z from "zod";
import { groupRows } from "../../features/group-rows.js";
import type { Filing, Inputs, MetaField } from "../../features/inputs.js";
import { TextReader, type Texts } from "../../features/texts.js";
import { splitWords } from "../../features/words.js";
import { formatCount } from "../../format.js";
import { SECTIONS, type Section } from "../../patent/application.js";
import { longList } from "../../workspace/stored.js";
import { ExaminerDirectory } from "./filing.js";

const sectionSchema = z.object({
  /** The usual range of lengths, in bytes. */
  shortest: z.number(),
  longest: z.number(),
  words: longList.strings,
  /** The share of a text's words that are in `words`, below which only one training text in a hundred falls. */
  familiarShare: z.number(),
});

export const profileSchema = z.object({
  version: z.literal(1),
  sections: z.partialRecord(z.enum(SECTIONS), sectionSchema),
  subclasses: z.array(z.string()),
  years: z.array(z.int()),
  examiners: z.array(z.tuple([z.string(), z.string().nullable()])),
});

export type Profile = z.infer<typeof profileSchema>;

const SAMPLE_ROWS = 2000;
const SAMPLE_CHARACTERS = 2000;
/** Short texts vary too much for their vocabulary to tell anything. */
const MIN_WORDS = 15;

function contentWords(text: string): Set<string> {
  return new Set(splitWords(text.slice(0, SAMPLE_CHARACTERS)).filter((word) => /^\p{L}{4}/u.test(word)));
}

function quantile(values: ArrayLike<number>, share: number): number {
  return Float64Array.from(values).sort()[Math.floor(share * (values.length - 1))] ?? 0;
}

function profileSection(texts: Texts): z.infer<typeof sectionSchema> {
  const rows = [...texts.lengths.keys()].filter((row) => texts.lengths[row]! > 0);
  using reader = new TextReader(texts);
  const stride = Math.ceil(rows.length / SAMPLE_ROWS);
  const sample = rows.filter((_, i) => i % stride === 0).map((row) => [...contentWords(reader.text(row))]);
  const holders = groupRows(sample.flat(), (word) => word);
  const isIn = (word: string, others: number): boolean => holders.get(word)!.length >= others;
  // A word is familiar when two texts have it. A sampled text is judged as a new one would be: without itself.
  const shares = sample
    .filter((words) => words.length >= MIN_WORDS)
    .map((words) => words.filter((word) => isIn(word, 3)).length / words.length);
  const lengths = texts.lengths.filter(Boolean);
  return {
    shortest: quantile(lengths, 0.005) / 2,
    longest: quantile(lengths, 0.995) * 2,
    words: [...holders.keys()].filter((word) => isIn(word, 2)),
    familiarShare: quantile(shares, 0.01),
  };
}

export function profileOf({ filings, texts }: Inputs, examiners: ExaminerDirectory): Profile {
  return {
    version: 1,
    sections: Object.fromEntries(Object.entries(texts).map(([section, own]) => [section, profileSection(own)])),
    subclasses: [...new Set(filings.flatMap(({ classCode }) => classCode?.slice(0, 4) ?? []))].sort(),
    years: [...new Set(filings.flatMap(({ year }) => year ?? []))].sort(),
    examiners: examiners.entries(),
  };
}

export class Familiarity {
  readonly examiners: ExaminerDirectory;
  readonly #profile: Profile;
  readonly #meta: readonly MetaField[];
  readonly #words: Map<string, Set<string>>;

  constructor(profile: Profile, meta: readonly MetaField[]) {
    this.examiners = new ExaminerDirectory(profile.examiners);
    this.#profile = profile;
    this.#meta = meta;
    this.#words = new Map(Object.entries(profile.sections).map(([section, { words }]) => [section, new Set(words)]));
  }

  /** The ways in which one application is unlike the training data. */
  warnings(filing: Filing, textOf: (section: Section) => string): string[] {
    const sections = Object.keys(this.#profile.sections) as Section[];
    return [
      ...this.#filingWarnings(filing),
      ...sections.flatMap((section) => this.#textWarning(section, textOf(section)) ?? []),
    ];
  }

  /** The filing years that it learned from. */
  get years(): readonly number[] {
    return this.#profile.years;
  }

  /** The subclass of everything that it learned from, if there is just one. */
  get onlySubclass(): string | undefined {
    return this.#profile.subclasses.length === 1 ? this.#profile.subclasses[0] : undefined;
  }

  /** True too where nothing that it learned from had a class code. */
  knowsSubclass(subclass: string): boolean {
    const { subclasses } = this.#profile;
    return subclasses.length === 0 || subclasses.some((known) => known.startsWith(subclass));
  }

  hasStrangeWords(section: Section, text: string): boolean {
    const [familiar, words] = [this.#words.get(section), [...contentWords(text)]];
    if (!familiar || words.length < MIN_WORDS) return false;
    return (
      words.filter((word) => familiar.has(word)).length / words.length < this.#profile.sections[section]!.familiarShare
    );
  }

  *#filingWarnings({ classCode, year, examiner }: Filing): Iterable<string> {
    const { years } = this;
    const subclass = classCode?.slice(0, 4);
    if (subclass && !this.knowsSubclass(subclass)) {
      yield `The model learned from no application in ${subclass}.`;
    }
    if (year !== null && years.length > 0 && (year < years[0]! || year > years.at(-1)!)) {
      yield `It was filed in ${year}; the model learned from ${years[0]} to ${years.at(-1)}.`;
    }
    if (
      examiner !== null &&
      this.#meta.some((field) => field.startsWith("examiner")) &&
      !this.examiners.has(examiner)
    ) {
      yield "The model learned from no case of its examiner.";
    }
  }

  #textWarning(section: Section, text: string): string | undefined {
    const { shortest, longest } = this.#profile.sections[section]!;
    const length = Buffer.byteLength(text);
    if (length === 0) return `It lacks the ${section} section, which the model reads.`;
    if (length < shortest || length > longest) {
      return `Its ${section} section (${formatCount(text.length)} characters) is far ${length < shortest ? "shorter" : "longer"} than those the model learned from.`;
    }
    if (!this.hasStrangeWords(section, text)) return undefined;
    return `The words of its ${section} section are unlike those the model learned from.`;
  }
}
