// BM25 (Robertson and Zaragoza, 2009) over all segments. Rows that are gone count nowhere, so an index that was
// updated many times scores as a new one does.
import { Lexicon } from "./lexicon.js";
import { GONE } from "./manifest.js";
import type { Segment } from "./segment.js";
import { COUNT_BITS, keyOf } from "./segment-writer.js";

// A query here is a claim or a whole application, for which repeats and length should count more than for a few words.
const K1 = 1.5;
const B = 0.9;
const QUERY_K = 8;
/** A longer query keeps its weightiest terms. */
const MAX_QUERY_TERMS = 80;
/** Making a lexicon costs more than a query, so one serves until it has met this many terms. */
const MAX_LEXICON_TERMS = 200_000;

/** The terms that are searched for, with their weights. */
export interface WordQuery {
  weights: Map<string, number>;
  /** What the query's own text would score. */
  ideal: number;
}

export class Bm25 {
  readonly #segments: readonly Segment[];
  readonly #live: number;
  readonly #meanLength: number;
  /** By segment and row: the count at which a term gives half its weight. */
  readonly #halves: Float32Array[];
  readonly #buffer: Int32Array;
  readonly #scores: Float32Array;
  #lexicon = new Lexicon();

  constructor(segments: readonly Segment[]) {
    let [rows, live, words] = [0, 0, 0];
    for (const { tables } of segments) {
      rows += tables.lengths.length;
      for (let row = 0; row < tables.lengths.length; row++) {
        if (tables.states[row] === GONE) continue;
        live++;
        words += tables.lengths[row]!;
      }
    }
    this.#segments = segments;
    this.#live = live;
    this.#meanLength = words / live || 1;
    this.#halves = segments.map(({ tables }) => new Float32Array(tables.lengths).map((length) => this.#halfAt(length)));
    this.#buffer = new Int32Array(Math.max(0, ...segments.map(({ entry }) => entry.rows)));
    this.#scores = new Float32Array(rows);
  }

  /** Undefined for a text with no term. */
  weigh(text: string): WordQuery | undefined {
    if (this.#lexicon.terms.length > MAX_LEXICON_TERMS) this.#lexicon = new Lexicon();
    const { columns, values } = this.#lexicon.count(text);
    if (columns.length === 0) return undefined;
    const half = this.#halfAt(values.reduce((sum, count) => sum + count));
    const terms = Array.from(columns, (id, i) => {
      const [term, count] = [this.#lexicon.terms[id]!, values[i]!];
      const holders = this.#holders(keyOf(term));
      const idf = Math.log(1 + (this.#live - holders + 0.5) / (holders + 0.5));
      return { term, count, holders, weight: (idf * count * (QUERY_K + 1)) / (QUERY_K + count) };
    })
      .sort((a, b) => Math.sign(b.holders) - Math.sign(a.holders) || b.weight - a.weight)
      .slice(0, MAX_QUERY_TERMS);
    // A term that no row has counts here too: it is part of the query that every match lacks.
    const ideal = terms.reduce((sum, { count, weight }) => sum + (weight * count) / (count + half), 0);
    return { weights: new Map(terms.map(({ term, weight }) => [term, weight])), ideal };
  }

  /** By row of the whole index, the share of the ideal score. It may pass 1. Valid until the next call. */
  score({ weights, ideal }: WordQuery): Float32Array {
    this.#scores.fill(0);
    let first = 0;
    for (const [index, segment] of this.#segments.entries()) {
      const scores = this.#scores.subarray(first, first + segment.entry.rows);
      for (const [term, weight] of weights)
        addPostings(segment.postings(keyOf(term), this.#buffer), weight / ideal, this.#halves[index]!, scores);
      first += scores.length;
    }
    return this.#scores;
  }

  #halfAt(length: number): number {
    return K1 * (1 - B + (B * length) / this.#meanLength);
  }

  #holders(key: number): number {
    let holders = 0;
    for (const segment of this.#segments) {
      const [start, end] = segment.rangeOf(key);
      holders += end - start;
      if (!segment.hasGone) continue;
      const { states } = segment.tables;
      for (const posting of segment.postings(key, this.#buffer)) if (states[posting >> COUNT_BITS] === GONE) holders--;
    }
    return holders;
  }
}

function addPostings(postings: Int32Array, weight: number, halves: Float32Array, scores: Float32Array): void {
  for (let i = 0; i < postings.length; i++) {
    const row = postings[i]! >> COUNT_BITS;
    const count = postings[i]! & ((1 << COUNT_BITS) - 1);
    scores[row]! += (weight * count) / (count + halves[row]!);
  }
}
