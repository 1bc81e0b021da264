// From a network's tokens and columns back to the words and fields that a user knows.
import { FILING_FIELDS, type Filing } from "../../features/inputs.js";
import type { Attributions } from "../../neural/messages.js";
import type { Contribution, WordWeight } from "../model.js";
import type { Spelling } from "./kind.js";
import type { Column } from "./metadata.js";

/** One contribution for each field, and for each word of a section over all its pieces and uses. Largest first. */
export function contributionsOf(
  { tokens, fields }: Attributions,
  spellings: readonly Spelling[],
  columns: readonly Column[],
  filing: Filing,
): Contribution[] {
  const parts: Contribution[] = [
    ...spellings.flatMap((word, token): Contribution[] =>
      word ? [{ kind: "word", ...word, effect: tokens[token]! }] : [],
    ),
    ...columns.map(
      ({ field }, column): Contribution => ({
        kind: "metadata",
        name: field,
        value: filing[FILING_FIELDS[field]],
        effect: fields[column]!,
      }),
    ),
  ];
  const joined = new Map<string, Contribution>();
  for (const part of parts) {
    const key = `${part.kind} ${part.section} ${part.name}`;
    joined.set(key, { ...part, effect: part.effect + (joined.get(key)?.effect ?? 0) });
  }
  return [...joined.values()].sort((a, b) => Math.abs(b.effect) - Math.abs(a.effect));
}

/**
 * The words that most raise a class above the mean of the others. `scores` holds log probabilities for each word as a
 * text of its own, and then for the empty text.
 */
export function strongestWords(
  words: readonly string[],
  scores: Float32Array,
  label: number,
  count: number,
): WordWeight[] {
  const classCount = scores.length / (words.length + 1);
  const margin = (row: number): number => {
    const own = scores.subarray(row * classCount, (row + 1) * classCount);
    return own.reduce((sum, other) => sum + own[label]! - other, 0) / (classCount - 1);
  };
  const empty = margin(words.length);
  return words
    .map((word, row) => ({ word, weight: margin(row) - empty }))
    .filter(({ weight }) => weight > 0)
    .sort((a, b) => b.weight - a.weight)
    .slice(0, count);
}
