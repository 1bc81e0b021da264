// The papers' word tokens: Hugging Face's NFD, Lowercase and StripAccents, then its Whitespace pre-tokenizer.
// `splitWords` is the definition. `WordScanner` gives the same words from UTF-8 bytes, making a string of very few.

const LETTER = String.raw`\p{Alphabetic}\p{Nd}\p{Pc}\p{Join_Control}`;
const WORD = new RegExp(`[${LETTER}]+|[^${LETTER}\\p{White_Space}]+`, "gu");
const MARK = /\p{M}/gu;

/** Runs of word characters and runs of punctuation, in lower case and without accents. */
export function splitWords(text: string): string[] {
  // Marks also go before NFD, which takes quadratic time to sort a long run of them. JavaScript alone has a rule for a
  // final capital sigma.
  const plain = text.replace(MARK, "").normalize("NFD").replaceAll("Σ", "σ").toLowerCase().replace(MARK, "");
  return plain.match(WORD) ?? [];
}

// What a byte is, above its lower-case form in the low seven bits.
const SPACE = 0;
const WORD_CHARACTER = 1;
const PUNCTUATION = 2;
const NOT_ASCII = 3;
const BYTES = Uint16Array.from({ length: 256 }, (_, byte) => {
  if (byte >= 128) return NOT_ASCII << 7;
  const character = String.fromCharCode(byte).toLowerCase();
  const kind = /\s/.test(character) ? SPACE : /\w/.test(character) ? WORD_CHARACTER : PUNCTUATION;
  return (kind << 7) | character.charCodeAt(0);
});

/** Three integers hold this many ASCII characters, and a leading 1 that marks the length. */
const PACKED_LENGTH = 13;
const CACHE_BITS = 16;

/** Turns texts into word ids. Answers are cached, so `idOf` must always give one word the same id. */
export class WordScanner {
  readonly #idOf: (word: string) => number;
  /** In each slot, a packed word and its id. A word replaces whichever one had its slot. */
  readonly #cache = new Int32Array(4 << CACHE_BITS);
  #ids = new Int32Array(0);

  constructor(idOf: (word: string) => number) {
    this.#idOf = idOf;
  }

  /** The id of each word of a UTF-8 text, in order. Valid until the next call. */
  scan(bytes: Buffer): Int32Array {
    const length = bytes.length;
    // No character, once decomposed, makes more words than it has bytes.
    if (this.#ids.length < length) this.#ids = new Int32Array(2 * length);
    const ids = this.#ids;
    const cache = this.#cache;
    let count = 0;
    let at = 0;
    while (at < length) {
      let entry = BYTES[bytes[at]!]!;
      const kind = entry >> 7;
      if (kind === SPACE) {
        at++;
        continue;
      }
      const start = at;
      let low = 1;
      let middle = 0;
      let high = 0;
      do {
        high = (high << 7) | (middle >>> 25);
        middle = (middle << 7) | (low >>> 25);
        low = (low << 7) | (entry & 127);
        entry = ++at < length ? BYTES[bytes[at]!]! : 0;
      } while (entry >> 7 === kind);

      if (kind === NOT_ASCII || entry >> 7 === NOT_ASCII) {
        while (at < length && BYTES[bytes[at]!]! >> 7 !== SPACE) at++;
        for (const word of splitWords(bytes.toString("utf8", start, at))) ids[count++] = this.#idOf(word);
      } else if (at - start > PACKED_LENGTH) {
        ids[count++] = this.#lookUp(bytes, start, at);
      } else {
        const hash = Math.imul(low ^ Math.imul(middle ^ Math.imul(high, 0xc2b2ae35), 0x85ebca6b), 0x9e3779b1);
        const slot = (hash >>> (32 - CACHE_BITS)) << 2;
        if (cache[slot] !== low || cache[slot + 1] !== middle || cache[slot + 2] !== high) {
          cache[slot] = low;
          cache[slot + 1] = middle;
          cache[slot + 2] = high;
          cache[slot + 3] = this.#lookUp(bytes, start, at);
        }
        ids[count++] = cache[slot + 3]!;
      }
    }
    return ids.subarray(0, count);
  }

  #lookUp(ascii: Buffer, start: number, end: number): number {
    return this.#idOf(ascii.toString("latin1", start, end).toLowerCase());
  }
}
