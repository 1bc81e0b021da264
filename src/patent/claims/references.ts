// Finds the words that refer to other claims, as applicants really write them, and leaves alone a claim that is about
// insurance claims.
import type { Span } from "./claim.js";
import { after, either, endOf, isAt, matchAt, pattern } from "./scan.js";

/** A reference as written, before it is resolved against the other claims. */
export interface Mention {
  span: Span;
  alternative: boolean;
  /** Inclusive ranges of numbers, all the earlier claims, or the one just before. */
  target: [from: number, to: number][] | "earlier" | "previous";
  /** The word that narrows "any preceding method claim". */
  only?: string;
}

const CLAIM_WORD = /cl(?:aims?(?![a-z])|(?:auses?|ams?|iams?|ain|ai|im|aimi)(?=\s\d))/gi;
/** Nine references in ten, which need none of the care below. */
const PLAIN = /(?<=(?<!any|one|either)\s(?:of|to|in)\s)claim\s(\d{1,4})(?=,?\s(?:where|further))/y;
const NUMBER_WORDS = "one two three four five six seven eight nine ten eleven twelve".split(" ");
const FIRST_NUMBER = pattern(
  "iy",
  /(?:\(s\))?[.,:]?\s*(?:claims?\s+|of\s+|in\s+|(?:nos?\.?|numbers?|#)\s*)?[([]?/,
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
    /\s?(?:[mμµnk]?[glm]|wt|weight|mol|parts?|percent|ppm|times|or\smore)\b/,
    /\s?(?:second|minute|hour|day|week|month|year)s?\b/,
  ),
);
const CLAUSE_END = /\s*(?:[,;:.)]|$|or\b|where|further|charact|compris)/iy;

const NO_NUMBER = /(?:\s+[^\s,]{1,4})?[\s,]+(?:where|further|in\swhich|charact|compris)/iy;

const CHOICE = /any\s*one|any|either(?:\s+one)?|(?:at\s+least\s+)?one(?:\s+or\s+more)?|each|some/.source;
const EARLIER = /(?:prece+ding|proceeding|foregoing|forgoing|previous|prior|earlier|above|afore-?\w{4,9})/.source;

/** What stands before the word "claim": `any one of the preceding method `. */
const LEAD_IN = pattern(
  "iy",
  `(?<=\\b((?:(${CHOICE})\\s+(?:of\\s+)?)?(?:the\\s+)?(?:(${EARLIER})\\s+(?:(?!claim)(\\w{3,20})\\s+)?)?))`,
);
const EARLIER_AFTER = /\s+(?:above|herein\s?above|preceding)\b/iy;
const CITING = after(/\b(?:according\s+to|accordance\s+with|(?:claimed|defined|recited|forth)\s+in)\s+/);
const PREPOSITION = after(/\b(?:of|to|in|with)\s+/);
const OTHER_SENSE = after(/\b(?:an?|each|said|insurance|medical|health|first|second|submitted|pending)\s+/);
const ASIDE = after(/\b(?:see(?:\salso)?|cf\.?|formerly|unlike)\s+/, /[([]\s?(?:note|was|old|compare)\b[^)\]]{0,80}/);
const BODY_BEGUN = /\b(?:compris|consist|includ|where)|[:;]/i;
const WITHOUT_CLAIM_WORD =
  /^The\s[^,;:.]{1,80}?\s(?:of|according\sto|claimed\sin)\s(?=\d{1,4},?\s(?:wherein|where|further|in\swhich)\b)/;

function numberOf(word: string): number {
  return /\d/.test(word) ? Number(word) : Math.max(1, NUMBER_WORDS.indexOf(word.toLowerCase()) + 1);
}

/** Reads `1, 3 or 5-7`. In "the salt of claim 1 and 20 mg of water" it stops after the 1. */
function readNumbers(sentence: string, position: number, own: number): Mention | undefined {
  const first = matchAt(FIRST_NUMBER, sentence, position);
  if (!first) return undefined;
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
  const plain = matchAt(PLAIN, sentence, word.index);
  if (plain) {
    const number = Number(plain[1]);
    return { span: { start: word.index, end: endOf(plain) }, alternative: false, target: [[number, number]] };
  }
  const [, leadIn = "", choice, earlier, only] = matchAt(LEAD_IN, sentence, word.index) ?? [];
  const start = word.index - leadIn.length;
  if (isAt(ASIDE, sentence, start)) return undefined;

  const cited = isAt(CITING, sentence, start);
  const afterPreposition = isAt(PREPOSITION, sentence, start);
  const inPreamble = (): boolean => afterPreposition && start < bodyStart();
  const narrows = (): boolean => /^the\s/i.test(sentence) && start < bodyStart();

  const numbered = readNumbers(sentence, endOf(word), own);
  if (numbered) {
    const { end } = numbered.span;
    const otherSense = isAt(OTHER_SENSE, sentence, word.index) || isAt(QUANTITY, sentence, end);
    const meant = /^claim/i.test(word[0]) ? !otherSense || afterPreposition || narrows() : inPreamble();
    if (!meant) return undefined;
    return { span: { start, end }, alternative: numbered.alternative || !!choice, target: numbered.target };
  }

  const above = matchAt(EARLIER_AFTER, sentence, endOf(word));
  const span = { start, end: endOf(above ?? word) };
  if (earlier || above) {
    const legalese = /ce+ding|going/i.test(earlier ?? "") && !!choice;
    if (!legalese && (own === 1 || !(cited || (inPreamble() && (choice || narrows()))))) return undefined;
    const all = !!choice || /s$/i.test(word[0]);
    return { span, alternative: !!choice, target: all ? "earlier" : "previous", only };
  }
  // The number is missing or unreadable: "The pump of claim , wherein".
  if (!inPreamble() || !(cited || narrows()) || !isAt(NO_NUMBER, sentence, span.end)) return undefined;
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
