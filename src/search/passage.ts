// The stretch of a match that has most of what the query asked for.
import { splitWords } from "../features/words.js";
import type { Section } from "../patent/application.js";
import { termOf } from "./lexicon.js";

const PASSAGE_WORDS = 45;
/** Bounds the work for one match. */
const SEARCHED_CHARACTERS = 30_000;

export interface Passage {
  section: Section;
  /** With an ellipsis where it starts or ends inside a sentence. */
  text: string;
  /** Its words that the query has too, as it spells them. */
  words: string[];
}

const endsSentence = (word: string | undefined): boolean => word === undefined || /[.;:]$/.test(word);

/** Returns a function that finds the passage among an application's sections. `weights` are the query's, by term. */
export function passageFinder(
  weights: ReadonlyMap<string, number>,
  sections: readonly Section[],
): (texts: readonly string[]) => Passage {
  const known = new Map<string, string[]>();
  const termsIn = (word: string): string[] => {
    if (!known.has(word))
      known.set(
        word,
        splitWords(word)
          .flatMap((part) => termOf(part) ?? [])
          .filter((term) => weights.has(term)),
      );
    return known.get(word)!;
  };

  return (texts) => {
    let best = { score: -1, section: sections[0]!, words: [] as string[], start: 0 };
    for (const [index, section] of sections.entries()) {
      const words = texts[index]!.slice(0, SEARCHED_CHARACTERS).match(/\S+/g) ?? [];
      // The title is shown anyway, so it serves only where nothing else is indexed.
      if (section === "title" && texts.some((text, other) => other !== index && text !== "")) continue;
      for (let start = 0, last = -PASSAGE_WORDS; start < words.length; start++) {
        if (!endsSentence(words[start - 1]) && start - last < PASSAGE_WORDS / 2) continue;
        last = start;
        let score = 0;
        for (const term of new Set(words.slice(start, start + PASSAGE_WORDS).flatMap(termsIn)))
          score += weights.get(term)!;
        if (score > best.score) best = { score, section, words, start };
      }
    }
    const { section, words, start } = best;
    const shown = words.slice(start, start + PASSAGE_WORDS);
    const isCut = start + shown.length < words.length && !endsSentence(shown.at(-1));
    const matching = shown
      .filter((word) => termsIn(word).length > 0)
      .map((word) => word.replace(/^\p{P}+|(?<!\p{P})\p{P}+$/gu, ""));
    return {
      section,
      text: `${endsSentence(words[start - 1]) ? "" : "…"}${shown.join(" ")}${isCut ? "…" : ""}`,
      words: [...new Set(matching)],
    };
  };
}
