// Terms are the columns of a sparse model: the words of a vocabulary, then pairs of those words.
import { type SparseVector, VectorBuffer } from "./sparse-matrix.js";
import { UNKNOWN_WORD, Vocabulary } from "./vocabulary.js";
import { PairIndex } from "./word-pairs.js";

/** Counts the terms of one text after another. A pair's column is its id plus `firstPair`. */
export class TermTally {
  readonly #counts: Int32Array;
  readonly #firstPair: number;
  readonly #vector = new VectorBuffer();

  constructor(firstPair: number, pairCount: number) {
    this.#counts = new Int32Array(firstPair + pairCount);
    this.#firstPair = firstPair;
  }

  /** Valid until the next call. */
  count(words: Int32Array, pairs?: Int32Array): SparseVector {
    this.#vector.reserve(2 * words.length);
    let length = this.#add(words, 0, 0);
    if (pairs) length = this.#add(pairs, this.#firstPair, length);
    const { columns, values } = this.#vector;
    const counts = this.#counts;
    for (let i = 0; i < length; i++) {
      values[i] = counts[columns[i]!]!;
      counts[columns[i]!] = 0;
    }
    return this.#vector.view(length);
  }

  #add(ids: Int32Array, offset: number, start: number): number {
    const { columns } = this.#vector;
    const counts = this.#counts;
    let length = start;
    for (let i = 0; i < ids.length; i++) {
      if (ids[i] === UNKNOWN_WORD) continue;
      const column = ids[i]! + offset;
      // Keeps the column only if it is new, without a branch that the processor could not predict.
      columns[length] = column;
      length += (counts[column]!++ - 1) >>> 31;
    }
    return length;
  }
}

export class Terms {
  readonly words: readonly string[];
  /** The first and second word of each pair, as indexes into `words`. */
  readonly pairs: Int32Array;
  readonly size: number;
  #count: ((bytes: Buffer) => SparseVector) | undefined;

  constructor(words: readonly string[], pairs: Int32Array) {
    this.words = words;
    this.pairs = pairs;
    this.size = words.length + pairs.length / 2;
  }

  /** How often each term occurs in a UTF-8 text. Valid until the next call. */
  count(bytes: Buffer): SparseVector {
    this.#count ??= this.#buildCounter();
    return this.#count(bytes);
  }

  name(column: number): string {
    if (column < this.words.length) return this.words[column]!;
    const at = 2 * (column - this.words.length);
    return `${this.words[this.pairs[at]!]} ${this.words[this.pairs[at + 1]!]}`;
  }

  #buildCounter(): (bytes: Buffer) => SparseVector {
    const vocabulary = new Vocabulary(this.words);
    const pairs = this.pairs.length > 0 ? PairIndex.of(this.pairs) : undefined;
    const tally = new TermTally(this.words.length, this.pairs.length / 2);
    return (bytes) => {
      const words = vocabulary.encode(bytes);
      return tally.count(words, pairs?.scan(words));
    };
  }
}
