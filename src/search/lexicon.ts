// Search terms: the stems of a text's words, without English function words and the formulas that every claim uses.
// Indexes and models store these terms, so what a word becomes can change only with their formats' versions.
import { type SparseVector, VectorBuffer } from "../features/sparse-matrix.js";
import { WordScanner } from "../features/words.js";
import { porterStem } from "../porter.js";

const STOP_WORDS = new Set(
  `a about all also an and any are as at be been being both but by can could do does each either for from further had
  has have having if in into is it its least may more not of on one or other said same so such than that the their them
  then there these they this those to upon via was were when where which while whose will with within would
  according amended canceled cancelled characterised characterized claim claimed claims comprise comprised comprises
  comprising disclosed embodiment embodiments herein include included includes including invention plurality preceding
  recited thereby therein thereof thereto whereby wherein soh eoh`.split(/\s+/),
);
/** Longer than any chemical name that people search by; such a word is a sequence or a fault. */
const LONGEST_WORD = 60;
/** Numbers of one or two digits are mostly claim numbers. */
const NO_TERM = /^(?:\d{1,2}|[a-z]|[^\p{L}\p{N}]+)$/u;
const NONE = -1;

/** The term of a word in lower case, if it has one. */
export function termOf(word: string): string | undefined {
  return word.length > LONGEST_WORD || STOP_WORDS.has(word) || NO_TERM.test(word) ? undefined : porterStem(word);
}

/** Numbers terms: as it meets them or, given a list of them, only those. */
export class Lexicon {
  readonly terms: string[];
  /** By term, the shortest word that was met for it. Empty where the terms were given. */
  readonly words: string[] = [];
  readonly #ids = new Map<string, number>();
  readonly #scanner = new WordScanner((word) => this.#idOf(word));
  readonly #bag = new VectorBuffer();
  readonly #isClosed: boolean;
  #counts = new Int32Array(0);

  constructor(terms?: readonly string[]) {
    this.terms = terms?.slice() ?? [];
    this.#isClosed = terms !== undefined;
    for (let id = 0; id < this.terms.length; id++) this.#ids.set(this.terms[id]!, id);
  }

  /** How often a text has each term. Valid until the next call. */
  count(text: string | Buffer): SparseVector {
    const ids = this.#scanner.scan(typeof text === "string" ? Buffer.from(text) : text);
    if (this.#counts.length < this.terms.length) this.#counts = new Int32Array(2 * this.terms.length);
    this.#bag.reserve(ids.length);
    const { columns, values } = this.#bag;
    const counts = this.#counts;
    let distinct = 0;
    for (let i = 0; i < ids.length; i++) {
      if (ids[i] !== NONE && counts[ids[i]!]!++ === 0) columns[distinct++] = ids[i]!;
    }
    for (let i = 0; i < distinct; i++) {
      values[i] = counts[columns[i]!]!;
      counts[columns[i]!] = 0;
    }
    return this.#bag.view(distinct);
  }

  #idOf(word: string): number {
    const term = termOf(word);
    if (term === undefined) return NONE;
    const id = this.#ids.get(term);
    if (this.#isClosed) return id ?? NONE;
    if (id !== undefined) {
      if (word.length < this.words[id]!.length) this.words[id] = word;
      return id;
    }
    this.#ids.set(term, this.terms.length);
    this.words.push(word);
    return this.terms.push(term) - 1;
  }
}
