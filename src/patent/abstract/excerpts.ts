// Stretches of text that an abstract is made from, or is cut to.
import { PatentlabError } from "../../errors.js";
import type { ClaimOutline } from "../claims/claim.js";
import { outlineClaims } from "../claims/parse-claims.js";
import { countWords, cutAtPause } from "./plain-words.js";

/** 37 CFR 1.72(b). */
export const MAX_ABSTRACT_WORDS = 150;

/** Those that are neither cancelled nor empty. It fails if there is none. */
export function liveClaims<Claim extends ClaimOutline>(claims: readonly Claim[]): Claim[] {
  const live = claims.filter((claim) => claim.preamble !== null);
  if (live.length > 0) return live;
  const cause = claims.length > 0 ? "Every claim is cancelled or empty" : "There are no claims";
  throw new PatentlabError("input", `${cause}, so no abstract can be written. Give at least one live claim.`);
}

/** The first live claim, without its number. */
export function leadOfClaims(text: string): string {
  const { body } = liveClaims(outlineClaims(text))[0]!;
  return text.slice(body.start, body.end);
}

export function liveClaimsText(text: string): string {
  return liveClaims(outlineClaims(text))
    .map(({ span }) => text.slice(span.start, span.end))
    .join(" ");
}

export function splitSentences(text: string): string[] {
  return text
    .replace(/\s+/g, " ")
    .trim()
    .split(/(?<=[.?!])(?<!\b(?:FIGS?|Figs?|Nos?|Ser|Pat|U\.S|e\.g|i\.e|al|vs|[A-Z])\.) (?=[A-Z([])/)
    .filter(Boolean);
}

export function sentenceOf(words: string): string {
  return `${words.replace(/^[a-z](?![a-z]?[A-Z\d])/, (letter) => letter.toUpperCase()).replace(/[\s,;:.]$/, "")}.`;
}

/** As many of a text's sentences as fit in an abstract. One is cut only if most of the room would else go unused. */
export function wholeSentences(text: string): string {
  let kept = "";
  for (const sentence of splitSentences(text)) {
    const room = MAX_ABSTRACT_WORDS - countWords(kept);
    const fits = countWords(sentence) <= room;
    if (fits || room > MAX_ABSTRACT_WORDS / 3)
      kept = `${kept} ${sentenceOf(fits ? sentence : cutAtPause(sentence, room))}`.trim();
    if (!fits) break;
  }
  return kept;
}
