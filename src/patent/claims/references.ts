// Finds the words that refer to other claims, as applicants really write them, and leaves alone a claim that is about
// insurance claims.
import type { Span } from "./claim.js";
import { either, endOf, isAt, matchAt, pattern } from "./scan.js";

/** A reference as written, before it is resolved against the other claims. */
export interface Mention {
  span: Span;
  alternative: boolean;
  /** Inclusive ranges of numbers, all the earlier claims, or the one just before. */
  target: [from: number, to: number][] | "earlier" | "previous";
  /** The word that narrows "any preceding method claim". */
  only?: string;
}

const CLAIM_WORD = /claims?(?![a-z])|\b(?:clams?|cliams?|calims?|clain|clai|clim|claimi)(?=\s\d)/gi;
const NUMBER_WORDS = "one two three four five six seven eight nine ten eleven twelve".split(" ");
const FIRST_NUMBER = pattern(
  "iy",
  /(?:\(s\))?[.,:]?\s*(?:claims?\s+|of\s+|(?:nos?\.?|numbers?|#)\s*)?[([]?/,
  `(\\d{1,4}(?!\\d)|(?:${NUMBER_WORDS.join("|")})\\b(?!\\s(?:of|or\\smore))|[lI](?=,|\\swherein))`,
  /(?:(?<=[([]\d{1,4})[)\]])?/,
);
const NEXT_NUMBER = pattern(
  "iy",
  /\s{0,9}(?:([-‐‑–—−~]{1,2}|to|through|thru)|(?:,\s{0,9})?(and\/or|or|and|&)|[,/])/,
  /\s{0,9}(claims?\s{0,9})?(\d{1,4})(?!\d)/,
);
const QUANTITY = pattern(
  "iy",
  either(
    /\.\d|-[a-z]{3}|\s?[%°′]/,
    /\s?(?:[mμµnk]?[glm]|wt|weight|mol|parts?|percent|ppm|times|or\smore|(?:second|minute|hour|day|week|month|year)s?)\b/,
  ),
);
const CLAUSE_END = /\s*(?:[,;:.)]|$|or\b|where|further|charact|compris)/iy;

const CHOICE = /(?:any\s?one|any|either(?:\sone)?|(?:at\sleast\s)?one(?:\sor\smore)?|each|some)/.source;
const EARLIER = /(?:prece+ding|proceeding|foregoing|forgoing|previous|prior|earlier|above|afore-?\w{4,9})/.source;
const spaced = (source: string): string => source.replaceAll("\\s", "\\s{1,40}").replaceAll("{1,40}?", "{0,40}");
/** What stands before the word "claim": `any one of the preceding method `. */
const LEAD_IN = pattern(
  "iy",
  spaced(`(?<=\\b((?:(${CHOICE})\\s(?:of\\s)?)?(?:the\\s)?(?:(${EARLIER})\\s(?:(?!claim)(\\w{3,20})\\s)?)?))`),
);
const EARLIER_AFTER = /\s+(?:above|herein\s?above|preceding)\b/iy;
const CITING = /(?<=\b(?:according\s{1,9}to|accordance\s{1,9}with|(?:claimed|defined|recited|forth)\s{1,9}in)\s+)/iy;
const PREPOSITION = /(?<=\b(?:of|to|in)\s+)/iy;
const OTHER_SENSE = /(?<=\b(?:an?|each|said|insurance|medical|health|first|second|submitted|pending)\s+)/iy;
const ASIDE =
  /(?<=(?:\bsee(?:\salso)?|\bcf\.?|\bcompare|\bformerly|\bunlike|[([]\s?(?:note|was|old)\b[^)\]]{0,80})\s+)/iy;
const BODY_BEGUN = /\b(?:compris|consist|includ|where)|[:;]/i;
const WITHOUT_CLAIM_WORD =
  /^The\s[^,;:.]{1,80}?\s(?:of|according\sto|claimed\sin)\s(?=\d{1,4},?\s(?:wherein|where|further|in\swhich)\b)/;

function numberOf(word: string): number {
  return /\d/.test(word) ? Number(word) : Math.max(1, NUMBER_WORDS.indexOf(word.toLowerCase()) + 1);
}

/** Reads `1, 3 or 5-7`. In "the salt of claim 1 and 20 mg of water" it stops after the 1. */
function readNumbers(sentence: string, position: number, own: number): Mention | undefined {
  const first = matchAt(FIRST_NUMBER, sentence, position);
  if (!first || (isAt(QUANTITY, sentence, endOf(first)) && !isAt(CLAUSE_END, sentence, endOf(first)))) return undefined;
  const target: [number, number][] = [[numberOf(first[1]!), numberOf(first[1]!)]];
  let end = endOf(first);
  let alternative = false;
  for (let next = matchAt(NEXT_NUMBER, sentence, end); next; next = matchAt(NEXT_NUMBER, sentence, end)) {
    const [, range, conjunction, claimWord, digits] = next;
    const number = Number(digits);
    const plausible = number < own || isAt(CLAUSE_END, sentence, endOf(next));
    if (!claimWord && (!plausible || isAt(QUANTITY, sentence, endOf(next)))) break;
    const last = target.at(-1)!;
    if (range && number > last[1]) last[1] = number;
    else target.push([number, number]);
    alternative ||= conjunction?.toLowerCase() === "or";
    end = endOf(next);
  }
  return { span: { start: position, end }, alternative, target };
}

function mentionAt(sentence: string, word: RegExpExecArray, own: number, bodyStart: () => number): Mention | undefined {
  const [, leadIn = "", choice, earlier, only] = matchAt(LEAD_IN, sentence, word.index) ?? [];
  const start = word.index - leadIn.length;
  if (isAt(ASIDE, sentence, start)) return undefined;

  const numbered = readNumbers(sentence, endOf(word), own);
  if (numbered) {
    if (isAt(OTHER_SENSE, sentence, word.index)) return undefined;
    return { ...numbered, span: { start, end: numbered.span.end }, alternative: numbered.alternative || !!choice };
  }

  const after = matchAt(EARLIER_AFTER, sentence, endOf(word));
  const span = { start, end: endOf(after ?? word) };
  const cited = isAt(CITING, sentence, start);
  const inPreamble = isAt(PREPOSITION, sentence, start) && start < bodyStart();
  const narrows = inPreamble && /^the\s/i.test(sentence);
  if (earlier || after) {
    const legalese = /ceed|ced|going/i.test(earlier ?? "") && !!choice;
    if (!legalese && (own === 1 || !(cited || narrows || (inPreamble && choice)))) return undefined;
    const all = !!choice || /s$/i.test(word[0]);
    return { span, alternative: !!choice, target: all ? "earlier" : "previous", only };
  }
  if (!(narrows || (cited && inPreamble)) || !isAt(CLAUSE_END, sentence, span.end)) return undefined;
  return { span, alternative: !!choice, target: choice ? "earlier" : [] };
}

/** The references in the sentence of claim number `own`. */
export function findMentions(sentence: string, own: number): Mention[] {
  let begun: number | undefined;
  const bodyStart = (): number => {
    begun ??= BODY_BEGUN.exec(sentence)?.index ?? sentence.length;
    return begun;
  };
  const mentions: Mention[] = [];
  let end = 0;
  for (let word = matchAt(CLAIM_WORD, sentence, 0); word; word = matchAt(CLAIM_WORD, sentence, end)) {
    const mention = mentionAt(sentence, word, own, bodyStart);
    if (mention) mentions.push(mention);
    end = mention?.span.end ?? endOf(word);
  }
  if (mentions.length > 0) return mentions;
  const opening = WITHOUT_CLAIM_WORD.exec(sentence);
  const bare = opening && readNumbers(sentence, endOf(opening), own);
  return bare ? [bare] : [];
}
