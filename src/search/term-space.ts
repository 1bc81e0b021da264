// An application as one TF-IDF vector of length 1, in which all sections share the same terms.

import * as z from "zod";
import type { Inputs } from "../features/inputs.js";
import type { SparseVector } from "../features/sparse-matrix.js";
import { TextReader } from "../features/texts.js";
import { SECTIONS, type Section } from "../patent/application.js";
import { breathe, type Monitor } from "../progress.js";
import { longList } from "../workspace/stored.js";
import { Lexicon } from "./lexicon.js";

/** More rows would change no term's weight much. */
const SAMPLE_ROWS = 50_000;
/** The rest of a long section repeats its start. */
const SECTION_BYTES = 20_000;
/** A title is a few words, each of which would otherwise outweigh any in the abstract. */
const TITLE_WEIGHT = 0.5;

export const termSpaceSchema = z
  .object({
    sections: z.array(z.enum(SECTIONS)),
    terms: longList.strings,
    words: longList.strings,
    idf: longList.numbers,
  })
  .refine(({ terms, words, idf }) => terms.length === idf.length && words.length === idf.length);

export type TermSpaceState = z.infer<typeof termSpaceSchema>;

/** Up to `most` of `count` rows, evenly spread. */
export function evenSample(count: number, most: number): number[] {
  const size = Math.min(count, most);
  return Array.from({ length: size }, (_, index) => Math.floor((index * count) / size));
}

/** Each row's sections, valid until the next row. */
function* sectionBytes(
  texts: Inputs["texts"],
  sections: readonly Section[],
  rows: Iterable<number>,
): Iterable<Buffer[]> {
  const readers = sections.map((section) => new TextReader(texts[section]!));
  try {
    for (const row of rows) yield readers.map((reader) => reader.bytes(row).subarray(0, SECTION_BYTES));
  } finally {
    for (const reader of readers) reader[Symbol.dispose]();
  }
}

function unit(columns: Int32Array, values: Float32Array): SparseVector {
  const length = Math.sqrt(values.reduce((sum, value) => sum + value * value, 0));
  return { columns, values: values.map((value) => value / length) };
}

/** The `count` heaviest terms, at length 1 again. */
export function heaviest({ columns, values }: SparseVector, count: number): SparseVector {
  if (columns.length <= count) return { columns, values };
  const least = values.toSorted()[values.length - count]!;
  const kept = [...values.keys()].filter((i) => values[i]! >= least);
  return unit(
    Int32Array.from(kept, (i) => columns[i]!),
    Float32Array.from(kept, (i) => values[i]!),
  );
}

export class TermSpace {
  readonly state: TermSpaceState;
  readonly size: number;
  readonly #lexicon: Lexicon;
  readonly #sums: Float32Array;

  constructor(state: TermSpaceState) {
    this.state = state;
    this.size = state.words.length;
    this.#lexicon = new Lexicon(state.terms);
    this.#sums = new Float32Array(this.size);
  }

  /** Keeps the `limit` terms that the most rows have. */
  static async fit(
    texts: Inputs["texts"],
    sections: readonly Section[],
    limit: number,
    monitor: Monitor,
  ): Promise<TermSpace> {
    const rows = evenSample(texts[sections[0]!]!.lengths.length, SAMPLE_ROWS);
    const lexicon = new Lexicon();
    const [holders, lastRow]: [number[], number[]] = [[], []];
    let row = 0;
    for (const parts of sectionBytes(texts, sections, rows)) {
      if (row++ % 1024 === 0) await breathe(monitor);
      for (const bytes of parts) {
        for (const term of lexicon.count(bytes).columns) {
          if (lastRow[term] !== row) holders[term] = (holders[term] ?? 0) + 1;
          lastRow[term] = row;
        }
      }
    }
    const kept = [...holders.keys()].sort((a, b) => holders[b]! - holders[a]!).slice(0, limit);
    return new TermSpace({
      sections: [...sections],
      terms: kept.map((term) => lexicon.terms[term]!),
      words: kept.map((term) => lexicon.words[term]!),
      idf: kept.map((term) => Number((1 + Math.log((1 + rows.length) / (1 + holders[term]!))).toFixed(4))),
    });
  }

  /** The vectors of all rows, or of some. A row without a known term has an empty one. */
  *vectors(texts: Inputs["texts"], rows?: Iterable<number>): Iterable<SparseVector> {
    const { sections, idf } = this.state;
    const sums = this.#sums;
    for (const parts of sectionBytes(texts, sections, rows ?? texts[sections[0]!]!.lengths.keys())) {
      const used: number[] = [];
      for (const [index, bytes] of parts.entries()) {
        const { columns, values } = this.#lexicon.count(bytes);
        let squares = 0;
        for (let i = 0; i < columns.length; i++) {
          values[i] = (1 + Math.log(values[i]!)) * idf[columns[i]!]!;
          squares += values[i]! ** 2;
        }
        const scale = (sections[index] === "title" ? TITLE_WEIGHT : 1) / Math.sqrt(squares);
        for (let i = 0; i < columns.length; i++) {
          if (sums[columns[i]!] === 0) used.push(columns[i]!);
          sums[columns[i]!]! += scale * values[i]!;
        }
      }
      const values = Float32Array.from(used, (term) => sums[term]!);
      for (const term of used) sums[term] = 0;
      yield unit(Int32Array.from(used), values);
    }
  }
}
