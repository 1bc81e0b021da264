// An application as an encoder reads it: `[CLS] section [SEP] section [SEP]`, in the backbone's own subwords.
import { Tokenizer } from "tokenizers";
import { messageOf, PatentlabError } from "../../errors.js";
import type { Inputs } from "../../features/inputs.js";
import { TextReader } from "../../features/texts.js";
import type { Section } from "../../patent/application.js";
import { classLevels } from "../../patent/classes.js";
import type { TokenizedRow } from "../network/kind.js";

// Only the start of a long text is tokenized. The spare tokens keep a word that this cuts in two out of what is used.
const BYTES_PER_TOKEN = 6;
const SPARE_TOKENS = 100;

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

export class Subwords {
  readonly #tokenizer: Tokenizer;
  readonly #first: number;
  readonly #separator: number;

  private constructor(tokenizer: Tokenizer, first: number, separator: number) {
    this.#tokenizer = tokenizer;
    this.#first = first;
    this.#separator = separator;
  }

  /** From the text of a tokenizer.json. `vocabulary` is the size of the model's table, and `file` is for errors. */
  static async parse(json: string, vocabulary: number, file: string): Promise<Subwords> {
    try {
      const tokenizer = Tokenizer.fromString(json);
      tokenizer.disablePadding();
      tokenizer.disableTruncation();
      const frame = (await tokenizer.encode("")).getIds();
      if (frame.length !== 2) throw new Error("it does not put one special token at each end of a text");
      if (tokenizer.getVocabSize() > vocabulary) throw new Error(`it has more tokens than the model's ${vocabulary}`);
      return new Subwords(tokenizer, frame[0]!, frame[1]!);
    } catch (error) {
      throw new PatentlabError("input", `${file} cannot be used: ${messageOf(error)}. Get the model's own again.`);
    }
  }

  async tokenize(inputs: Inputs, { sections, conditional, maxTokens }: Layout): Promise<TokenizedRow[]> {
    const bySection: number[][][] = [];
    for (const section of sections) {
      const prefixes = conditional && section === sections[0] ? conditionsOf(inputs, section) : [];
      bySection.push(await this.#startsOf(inputs, section, prefixes, maxTokens + SPARE_TOKENS));
    }
    return inputs.filings.map((_, row) => {
      const texts = bySection.map((rows) => rows[row]!);
      const lengths = texts.map((ids) => ids.length);
      const shares = shareRoom(lengths, maxTokens - 1 - sections.length);
      return {
        ids: [this.#first, ...texts.flatMap((ids, index) => [...ids.slice(0, shares[index]), this.#separator])],
        cut: shares.some((share, index) => share < lengths[index]!),
      };
    });
  }

  /** Each row's ids: all of them, or at least `wanted`. */
  async #startsOf(inputs: Inputs, section: Section, prefixes: string[], wanted: number): Promise<number[][]> {
    const texts = inputs.texts[section]!;
    using reader = new TextReader(texts);
    const ids: number[][] = [];
    let pending = [...inputs.filings.keys()];
    for (let bytes = BYTES_PER_TOKEN * wanted; pending.length > 0; bytes *= 4) {
      const starts = pending.map((row) => (prefixes[row] ?? "") + reader.bytes(row).toString("utf8", 0, bytes));
      const encodings = await this.#tokenizer.encodeBatch(starts, { addSpecialTokens: false });
      pending.forEach((row, index) => {
        ids[row] = encodings[index]!.getIds();
      });
      pending = pending.filter((row) => ids[row]!.length < wanted && texts.lengths[row]! > bytes);
    }
    return ids;
  }
}
