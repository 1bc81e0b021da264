// One pass over a section's text, from which any model then picks its terms. Nothing here sees a label.
import type { Section } from "../patent/application.js";
import type { Monitor } from "../progress.js";
import { SparseMatrix, type SparseRow, type SparseVector, VectorBuffer } from "./sparse-matrix.js";
import type { Spool } from "./spool.js";
import { Terms, TermTally } from "./terms.js";
import type { Texts } from "./texts.js";
import { MAX_WORDS, readShuffled, type VocabularyOptions, WordIndex } from "./vocabulary.js";
import { MAX_PAIRS, PairIndex } from "./word-pairs.js";

const MIN_DOCUMENTS = 2;

/** Every word and pair of the counted rows. A word's column is its id, and pairs start at `MAX_WORDS`. */
export interface TermCounts {
  section: Section;
  rowCount: number;
  words: WordIndex;
  /** The first and second word of each pair. */
  pairs: Int32Array;
  /** How many rows have each column. */
  documents: Int32Array;
  matrix: SparseMatrix;
}

/** The terms that one model keeps. */
export interface TermSelection {
  section: Section;
  terms: Terms;
  /** How many of the counted rows have each term. */
  documents: Int32Array;
  rowCount: number;
  /** The counted rows, with the terms as their columns. The order is the same for every section of one cohort. */
  rows(): Iterator<SparseRow>;
}

/** Rows are numbered through `parts`. */
export async function countTerms(
  parts: readonly Texts[],
  options: { section: Section; pairs: boolean },
  spool: Spool,
  monitor: Monitor,
): Promise<TermCounts> {
  const { section } = options;
  const words = new WordIndex();
  const pairs = options.pairs ? new PairIndex() : undefined;
  const tally = new TermTally(MAX_WORDS, pairs ? MAX_PAIRS : 0);
  const documents = new Int32Array(MAX_WORDS + (pairs ? MAX_PAIRS : 0));
  const matrix = new SparseMatrix(spool);
  let rowCount = 0;
  await readShuffled(parts, `Counting words in the ${section}`, monitor, (bytes, row) => {
    const ids = words.add(bytes);
    const vector = tally.count(ids, pairs?.scan(ids));
    const { columns } = vector;
    for (let i = 0; i < columns.length; i++) documents[columns[i]!]!++;
    matrix.add(row, vector);
    rowCount++;
  });
  return { section, rowCount, words, pairs: pairs?.words ?? new Int32Array(0), documents, matrix };
}

/** The papers' vocabulary: the most frequent words, and no pairs. */
export function selectFrequentWords(counts: TermCounts, options: VocabularyOptions): TermSelection {
  return select(counts, counts.words.mostFrequent(options), []);
}

/** The words and pairs that occur in the most rows, and in at least two. */
export function selectWidespreadTerms(counts: TermCounts, limit: number): TermSelection {
  const wordRows = counts.documents.subarray(0, counts.words.words.length);
  const pairRows = counts.documents.subarray(MAX_WORDS, MAX_WORDS + counts.pairs.length / 2);
  const termsByRows = new Int32Array(Math.max(counts.rowCount, MIN_DOCUMENTS) + 1);
  for (const documents of [wordRows, pairRows]) {
    for (let id = 0; id < documents.length; id++) termsByRows[documents[id]!]!++;
  }
  let threshold = termsByRows.length - 1;
  let room = limit;
  while (threshold > MIN_DOCUMENTS && termsByRows[threshold]! <= room) room -= termsByRows[threshold--]!;

  // No pair is in more rows than its words are, and words win ties, so the words of a kept pair are kept.
  const keep = (documents: Int32Array): number[] => {
    const ids = [];
    for (let id = 0; id < documents.length; id++) {
      if (documents[id]! > threshold || (documents[id] === threshold && room-- > 0)) ids.push(id);
    }
    return ids;
  };
  return select(counts, keep(wordRows), keep(pairRows));
}

function select(counts: TermCounts, wordIds: number[], pairIds: number[]): TermSelection {
  // For each counted column, its term plus one, or 0 if it is dropped.
  const places = new Int32Array(MAX_WORDS + counts.pairs.length / 2);
  const documents = new Int32Array(wordIds.length + pairIds.length);
  const pairs = new Int32Array(2 * pairIds.length);
  wordIds.forEach((id, term) => {
    places[id] = term + 1;
    documents[term] = counts.documents[id]!;
  });
  pairIds.forEach((id, pair) => {
    places[MAX_WORDS + id] = wordIds.length + pair + 1;
    documents[wordIds.length + pair] = counts.documents[MAX_WORDS + id]!;
    pairs[2 * pair] = places[counts.pairs[2 * id]!]! - 1;
    pairs[2 * pair + 1] = places[counts.pairs[2 * id + 1]!]! - 1;
  });
  const words = wordIds.map((id) => counts.words.words[id]!);
  const { section, rowCount, matrix } = counts;
  return {
    section,
    terms: new Terms(words, pairs),
    documents,
    rowCount,
    *rows() {
      const buffer = new VectorBuffer();
      for (const counted of matrix) yield { row: counted.row, ...renumber(counted, places, buffer) };
    },
  };
}

function renumber({ columns, values }: SparseVector, places: Int32Array, buffer: VectorBuffer): SparseVector {
  buffer.reserve(columns.length);
  const [kept, keptValues] = [buffer.columns, buffer.values];
  let length = 0;
  for (let i = 0; i < columns.length; i++) {
    const place = places[columns[i]!]!;
    kept[length] = place - 1;
    keptValues[length] = values[i]!;
    if (place > 0) length++;
  }
  return buffer.view(length);
}
