// Ids for pairs of neighbouring words, in an open-addressed hash table. Two 20-bit word ids and a 24-bit pair id fill a
// slot of eight bytes, so a look-up touches one cache line.
import { UNKNOWN_WORD } from "./vocabulary.js";

export const MAX_PAIRS = 2 ** 22;
const ID_BITS = 24;
const ID_MASK = 2 ** ID_BITS - 1;

export class PairIndex {
  readonly #capacity: number;
  #size = 0;
  #bits = 0;
  #slots = new Int32Array(0);
  #words = new Int32Array(0);
  #ids = new Int32Array(0);

  /** Admits new pairs until it holds `capacity`. */
  constructor(capacity: number = MAX_PAIRS) {
    this.#capacity = capacity;
    this.#resize(Math.min(capacity, 2 ** 12));
  }

  /** An index of exactly these pairs, given as `words` gives them. */
  static of(words: Int32Array): PairIndex {
    const index = new PairIndex(words.length / 2);
    index.#words = words as Int32Array<ArrayBuffer>;
    index.#size = words.length / 2;
    index.#resize(index.#size);
    return index;
  }

  get size(): number {
    return this.#size;
  }

  /** The first and second word of each pair, in order of id. */
  get words(): Int32Array {
    return this.#words.subarray(0, 2 * this.#size);
  }

  /** The ids of the known pairs in a text's words, in order. Valid until the next call. */
  scan(words: Int32Array): Int32Array {
    if (this.#ids.length < words.length) this.#ids = new Int32Array(2 * words.length);
    const room = Math.min(this.#capacity, this.#size + words.length);
    if (2 * room > this.#words.length) this.#resize(Math.min(this.#capacity, 2 ** Math.ceil(Math.log2(room))));
    const ids = this.#ids;
    const slots = this.#slots;
    let count = 0;
    for (let i = 1; i < words.length; i++) {
      const first = words[i - 1]!;
      const second = words[i]!;
      if (first === UNKNOWN_WORD || second === UNKNOWN_WORD) continue;
      const slot = findSlot(slots, this.#bits, first, second);
      if (slots[slot + 1] === 0) {
        if (this.#size === this.#capacity) continue;
        this.#words[2 * this.#size] = first;
        this.#words[2 * this.#size + 1] = second;
        fillSlot(slots, slot, first, second, this.#size++);
      }
      ids[count++] = (slots[slot + 1]! & ID_MASK) - 1;
    }
    return ids.subarray(0, count);
  }

  /** Makes room for `pairs` pairs, with the table at most half full. */
  #resize(pairs: number): void {
    const words = new Int32Array(2 * pairs);
    words.set(this.words);
    const bits = 1 + Math.ceil(Math.log2(Math.max(1, pairs)));
    const slots = new Int32Array(2 << bits);
    for (let id = 0; id < this.#size; id++) {
      const first = words[2 * id]!;
      const second = words[2 * id + 1]!;
      fillSlot(slots, findSlot(slots, bits, first, second), first, second, id);
    }
    [this.#words, this.#bits, this.#slots] = [words, bits, slots];
  }
}

/** The slot that holds a pair, or the empty one where it belongs. */
function findSlot(slots: Int32Array, bits: number, first: number, second: number): number {
  const key = (first << 12) | (second >>> 8);
  let slot = (Math.imul(Math.imul(first, 0x85ebca6b) ^ second, 0x9e3779b1) >>> (32 - bits)) << 1;
  for (;;) {
    const rest = slots[slot + 1]!;
    if ((slots[slot] === key && rest >>> ID_BITS === (second & 255)) || rest === 0) return slot;
    slot = (slot + 2) & (slots.length - 1);
  }
}

function fillSlot(slots: Int32Array, slot: number, first: number, second: number, id: number): void {
  slots[slot] = (first << 12) | (second >>> 8);
  slots[slot + 1] = (second << ID_BITS) | (id + 1);
}
