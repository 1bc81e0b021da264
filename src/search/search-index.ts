// An index, open for queries. Rows are numbered through its segments.
import { PatentlabError } from "../errors.js";
import { dot } from "../metrics/vectors.js";
import type { Decision } from "../patent/application.js";
import { Bm25 } from "./bm25.js";
import { GENERATED, GONE, type IndexManifest, OUTCOMES, readIndexManifest } from "./manifest.js";
import { type Passage, passageFinder } from "./passage.js";
import { Segment } from "./segment.js";
import { topScores } from "./top-scores.js";
import { sketchScorer } from "./vectors.js";

export const METHODS = ["words", "meaning", "fused"] as const;

export type SearchMethod = (typeof METHODS)[number];

/** How many vectors are read and scored exactly, at least. */
const CANDIDATES = 4000;
/** When fusing, this many of the best by words have their vectors read too. */
const WORD_CANDIDATES = 500;
/** Below these scores a match is called weak. docs/benchmarks.md says what a weak match is worth. */
const WEAK_BELOW: Record<SearchMethod, number> = { words: 0.2, meaning: 0.4, fused: 0.3 };

export interface Scope {
  /** Only these applications. */
  ids?: ReadonlySet<string>;
  /** Only those known to be filed before this day, as YYYYMMDD. */
  before?: number;
  /** The query's own application. */
  except?: string;
}

/** What was searched. The years are null where no application is dated. */
export interface Searched {
  applications: number;
  firstYear: number | null;
  lastYear: number | null;
}

export interface IndexedApplication {
  id: string;
  title: string | null;
  decision: Decision | null;
  /** `YYYY-MM-DD`, or the year alone. */
  filed: string | null;
  generated?: true;
}

export interface Match extends IndexedApplication {
  /** From 0, for nothing in common, to about 1, for the same text. */
  score: number;
  weak: boolean;
  passage: Passage;
}

export interface Query {
  text: string;
  /** Needed unless the method is `words`. */
  vector?: Float32Array;
  method: SearchMethod;
  top: number;
  /** Score every vector, not only those with the best sketches. */
  exact?: boolean;
}

export class SearchIndex implements Disposable {
  readonly manifest: IndexManifest;
  readonly #segments: Segment[];
  /** Each segment's first row, and then the number of rows. */
  readonly #firsts = [0];
  readonly #bm25: Bm25;

  private constructor(manifest: IndexManifest, segments: Segment[]) {
    this.manifest = manifest;
    this.#segments = segments;
    for (const { entry } of segments) this.#firsts.push(this.#firsts.at(-1)! + entry.rows);
    this.#bm25 = new Bm25(segments);
  }

  static async open(root: string): Promise<SearchIndex> {
    const manifest = await readIndexManifest(root);
    if (!manifest)
      throw new PatentlabError("not-found", `There is no index in ${root}. Build one with \`patentlab index\`.`);
    const segments: Segment[] = [];
    try {
      for (const entry of manifest.segments)
        segments.push(await Segment.open(root, entry, manifest.encoder?.probe.length));
      return new SearchIndex(manifest, segments);
    } catch (error) {
      for (const segment of segments) segment[Symbol.dispose]();
      // An update may have replaced the files meanwhile.
      if ((await readIndexManifest(root))?.nextFile !== manifest.nextFile) return SearchIndex.open(root);
      if (!(error instanceof PatentlabError)) throw error;
      throw new PatentlabError("storage", `${error.message} \`patentlab index --rebuild\` does that.`);
    }
  }

