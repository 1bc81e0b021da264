// ROUGE (Lin, 2004) as Google's rouge-score computes it with `use_stemmer=True`.

import { porterStem } from "../../porter.js";
import { countNgrams, sharedNgrams } from "./ngrams.js";

/** F1 scores from 0 to 1. */
export interface Rouge {
  rouge1: number;
  rouge2: number;
  /** From the longest common subsequence of the whole texts, not sentence by sentence. */
  rougeL: number;
}

function tokenize(text: string): string[] {
  return (text.toLowerCase().match(/[a-z0-9]+/g) ?? []).map((word) => (word.length > 3 ? porterStem(word) : word));
}

function longestCommonSubsequence(first: readonly string[], second: readonly string[]): number {
  const lengths = new Uint32Array(second.length + 1);
  for (const token of first) {
    let diagonal = 0;
    for (let end = 1; end <= second.length; end++) {
      const above = lengths[end]!;
      lengths[end] = token === second[end - 1] ? diagonal + 1 : Math.max(above, lengths[end - 1]!);
      diagonal = above;
    }
  }
  return lengths[second.length]!;
}

/** @example rouge("The rotors turn.", "A rotor turning").rouge1 // 2/3 */
export function rouge(reference: string, candidate: string): Rouge {
  const [wanted, found] = [tokenize(reference), tokenize(candidate)];
  const f1 = (shared: number, n: number): number =>
    shared === 0 ? 0 : (2 * shared) / (countNgrams(wanted, n) + countNgrams(found, n));
  return {
    rouge1: f1(sharedNgrams(wanted, found, 1), 1),
    rouge2: f1(sharedNgrams(wanted, found, 2), 2),
    rougeL: f1(longestCommonSubsequence(wanted, found), 1),
  };
}
