// The papers' word tokens: Hugging Face's NFD, Lowercase and StripAccents, then its Whitespace pre-tokenizer.
// `splitWords` is the definition. `WordScanner` gives the same words from UTF-8 bytes, making a string of very few.

const SPACE = 0;
const WORD_CHARACTER = 1;
const PUNCTUATION = 2;
const NOT_ASCII = 3;

interface Folded {
  character: string;
  kind: number;
}

const folded = new Map<number, Folded[]>();

/** What a code point becomes: nothing for an accent, and several characters for a Hangul syllable. */
function fold(codePoint: number): Folded[] {
  let characters = folded.get(codePoint);
  if (characters) return characters;
  const plain = String.fromCodePoint(codePoint).normalize("NFD").toLowerCase().replace(/\p{M}/gu, "");
  characters = Array.from(plain, (character) => ({ character, kind: kindOf(character) }));
  folded.set(codePoint, characters);
  return characters;
}

function kindOf(character: string): number {
  if (/\p{White_Space}/u.test(character)) return SPACE;
  return /[\p{Alphabetic}\p{Nd}\p{Pc}\p{Join_Control}]/u.test(character) ? WORD_CHARACTER : PUNCTUATION;
}

/** Runs of word characters and runs of punctuation, in lower case and without accents. */
export function splitWords(text: string): string[] {
  const words: string[] = [];
  let previous = SPACE;
  for (let at = 0; at < text.length; at++) {
    const codePoint = text.codePointAt(at)!;
    if (codePoint > 0xffff) at++;
    for (const { character, kind } of fold(codePoint)) {
      if (kind !== SPACE && kind === previous) words[words.length - 1] += character;
      else if (kind !== SPACE) words.push(character);
      previous = kind;
    }
  }
  return words;
}

/** Each byte's kind, above its lower-case form in the low seven bits. */
const BYTES = Uint16Array.from({ length: 256 }, (_, byte) => {
  const character = String.fromCharCode(byte).toLowerCase();
  return byte < 128 ? (kindOf(character) << 7) | character.charCodeAt(0) : NOT_ASCII << 7;
});

/** Three integers hold this many ASCII characters, and a leading 1 that marks the length. */
const PACKED_LENGTH = 13;
const CACHE_BITS = 17;
/** Bounds on the cache of the runs that cannot be packed. */
const MAX_RUNS = 2 ** 16;
const MAX_RUN_BYTES = 64;

/** Turns texts into word ids. Answers are cached, so `idOf` must always give one word the same id. */
export class WordScanner {
  readonly #idOf: (word: string) => number;
  /** In each slot, a packed word and its id. A hash has two: its first word keeps one, and the rest share the other. */
  readonly #cache = new Int32Array(8 << CACHE_BITS);
  /** The ids of the words in a run of bytes that is too long to pack, or not ASCII. */
  readonly #runs = new Map<string, number[]>();
  #ids = new Int32Array(0);

  constructor(idOf: (word: string) => number) {
    this.#idOf = idOf;
  }

  /** The id of each word of a UTF-8 text, in order. Valid until the next call. */
  scan(bytes: Buffer): Int32Array {
    const length = bytes.length | 0;
    // No character, once decomposed, makes more words than it has bytes.
    if (this.#ids.length < length) this.#ids = new Int32Array(2 * length);
    const ids = this.#ids;
    const cache = this.#cache;
    const table = BYTES;
    let count = 0;
    let at = 0;
    while (at < length) {
      let entry = table[bytes[at]!]!;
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
        at = (at + 1) | 0;
        entry = at < length ? table[bytes[at]!]! : 0;
      } while (entry >> 7 === kind);

      if (kind === NOT_ASCII || entry >> 7 === NOT_ASCII) {
        while (at < length && table[bytes[at]!]! >> 7 !== SPACE) at++;
        count = this.#addRun(bytes, start, at, count);
      } else if (at - start > PACKED_LENGTH) {
        count = this.#addRun(bytes, start, at, count);
      } else {
        const hash = Math.imul(low ^ Math.imul(middle ^ Math.imul(high, 0xc2b2ae35), 0x85ebca6b), 0x9e3779b1);
        let slot = (hash >>> (32 - CACHE_BITS)) << 3;
        if (cache[slot] !== low || cache[slot + 1] !== middle || cache[slot + 2] !== high) {
          if (cache[slot]! | cache[slot + 1]! | cache[slot + 2]!) slot += 4;
          if (cache[slot] !== low || cache[slot + 1] !== middle || cache[slot + 2] !== high) {
            cache[slot] = low;
            cache[slot + 1] = middle;
            cache[slot + 2] = high;
            cache[slot + 3] = this.#idOf(bytes.toString("latin1", start, at).toLowerCase());
          }
        }
        ids[count++] = cache[slot + 3]!;
        if (entry >> 7 === SPACE) at++;
      }
    }
    return ids.subarray(0, count);
  }

  /** Writes the ids of a run's words from `#ids[first]` on, and returns where they end. */
  #addRun(bytes: Buffer, start: number, end: number, first: number): number {
    const key = bytes.toString("latin1", start, end);
    let ids = this.#runs.get(key);
    if (!ids) {
      ids = splitWords(bytes.toString("utf8", start, end)).map((word) => this.#idOf(word));
      if (this.#runs.size === MAX_RUNS) this.#runs.clear();
      if (key.length <= MAX_RUN_BYTES) this.#runs.set(key, ids);
    }
    for (let i = 0; i < ids.length; i++) this.#ids[first + i] = ids[i]!;
    return first + ids.length;
  }
}
