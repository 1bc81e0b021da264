// Words and their ids. Counting keeps to bounded memory by reading the rows in a shuffled order and admitting new words
// only until the index is full: the counts of admitted words are exact, and a word that is missing from so large a
// random sample is too rare for any vocabulary.
import { breathe, type Monitor, startStep } from "../progress.js";
import { Random } from "../random.js";
import { TextReader, type Texts } from "./texts.js";
import { WordScanner } from "./words.js";

/** The id of a word that is not in the vocabulary. */
export const UNKNOWN_WORD = -1;
export const MAX_WORDS = 2 ** 20;
const MAX_CHARACTERS = 2 ** 25;
const BYTES_PER_BREATH = 2 ** 22;

/** A fixed list of words. A word's id is its place in `words`, which is all there is to save. */
export class Vocabulary {
  readonly words: readonly string[];
  readonly #scanner: WordScanner;

  constructor(words: readonly string[]) {
    const ids = new Map<string, number>();
    for (let id = 0; id < words.length; id++) ids.set(words[id]!, id);
    this.words = words;
    this.#scanner = new WordScanner((word) => ids.get(word) ?? UNKNOWN_WORD);
  }

  /** One id for each of `splitWords(text)`, in order: `UNKNOWN_WORD`, or an index into `words`. */
  encode(text: string | Buffer): Int32Array {
    return this.#scanner.scan(typeof text === "string" ? Buffer.from(text) : text).slice();
  }
}

/** Gives words their ids as they first appear, and counts them. */
export class WordIndex {
  readonly words: string[] = [];
  readonly #ids = new Map<string, number>();
  readonly #counts: Float64Array;
  readonly #scanner = new WordScanner((word) => this.#ids.get(word) ?? this.#admit(word));
  #characters = 0;

  constructor(capacity: number = MAX_WORDS) {
    this.#counts = new Float64Array(capacity);
  }

  /** Counts a text's words and returns their ids, which are valid until the next call. */
  add(bytes: Buffer): Int32Array {
    const ids = this.#scanner.scan(bytes);
    const counts = this.#counts;
    for (let i = 0; i < ids.length; i++) if (ids[i] !== UNKNOWN_WORD) counts[ids[i]!]!++;
    return ids;
  }

  /** The ids of the most frequent words, most frequent first, with ties in the order of the words. */
  mostFrequent({ size = 10_000, minFrequency = 3 }: VocabularyOptions): number[] {
    const [counts, words] = [this.#counts, this.words];
    return [...words.keys()]
      .filter((id) => counts[id]! >= minFrequency)
      .sort((a, b) => counts[b]! - counts[a]! || (words[a]! < words[b]! ? -1 : 1))
      .slice(0, size);
  }

  #admit(word: string): number {
    if (this.words.length === this.#counts.length || this.#characters + word.length > MAX_CHARACTERS) {
      return UNKNOWN_WORD;
    }
    this.#characters += word.length;
    this.#ids.set(word, this.words.length);
    return this.words.push(word) - 1;
  }
}

export interface VocabularyOptions {
  /** The most words. Default: 10,000. */
  size?: number;
  /** The fewest occurrences of a word. Default: 3. */
  minFrequency?: number;
}

/** Visits every row once, in an order that depends only on how many there are. Rows are numbered through `parts`. */
export async function readShuffled(
  parts: readonly Texts[],
  step: string,
  monitor: Monitor,
  visit: (bytes: Buffer, row: number) => void,
): Promise<void> {
  const total = parts.reduce((sum, texts) => sum + texts.lengths.length, 0);
  const order = new Random(0, "reading order").shuffle(new Uint32Array(total).map((_, row) => row));
  const report = startStep(monitor, step, "applications", total);
  const readers: TextReader[] = [];
  try {
    for (const texts of parts) readers.push(new TextReader(texts));
    let sinceBreath = BYTES_PER_BREATH;
    for (let done = 0; done < total; done++) {
      if (sinceBreath >= BYTES_PER_BREATH) {
        sinceBreath = 0;
        report(done);
        await breathe(monitor);
      }
      let part = 0;
      let row = order[done]!;
      while (row >= parts[part]!.lengths.length) row -= parts[part++]!.lengths.length;
      const bytes = readers[part]!.bytes(row);
      sinceBreath += bytes.length;
      visit(bytes, order[done]!);
    }
    report(total);
  } finally {
    for (const reader of readers) reader[Symbol.dispose]();
  }
}

/** The papers' vocabulary: the most frequent words of all the given texts. */
export async function buildVocabulary(
  texts: readonly Texts[],
  options: VocabularyOptions = {},
  monitor: Monitor = {},
): Promise<Vocabulary> {
  const index = new WordIndex();
  await readShuffled(texts, "Counting words", monitor, (bytes) => index.add(bytes));
  return new Vocabulary(index.mostFrequent(options).map((id) => index.words[id]!));
}
