// The papers' word tokens: Hugging Face's NFD, Lowercase and StripAccents, then its Whitespace pre-tokenizer.
// `splitWords` is the definition. `WordScanner` gives the same words from UTF-8 bytes, making a string of very few.

const LETTERS = String.raw`\p{Alphabetic}\p{Nd}\p{Pc}\p{Join_Control}`;
// It matches what lies between words, because matching a word of millions of letters overflows the stack.
const BREAK = new RegExp(`\\p{White_Space}|(?<=[${LETTERS}])(?=[^${LETTERS}])|(?<=[^${LETTERS}])(?=[${LETTERS}])`, "u");
const MARK = /\p{M}/gu;

/** Runs of word characters and runs of punctuation, in lower case and without accents. */
export function splitWords(text: string): string[] {
  // Marks also go before NFD, which takes quadratic time to sort a long run of them. JavaScript alone has a rule for a
  // final capital sigma.
  const plain = text.replace(MARK, "").normalize("NFD").replaceAll("Σ", "σ").toLowerCase().replace(MARK, "");
  return plain.split(BREAK).filter((word) => word !== "");
}

// A text is cut into pieces wherever its ASCII bytes alone prove that a word starts: after a space, and between a word
// character and punctuation. A piece keeps its trailing spaces, and is nearly always one word.
const [SPACE, WORD_CHARACTER, PUNCTUATION, NOT_ASCII] = [0, 1, 2, 3];
const KINDS = Uint8Array.from({ length: 256 }, (_, byte) => {
  const character = String.fromCharCode(byte);
  if (byte >= 128) return NOT_ASCII;
  return /\s/.test(character) ? SPACE : /\w/.test(character) ? WORD_CHARACTER : PUNCTUATION;
});
/** Bit `4 × previous kind + kind` is set where a piece starts. */
const STARTS = [
  [SPACE, WORD_CHARACTER],
  [SPACE, PUNCTUATION],
  [SPACE, NOT_ASCII],
  [WORD_CHARACTER, PUNCTUATION],
  [PUNCTUATION, WORD_CHARACTER],
].reduce((bits, [previous, kind]) => bits | (1 << (4 * previous! + kind!)), 0);

const KEY_BYTES = 16;
/** For each length of piece, four masks that fill the rest of its key with 0xFF, a byte that UTF-8 never uses. */
const FILLERS = Int32Array.from({ length: 4 * (KEY_BYTES + 1) }, (_, at) => {
  const used = Math.max(0, (at >> 2) - 4 * (at & 3));
  return used >= 4 ? 0 : -1 << (8 * used);
});
const CACHE_BITS = 17;
const SLOT = 5;
/** Added to a cached id, so that 0 marks an empty slot. */
const ID_OFFSET = 2;

/** Turns texts into word ids, of -1 or more. Answers are cached, so `idOf` must always give one word the same id. */
export class WordScanner {
  readonly #idOf: (word: string) => number;
  /** In each slot, a piece's bytes and its word's id. A piece replaces whichever one had its slot. */
  readonly #cache = new Int32Array(SLOT << CACHE_BITS);
  /** A copy of the text, with room to read a whole key at its end. */
  #text = Buffer.alloc(0);
  #view = new DataView(new ArrayBuffer(0));
  #starts = new Int32Array(0);
  #ids = new Int32Array(0);

  constructor(idOf: (word: string) => number) {
    this.#idOf = idOf;
  }

  /** The id of each word of a UTF-8 text, in order. Valid until the next call. */
  scan(bytes: Uint8Array): Int32Array {
    if (this.#text.length < bytes.length + KEY_BYTES) {
      // No character, once decomposed, makes more words than it has bytes.
      const room = 2 * bytes.length + KEY_BYTES;
      this.#text = Buffer.alloc(room);
      this.#view = new DataView(this.#text.buffer, this.#text.byteOffset, room);
      this.#starts = new Int32Array(room);
      this.#ids = new Int32Array(room);
    }
    this.#text.set(bytes);
    return this.#ids.subarray(0, this.#identify(cutIntoPieces(this.#text, bytes.length, this.#starts)));
  }

  /** Fills `#ids` from the pieces, and returns how many words there are. */
  #identify(pieces: number): number {
    const view = this.#view;
    const starts = this.#starts;
    const cache = this.#cache;
    const ids = this.#ids;
    const fillers = FILLERS;
    let count = 0;
    for (let piece = 0; piece < pieces; piece++) {
      const start = starts[piece]!;
      const length = starts[piece + 1]! - start;
      if (length > KEY_BYTES) {
        count = this.#split(start, start + length, count);
        continue;
      }
      const a = view.getInt32(start, true) | fillers[4 * length]!;
      const b = view.getInt32(start + 4, true) | fillers[4 * length + 1]!;
      const c = view.getInt32(start + 8, true) | fillers[4 * length + 2]!;
      const d = view.getInt32(start + 12, true) | fillers[4 * length + 3]!;
      const mix = a ^ Math.imul(b, 0x85ebca6b) ^ Math.imul(c, 0xc2b2ae35) ^ Math.imul(d, 0x27d4eb2f);
      const slot = (Math.imul(mix ^ (mix >>> 15), 0x9e3779b1) >>> (32 - CACHE_BITS)) * SLOT;
      const differs = (cache[slot]! ^ a) | (cache[slot + 1]! ^ b) | (cache[slot + 2]! ^ c) | (cache[slot + 3]! ^ d);
      if (differs === 0 && cache[slot + 4] !== 0) {
        ids[count++] = cache[slot + 4]! - ID_OFFSET;
        continue;
      }
      const first = count;
      count = this.#split(start, start + length, count);
      if (count !== first + 1) continue;
      cache[slot] = a;
      cache[slot + 1] = b;
      cache[slot + 2] = c;
      cache[slot + 3] = d;
      cache[slot + 4] = ids[first]! + ID_OFFSET;
    }
    return count;
  }

  /** Writes the ids of a piece's words from `#ids[first]` on, and returns where they end. */
  #split(start: number, end: number, first: number): number {
    const piece = this.#text.toString("utf8", start, end);
    let count = first;
    if (piece.length === end - start) this.#ids[count++] = this.#idOf(piece.trimEnd().toLowerCase());
    else for (const word of splitWords(piece)) this.#ids[count++] = this.#idOf(word);
    return count;
  }
}

/** Writes where each piece starts, and then the text's length. It has no branch that depends on the text. */
function cutIntoPieces(text: Uint8Array, length: number, starts: Int32Array): number {
  const kinds = KINDS;
  const startBits = STARTS | 0;
  let count = 0;
  let previous = 0;
  for (let at = 0; at < length; at++) {
    const kind = kinds[text[at]!]!;
    starts[count] = at;
    count = (count + ((startBits >> ((previous << 2) | kind)) & 1)) | 0;
    previous = kind;
  }
  starts[count] = length;
  return count;
}