  /** Marks the rows in scope with 1. */
  select({ ids, before, except }: Scope): { allowed: Uint8Array; searched: Searched } {
    const allowed = new Uint8Array(this.#firsts.at(-1)!);
    let [applications, first, last] = [0, Number.POSITIVE_INFINITY, 0];
    for (const [index, { tables }] of this.#segments.entries()) {
      const { days, states } = tables;
      const [offset, own] = [this.#firsts[index]!, except === undefined ? -1 : tables.ids.indexOf(except)];
      for (let row = 0; row < days.length; row++) {
        const day = days[row]!;
        if (states[row] === GONE || row === own || (before !== undefined && !(day > 0 && day < before))) continue;
        if (ids && !ids.has(tables.ids[row]!)) continue;
        allowed[offset + row] = 1;
        applications++;
        if (day > 0 && day < first) first = day;
        if (day > last) last = day;
      }
    }
    const yearOf = (day: number): number | null => (last > 0 ? Math.floor(day / 10_000) : null);
    return { allowed, searched: { applications, firstYear: yearOf(first), lastYear: yearOf(last) } };
  }

  /** The best matches among the `allowed` rows, best first. Undefined if the query has no word to search for. */
  search(query: Query, allowed: Uint8Array): Match[] | undefined {
    const { method, top } = query;
    const words = this.#bm25.weigh(query.text);
    if (!words) return undefined;
    const byWords = method === "meaning" ? new Float32Array() : this.#bm25.score(words);
    for (let row = 0; row < byWords.length; row++) if (allowed[row] === 0) byWords[row] = 0;

    let rows = topScores(byWords, method === "words" ? top : top + WORD_CANDIDATES);
    let scores = rows.map((row) => byWords[row]!);
    if (method !== "words") {
      rows = [...new Set([...rows, ...this.#candidates(query, allowed)])].sort((a, b) => a - b);
      const byMeaning = this.#meaningScorer(query.vector!);
      scores = rows.map((row) => (method === "fused" ? (byMeaning(row) + byWords[row]!) / 2 : byMeaning(row)));
    }
    const passageIn = passageFinder(words.weights, this.manifest.sections);
    return topScores(scores, top).map((place) => {
      const { application, texts } = this.read(rows[place]!);
      const score = scores[place]!;
      return { ...application, score, weak: score < WEAK_BELOW[method], passage: passageIn(texts) };
    });
  }

  /** A row's facts and its indexed sections. */
  read(row: number): { application: IndexedApplication; texts: string[] } {
    const [segment, own] = this.#locate(row);
    const { ids, days, states } = segment.tables;
    const [title, ...texts] = segment.texts(own);
    const filed = days[own]
      ? String(days[own])
          .replace(/9999$/, "")
          .replace(/^(\d{4})(\d\d)(\d\d)$/, "$1-$2-$3")
      : null;
    const application = {
      id: ids[own]!,
      title: title || null,
      decision: OUTCOMES[states[own]! % GENERATED] ?? null,
      filed,
    };
    return { application: { ...application, ...(states[own]! >= GENERATED && { generated: true }) }, texts };
  }

  vector(row: number, into: Float32Array = new Float32Array(this.manifest.encoder!.probe.length)): Float32Array {
    const [segment, own] = this.#locate(row);
    return segment.vector(own, into);
  }

  [Symbol.dispose](): void {
    for (const segment of this.#segments) segment[Symbol.dispose]();
  }

  #locate(row: number): [Segment, number] {
    const index = this.#firsts.findLastIndex((first) => first <= row);
    return [this.#segments[index]!, row - this.#firsts[index]!];
  }

  #candidates({ vector, top, exact }: Query, allowed: Uint8Array): number[] {
    if (exact || !this.manifest.encoder?.centre) return [...allowed.keys()].filter((row) => allowed[row]);
    const scores = new Float32Array(allowed.length).fill(Number.NEGATIVE_INFINITY);
    const score = sketchScorer(vector!, this.manifest.encoder.centre);
    for (const [index, { tables }] of this.#segments.entries()) {
      const [start, end] = this.#firsts.slice(index, index + 2);
      score(tables.sketches!, allowed.subarray(start, end), scores.subarray(start, end));
    }
    return topScores(scores, Math.max(CANDIDATES, 20 * top), Number.NEGATIVE_INFINITY);
  }

  /** The cosine, rescaled so that the query's cosine with the usual application is 0. Encoders differ greatly in that. */
  #meaningScorer(query: Float32Array): (row: number) => number {
    const usual = Math.min(0.99, dot(query, this.manifest.encoder!.centre ?? query));
    const buffer = new Float32Array(query.length);
    return (row) => (dot(query, this.vector(row, buffer)) - usual) / (1 - usual);
  }
}
