// An application's text as one sparse vector: each section's terms, weighted, one section after another.
import { PatentlabError } from "../errors.js";
import type { Section } from "../patent/application.js";
import type { Inputs } from "./inputs.js";
import { type SparseRow, type SparseVector, VectorBuffer } from "./sparse-matrix.js";
import type { TermSelection } from "./term-counts.js";
import type { Terms } from "./terms.js";
import { TextReader, type Texts } from "./texts.js";

export const WEIGHTINGS = ["presence", "count", "tfidf"] as const;

/** What a term is worth. `tfidf` is `(1 + ln count) × idf`, with each section scaled to length 1. */
export type Weighting = (typeof WEIGHTINGS)[number];

export interface SectionFeatures {
  section: Section;
  terms: Terms;
  /** Each term's inverse document frequency. Empty unless the weighting is `tfidf`. */
  idf: Float32Array;
}

const DAMPED_COUNTS = Float64Array.from({ length: 256 }, (_, count) => 1 + Math.log(count));

export function sectionTexts(inputs: Inputs, section: Section): Texts {
  const texts = inputs.texts[section];
  if (!texts) throw new PatentlabError("input", `The model reads the ${section}, which was not given. Supply it.`);
  return texts;
}

export class TextFeatures {
  readonly weighting: Weighting;
  readonly sections: readonly SectionFeatures[];
  readonly size: number;
  readonly #vector = new VectorBuffer();

  constructor(weighting: Weighting, sections: readonly SectionFeatures[]) {
    this.weighting = weighting;
    this.sections = sections;
    this.size = sections.reduce((sum, { terms }) => sum + terms.size, 0);
  }

  static fit(weighting: Weighting, selections: readonly TermSelection[]): TextFeatures {
    const sections = selections.map(({ section, terms, documents, rowCount }) => {
      const idf = new Float32Array(weighting === "tfidf" ? terms.size : 0);
      for (let term = 0; term < idf.length; term++) idf[term] = 1 + Math.log((1 + rowCount) / (1 + documents[term]!));
      return { section, terms, idf };
    });
    return new TextFeatures(weighting, sections);
  }

  /** The vectors of the rows that these features were fitted on, without reading their text again. */
  *fittedRows(selections: readonly TermSelection[]): Generator<SparseRow> {
    const sources = selections.map((selection) => selection.rows());
    for (let left = selections[0]!.rowCount; left > 0; left--) {
      const counts: SparseRow[] = sources.map((source) => source.next().value);
      yield { row: counts[0]!.row, ...this.#combine(counts) };
    }
  }

  /** The vectors of any applications, in order. Each is valid until these features next make one. */
  *rows(inputs: Inputs): Generator<SparseRow> {
    const readers: TextReader[] = [];
    try {
      for (const { section } of this.sections) readers.push(new TextReader(sectionTexts(inputs, section)));
      for (let row = 0; row < inputs.filings.length; row++) {
        yield { row, ...this.#combine(this.sections.map(({ terms }, i) => terms.count(readers[i]!.bytes(row)))) };
      }
    } finally {
      for (const reader of readers) reader[Symbol.dispose]();
    }
  }

  /** The word or pair behind a column. */
  describe(column: number): { section: Section; name: string } {
    let term = column;
    let index = 0;
    while (term >= this.sections[index]!.terms.size) term -= this.sections[index++]!.terms.size;
    const { section, terms } = this.sections[index]!;
    return { section, name: terms.name(term) };
  }

  #combine(counts: readonly SparseVector[]): SparseVector {
    let length = 0;
    let offset = 0;
    for (const [index, { terms, idf }] of this.sections.entries()) {
      const part = counts[index]!;
      const end = length + part.columns.length;
      this.#vector.reserve(end);
      const { columns, values } = this.#vector;
      columns.set(part.columns, length);
      if (offset > 0) for (let i = length; i < end; i++) columns[i]! += offset;
      if (this.weighting === "presence") values.fill(1, length, end);
      else if (this.weighting === "count") values.set(part.values, length);
      else weighTfidf(part, idf, values.subarray(length, end));
      length = end;
      offset += terms.size;
    }
    return this.#vector.view(length);
  }
}

function weighTfidf({ columns, values: counts }: SparseVector, idf: Float32Array, values: Float32Array): void {
  let squares = 0;
  for (let i = 0; i < columns.length; i++) {
    const count = counts[i]!;
    const value = (count < 256 ? DAMPED_COUNTS[count | 0]! : 1 + Math.log(count)) * idf[columns[i]!]!;
    values[i] = value;
    squares += value * value;
  }
  const scale = 1 / Math.sqrt(squares);
  for (let i = 0; i < values.length; i++) values[i]! *= scale;
}
