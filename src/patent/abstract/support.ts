// How much of an abstract's wording its source has. Wording is measured in pairs of neighbouring words.
import type { Section } from "../application.js";
import { outlineClaims } from "../claims/parse-claims.js";
import { splitSentences } from "./excerpts.js";
import { plainWords } from "./plain-words.js";

const QUOTED_CHARACTERS = 160;

function pairsOf(text: string): string[] {
  const words =
    plainWords(text)
      .toLowerCase()
      .match(/[\p{L}\p{N}]+/gu) ?? [];
  const stems = words.map((word) => word.slice(0, 6));
  return stems.slice(1).map((stem, index) => `${stems[index]} ${stem}`);
}

function shareIn(pairs: readonly string[], known: ReadonlySet<string>): number {
  return pairs.filter((pair) => known.has(pair)).length / pairs.length || 0;
}

export function supportedShare(abstract: string, source: string): number {
  return shareIn(pairsOf(abstract), new Set(pairsOf(source)));
}

export interface SentenceSource {
  sentence: string;
  /** The share of its word pairs that the source has anywhere. Where it is low, check that the sentence is true. */
  support: number;
  /** The claim, or the start of the sentence, that has most of them: `claim 3`. Null where none has any. */
  from: string | null;
}

export function sentenceSources(
  abstract: string,
  { section, text }: { section: Section; text: string },
): SentenceSource[] {
  const pieces =
    section === "claims"
      ? outlineClaims(text).map(({ number, body }) => ({
          name: `claim ${number}`,
          text: text.slice(body.start, body.end),
        }))
      : splitSentences(text).map((own) => ({ name: own.slice(0, QUOTED_CHARACTERS), text: own }));
  const known = pieces.map((piece) => new Set(pairsOf(piece.text)));
  const all = new Set(known.flatMap((own) => [...own]));
  return splitSentences(abstract).map((sentence) => {
    const pairs = pairsOf(sentence);
    const shares = known.map((own) => shareIn(pairs, own));
    const best = shares.reduce((most, share) => Math.max(most, share), 0);
    return { sentence, support: shareIn(pairs, all), from: best > 0 ? pieces[shares.indexOf(best)]!.name : null };
  });
}
