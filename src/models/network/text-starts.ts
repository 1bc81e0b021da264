// Only the start of a long text is tokenized. The spare tokens keep a word that this cuts in two out of what is used.
import type { Encoding, Tokenizer } from "tokenizers";
import { TextReader, type Texts } from "../../features/texts.js";

const BYTES_PER_TOKEN = 6;
const SPARE_TOKENS = 100;

/** An item for each token of each row behind its prefix, with no special tokens: all of them, or more than `needed`. */
export async function startsOf<T>(
  tokenizer: Tokenizer,
  texts: Texts,
  prefixes: readonly string[],
  needed: number,
  read: (encoding: Encoding, text: string, prefix: string) => T[],
): Promise<T[][]> {
  const wanted = needed + SPARE_TOKENS;
  using reader = new TextReader(texts);
  const items: T[][] = [];
  let pending = [...texts.lengths.keys()];
  for (let bytes = BYTES_PER_TOKEN * wanted; pending.length > 0; bytes *= 4) {
    const starts = pending.map((row) => (prefixes[row] ?? "") + reader.bytes(row).toString("utf8", 0, bytes));
    const encodings = await tokenizer.encodeBatch(starts, { addSpecialTokens: false });
    pending.forEach((row, index) => {
      items[row] = read(encodings[index]!, starts[index]!, prefixes[row] ?? "");
    });
    pending = pending.filter((row) => items[row]!.length < wanted && texts.lengths[row]! > bytes);
  }
  return items;
}
