import type { Contribution, WordWeight } from "./model.js";

export function scaled(contributions: readonly Contribution[], factor: number): Contribution[] {
  return contributions.map((part) => ({ ...part, effect: factor * part.effect }));
}

/** Adds up what several members say of the same word or field. */
export function merged(contributions: readonly Contribution[]): Contribution[] {
  const byKey = new Map<string, Contribution>();
  for (const part of contributions) {
    const key = `${part.kind} ${part.section} ${part.name}`;
    byKey.set(key, { ...part, effect: part.effect + (byKey.get(key)?.effect ?? 0) });
  }
  return [...byKey.values()];
}

/** The strongest of several models' words, each model's scaled by its weight. */
export function mergedWords(
  lists: readonly { words: readonly WordWeight[]; scale: number }[],
  count: number,
): WordWeight[] {
  const parts = lists.flatMap(({ words, scale }) =>
    words.map(
      ({ word, section, weight }): Contribution => ({ kind: "word", name: word, section, effect: scale * weight }),
    ),
  );
  return merged(parts)
    .filter(({ effect }) => effect > 0)
    .sort((a, b) => b.effect - a.effect)
    .slice(0, count)
    .map(({ name, section, effect }) => ({ word: name, section, weight: effect }));
}
