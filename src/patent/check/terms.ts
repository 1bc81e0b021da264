// The words and noun phrases of a claim. There is no tagger: claims use few function words and verbs, which are listed.
import { porterStem } from "../../porter.js";
import type { Span } from "../claims/claim.js";

export interface Token extends Span {
  /** In lower case. A mark of punctuation is a token too. */
  word: string;
  /** The stem of each part of a hyphenated word. None for punctuation. */
  stems: string[];
}

export const wordSet = (words: string): ReadonlySet<string> => new Set(words.split(/\s+/));

export const DEFINITE = wordSet("the said");
export const ORDINALS = wordSet("first second third fourth fifth sixth seventh eighth ninth tenth");

const OPENS_PHRASE = wordSet(
  "a an the said each every any all some no its their this these those both either another one two three four more less at",
);
const FUNCTION_WORDS =
  wordSet(`of in on to for from by with within without into onto upon over under above below between among amongst through
  throughout across along around about against after before during until since via per toward towards near than as and or and/or nor but not
  if when whenever while where wherein whereby whether that which who whom whose so such then thereby therein thereof thereon thereto therefrom
  therewith therebetween therethrough also further only together ex itself themselves it they there once beyond behind beneath versus vs plus minus except
  up down out off away apart again alone downward upward first/second`);
const VERBS =
  wordSet(`is are was were be been being has have had having do does did can could may might must shall should will would comprise
  comprises comprising include includes including consist consists consisting contain contains containing undergo undergoes
  using based according relative adjacent capable operable responsive sufficient suitable indicative corresponding present prior due equal
  proximate opposite made set held taken shown given bound known found drawn run`);

const stems = new Map<string, string>();

/** Porter's, but Latin plurals meet their singulars, and a "generator" stays apart from "generating". */
function stemOf(word: string): string {
  if (stems.size > 100_000) stems.clear();
  if (!stems.has(word)) {
    const single = word
      .replace(/sis$/, "se")
      .replace(/(?<=[a-z]{2})(?:ices|ix|ex|ae|us|i|um|as?)$/, "")
      .replace(/is(?=e|ing|ation)/, "iz");
    stems.set(
      word,
      /[a-z]{3}[eo]rs?$/.test(word)
        ? word.replace(/s$/, "")
        : porterStem(single.replace(/(?<=[a-z]{2}er)(?:ed|ing)$/, "")),
    );
  }
  return stems.get(word)!;
}

export function tokenize(text: string, { start, end }: Span): Token[] {
  return Array.from(
    text.slice(start, end).matchAll(/[\p{L}\p{N}]+(?:[-‐‑/.'’′+][\p{L}\p{N}]+)*[′+]?|\S/gu),
    ({ 0: own, index }) => {
      const word = own.toLowerCase();
      const parts = word.replace(/['’]s$/, "").match(/[\p{L}\p{N}]+/gu) ?? [];
      return { word, stems: parts.map(stemOf), start: start + index, end: start + index + own.length };
    },
  );
}

export const isParticiple = (word: string): boolean =>
  /[a-z]{2}(?:ed|ing)$/.test(word) && !/(?:eed|^ring|string|spring)$/.test(word);

export const isFunctionWord = ({ word, stems }: Token): boolean =>
  stems.length === 0 || OPENS_PHRASE.has(word) || FUNCTION_WORDS.has(word) || VERBS.has(word);

const isAdverb = ({ word }: Token): boolean => /^[a-z]{4,}(?<!assemb|supp|fami|anoma)ly$/.test(word);

/** The words of the noun phrase that starts at `from`, as far as it can reach. Its end may still be a verb. */
export function phraseAt(tokens: readonly Token[], from: number): Token[] {
  const ahead = tokens
    .slice(from, from + 5)
    .map(({ word }) => word)
    .join(" ");
  const quantifier =
    /^(?:at least \w+(?: of)?|\w+ or more(?: of)?|(?:\w+ )?(?:plurality|set|pair|number|series) of)(?= )/.exec(
      ahead,
    )?.[0];
  let at =
    from +
    (quantifier && !/ (?:the|said)\b/.test(ahead.slice(quantifier.length, quantifier.length + 5))
      ? quantifier.split(" ").length
      : 0);
  const phrase: Token[] = [];
  for (; phrase.length < 8 && tokens[at] && !isFunctionWord(tokens[at]!); at++) {
    if (!isAdverb(tokens[at]!)) phrase.push(tokens[at]!);
    else if (phrase.length > 0) break;
  }
  return phrase;
}
