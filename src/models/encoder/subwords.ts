// An application as an encoder reads it: `[CLS] section [SEP] section [SEP]`, in the backbone's own subwords.
import type { Encoding, Tokenizer } from "tokenizers";
import type { Inputs } from "../../features/inputs.js";
import { TextReader, type Texts } from "../../features/texts.js";
import type { Section } from "../../patent/application.js";
import { classLevels } from "../../patent/classes.js";
import { parseTokenizer } from "../network/backbone-files.js";
import type { Spelling, TokenizedRow } from "../network/kind.js";
import { startsOf } from "../network/text-starts.js";

export interface Layout {
  sections: readonly Section[];
  /** Put the title, filing year and subclass first. */
  conditional: boolean;
  maxTokens: number;
}

/** Shares `room` equally among the texts. What a short one does not need goes to the others. */
export function shareRoom(lengths: readonly number[], room: number): number[] {
  const shares = lengths.map(() => 0);
  let left = room;
  [...lengths.keys()]
    .sort((a, b) => lengths[a]! - lengths[b]!)
    .forEach((index, rank) => {
      shares[index] = Math.min(lengths[index]!, Math.floor(left / (lengths.length - rank)));
      left -= shares[index];
    });
  return shares;
}

/** What HUPD's universal classifier puts before a section, but with the filing year: the issue year is the label. */
function conditionsOf(inputs: Inputs, section: Section): string[] {
  using titles = inputs.texts.title && new TextReader(inputs.texts.title);
  const name = section[0]!.toUpperCase() + section.slice(1);
  return inputs.filings.map(({ year, classCode }, row) => {
    const subclass = classCode && classLevels(classCode)[2];
    const parts = ["Title", titles?.text(row).slice(0, 1000), "Year", year, "IPC", subclass, name];
    return `${parts.filter(Boolean).join(" ")} `;
  });
}

/** What is taken from one section's encoding: an item for each token. The text opens with `prefix`. */
type Reading<T> = (encoding: Encoding, source: { text: string; prefix: string; section: Section }) => T[];

/** The word that each token is a piece of, as the text spells it but in lower case. */
const readWords: Reading<Spelling> = (encoding, { text, prefix, section }) => {
  // Offsets count code points.
  const [characters, prefixLength] = [[...text], [...prefix].length];
  const [offsets, wordIds] = [encoding.getOffsets(), encoding.getWordIds()];
  const spans = new Map<unknown, [start: number, end: number]>();
  for (const [token, word] of wordIds.entries())
    spans.set(word, [spans.get(word)?.[0] ?? offsets[token]![0]!, offsets[token]![1]!]);
  const words = new Map<unknown, Spelling>();
  for (const [word, [start, end]] of spans) {
    // A byte-level tokenizer has tokens for line breaks and runs of spaces.
    const name = characters.slice(start, end).join("").trim().toLowerCase() || "(white space)";
    words.set(word, end <= prefixLength && prefix ? { name } : { name, section });
  }
  return wordIds.map((word) => words.get(word)!);
};

export class Subwords {
  readonly tokenizer: Tokenizer;
  /** The special tokens before and after a text. */
  readonly frame: readonly [number, number];

  private constructor(tokenizer: Tokenizer, frame: number[]) {
    this.tokenizer = tokenizer;
    this.frame = [frame[0]!, frame[1]!];
  }

  /** From the text of a tokenizer.json. `vocabulary` is the size of the model's table, and `file` is for errors. */
  static async parse(json: string, vocabulary: number, file: string): Promise<Subwords> {
    const tokenizer = await parseTokenizer(json, { vocabulary, specialTokens: 2 }, file);
    return new Subwords(tokenizer, (await tokenizer.encode("")).getIds());
  }

  tokenize(inputs: Inputs, layout: Layout): Promise<TokenizedRow[]> {
    return this.#layOut(inputs, layout, (encoding) => encoding.getIds(), this.frame);
  }

  /** The start of each of some plain texts. */
  async tokenizeTexts(texts: Texts, maxTokens: number): Promise<Pick<TokenizedRow, "ids">[]> {
    const rows = await startsOf(this.tokenizer, texts, [], maxTokens, (encoding) => encoding.getIds());
    return rows.map((ids) => ({ ids: [this.frame[0], ...ids.slice(0, maxTokens - 2), this.frame[1]] }));
  }

  /** The word behind each token of the first row. */
  async spell(input: Inputs, layout: Layout): Promise<Spelling[]> {
    return (await this.#layOut(input, layout, readWords, [null, null]))[0]!.ids;
  }

  async #layOut<T>(
    inputs: Inputs,
    { sections, conditional, maxTokens }: Layout,
    read: Reading<T>,
    [first, separator]: readonly [T, T],
  ): Promise<{ ids: T[]; cut: boolean }[]> {
    const bySection: T[][][] = [];
    for (const section of sections) {
      const prefixes = conditional && section === sections[0] ? conditionsOf(inputs, section) : [];
      bySection.push(
        await startsOf(this.tokenizer, inputs.texts[section]!, prefixes, maxTokens, (encoding, text, prefix) =>
          read(encoding, { text, prefix, section }),
        ),
      );
    }
    return inputs.filings.map((_, row) => {
      const texts = bySection.map((rows) => rows[row]!);
      const lengths = texts.map((ids) => ids.length);
      const shares = shareRoom(lengths, maxTokens - 1 - sections.length);
      return {
        ids: [first, ...texts.flatMap((ids, index) => [...ids.slice(0, shares[index]), separator])],
        cut: shares.some((share, index) => share < lengths[index]!),
      };
    });
  }
}
