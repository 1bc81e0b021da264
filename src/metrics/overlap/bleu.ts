// Corpus BLEU (Papineni et al., 2002) with sacreBLEU's defaults: case kept, the 13a tokenizer, exponential smoothing.
import { countNgrams, sharedNgrams } from "./ngrams.js";

const ORDERS = [1, 2, 3, 4];
// What Python's str.split takes for white space.
// biome-ignore lint/suspicious/noControlCharactersInRegex: the separators \x1c to \x1f are among them
const WORD = /[^\p{White_Space}\x1c-\x1f]+/gu;

function tokenize(text: string): string[] {
  const plain = text
    .trimEnd()
    .replaceAll("<skipped>", "")
    .replaceAll("-\n", "")
    .replaceAll("&quot;", '"')
    .replaceAll("&amp;", "&")
    .replaceAll("&lt;", "<")
    .replaceAll("&gt;", ">");
  // Punctuation stands alone, except an apostrophe, a hyphen that follows no digit, and a point or comma in a number.
  const spaced = ` ${plain} `
    .replace(/[!-&(-+/:-@[-`{-~]/g, " $& ")
    .replace(/(\D)([.,])/gu, "$1 $2 ")
    .replace(/([.,])(\D)/gu, " $1 $2")
    .replace(/(\d)-/g, "$1 - ");
  return spaced.match(WORD) ?? [];
}

/** What BLEU needs of one pair, to be summed over a corpus: the reference's length, then matches and totals by order. */
export function bleuCounts(reference: string, candidate: string): number[] {
  const [wanted, found] = [tokenize(reference), tokenize(candidate)];
  return [wanted.length, ...ORDERS.flatMap((n) => [sharedNgrams(wanted, found, n), countNgrams(found, n)])];
}

/** From 0 to 1. */
export function bleuOfCounts([referenceLength, ...counts]: readonly number[]): number {
  let [logPrecisions, smoothing] = [0, 1];
  for (const n of ORDERS) {
    const [matches, total] = [counts[2 * n - 2]!, counts[2 * n - 1]!];
    if (total === 0 || counts[0] === 0) return 0;
    if (matches === 0) smoothing /= 2;
    logPrecisions += Math.log((matches || smoothing) / total);
  }
  const logBrevity = Math.min(0, 1 - referenceLength! / counts[1]!);
  return Math.exp(logBrevity + logPrecisions / ORDERS.length);
}
