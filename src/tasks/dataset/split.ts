// Which part a row falls in depends on the seed and on the row's group, never on its label or on the model, so any two
// models can be compared row by row, and repeats of one text never stand on both sides.
import { createHash } from "node:crypto";
import { PatentlabError } from "../../errors.js";
import { hashToUnit } from "../../random.js";

export const SPLITS = ["random", "time", "none", "papers"] as const;

export type SplitKind = (typeof SPLITS)[number];

const TEST_SHARE = 0.15;
const VALIDATION_SHARE = 0.15;

function hash48(text: string): number {
  return createHash("sha1").update(text).digest().readUIntBE(0, 6);
}

/** The group of a row that has no text to go by. */
export function groupOfId(id: string): number {
  return hash48(`id ${id}`);
}

/** The group of an abstract or of claims: the same whatever their letter case, spacing and punctuation. */
export function groupOfText(text: string): number | undefined {
  const letters = text.toLowerCase().replace(/[^\p{L}\p{N}]+/gu, "");
  return letters === "" ? undefined : hash48(letters);
}

export interface Parts {
  train: number[];
  validation: number[];
  test: number[];
  /** Under a time split: rows without a filing year, and test rows that repeat an earlier text. */
  undated: number[];
  repeats: number[];
}

export interface SplitRow {
  group: number;
  year: number | null;
}

export interface Split {
  kind: SplitKind;
  seed: number;
  /** The first filing year of the test part, under a time split. */
  testFrom: number | null;
}

/** Returns row numbers. */
export function splitRows(rows: readonly SplitRow[], { kind, seed, testFrom }: Split): Parts {
  const parts: Parts = { train: [], validation: [], test: [], undated: [], repeats: [] };
  const isLate = ({ year }: SplitRow): boolean => testFrom !== null && year !== null && year >= testFrom;
  const earlier = new Set(
    kind === "time" ? rows.filter((row) => !isLate(row) && row.year !== null).map((row) => row.group) : [],
  );
  rows.forEach((row, index) => {
    const draw = hashToUnit(seed, `part ${row.group}`);
    if (kind === "papers")
      for (const part of draw < TEST_SHARE ? [parts.validation, parts.test] : [parts.train]) part.push(index);
    else if (kind === "time" && row.year === null) parts.undated.push(index);
    else if (isLate(row) && earlier.has(row.group)) parts.repeats.push(index);
    else if (isLate(row) || (kind === "random" && draw >= 1 - TEST_SHARE)) parts.test.push(index);
    else parts[draw < VALIDATION_SHARE ? "validation" : "train"].push(index);
  });
  return parts;
}

/** The latest year that leaves at least the usual share of rows for testing, and some for training. */
export function defaultTestFrom(years: readonly (number | null)[]): number {
  const sorted = Int32Array.from(years.filter((year) => year !== null)).sort();
  const second = sorted.find((year) => year > sorted[0]!);
  if (second === undefined) {
    throw new PatentlabError(
      "input",
      "A time split needs applications from two filing years or more. Use --split random.",
    );
  }
  return Math.max(second, sorted[Math.floor(sorted.length * (1 - TEST_SHARE))]!);
}
