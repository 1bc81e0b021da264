// Finds the words that end the preamble. The first verb will not do: in "A method for a network including nodes, the
// method comprising:" it belongs to the preamble. So every verb is ranked, and the first of the best rank wins.
import type { ClaimTransition } from "./claim.js";
import { either, endOf, isAt, matchAt, pattern } from "./scan.js";
import type { Subject } from "./subject.js";

const TRANSITION = pattern(
  "iy",
  /((?:further|also|additionally)\s+)?/,
  either(
    /(compris(?:ing|es?|ed\s+of)|consist(?:ing|s)?\s+(?:\w{4,12}ly\s+)?(?:of|in))/,
    /(includ(?:ing|es)|having|contain(?:ing|s)|composed\s+of)/,
    /(wherein|whereby|where|in\s+which|characteri[sz]ed\s+(?:in\s+that|by|in))/,
  ),
  /\b((?:\s+the)?(?:\s+following)?\s+(?:steps?|acts)(?:\s+of\b|(?=\s?:)))?/,
);
const TRANSITION_OR_BREAK = pattern("gi", "\\b", TRANSITION, /|;|:(?<!\bnos?:)(?!\d)/);
const GAP = /[\s,]*/y;
const COLON = /\s*:/y;
const STEP = /[\s,]*(?:\(?\w{1,3}[).]\s*)?(?:\w+ly\s+)?\w{2,}ing\b/y;
const COMMA = /(?<=,\s*)/y;
const MARKUSH = /(?<=\b(?:group|list)s?\s+)/iy;
/** The subject of the verb, where it has its own: `, the method `. */
const OWN_SUBJECT = /(?<=\b((?:the|said|which|this|such)\s+(?:[\w-]{1,30}\s+){0,5}?))/iy;
const SUBJECT_BREAK = /(?<=[,;]\s*(?:and\s+)?)/iy;
const CLAUSE_BEFORE = /(?<=\b((?:where(?:in|by)?|in\s+which|characteri[sz]ed\s+in\s+that)[,\s]+))/iy;

/** Ranks, from a verb that cannot be the transition to one that surely is. */
const RANK = { never: 0, ofAPart: 1, weak: 2, likely: 3, strong: 4, restated: 5, opensList: 6, restatedOpensList: 7 };

function toTransition(match: RegExpExecArray, start: number = match.index): ClaimTransition {
  const [, , strong = "", weak = "", clause] = match;
  const closed = /^consist/i.test(strong) || /^composed/i.test(weak);
  const partly = /essentially|substantially/i.test(strong);
  const kind = clause ? "wherein" : partly ? "partly-closed" : closed ? "closed" : "open";
  return { span: { start, end: endOf(match) }, kind };
}

/** The transition that stands at `position`, as one does after the reference in "The pump of claim 1, wherein". */
export function transitionAt(sentence: string, position: number): ClaimTransition | undefined {
  const match = matchAt(TRANSITION, sentence, endOf(matchAt(GAP, sentence, position)!));
  return match ? toTransition(match) : undefined;
}

function restates(phrase: string, subject: Subject): boolean {
  const noun = phrase.trimEnd().split(/\s+/).at(-1)!.toLowerCase();
  if (noun === "improvement" || noun === subject.words.at(-1)) return true;
  return subject.category === "process" && (noun === "method" || noun === "process");
}

/** The sentence's transition, and its first colon, which ends the preamble where there is no transition. */
export function findTransition(sentence: string, subject: Subject): { transition?: ClaimTransition; colon?: number } {
  const isProcess = subject.category === "process";
  let transition: ClaimTransition | undefined;
  let colon: number | undefined;
  let best = RANK.never;
  let [inList, inClause] = [false, false];

  let match = matchAt(TRANSITION_OR_BREAK, sentence, subject.span.end);
  for (; match; match = matchAt(TRANSITION_OR_BREAK, sentence, endOf(match))) {
    const [text, further, strong, , clause, steps] = match;
    if (text === ":" || text === ";") {
      if (text === ":") colon ??= match.index;
      inList = true;
      continue;
    }
    if (isAt(MARKUSH, sentence, match.index)) continue;

    const end = endOf(match);
    const opensList = !!steps || isAt(COLON, sentence, end) || (isProcess && isAt(STEP, sentence, end));
    const phrase = matchAt(OWN_SUBJECT, sentence, match.index)?.[1] ?? "";
    const phraseStart = match.index - phrase.length;
    const separate = phrase !== "" && phraseStart > subject.span.end;
    const restated = separate && !further && restates(phrase, subject);
    const setOff = separate && isAt(SUBJECT_BREAK, sentence, phraseStart);
    const underWherein = separate ? (matchAt(CLAUSE_BEFORE, sentence, phraseStart)?.[1] ?? "") : "";
    const comma = isAt(COMMA, sentence, match.index);

    let rank: number;
    if (restated && !clause && (setOff || underWherein || opensList)) {
      if (underWherein) rank = inList ? RANK.never : RANK.likely;
      else rank = opensList ? RANK.restatedOpensList : strong ? RANK.restated : RANK.likely;
    } else if (inList) rank = RANK.never;
    else if (inClause) rank = strong && comma && opensList ? RANK.likely : RANK.never;
    else if (clause) rank = /^charact\w+\s+in/i.test(clause) ? RANK.likely : RANK.weak;
    else if (setOff && !/^which\s+$/i.test(phrase)) rank = opensList ? RANK.likely : RANK.ofAPart;
    else if (!strong) rank = opensList ? RANK.strong : RANK.weak;
    else rank = opensList && (comma || isProcess || best < RANK.strong) ? RANK.opensList : RANK.strong;

    if (rank > best) {
      best = rank;
      const whole = restated || /^which\s+$/i.test(phrase);
      transition = toTransition(match, whole ? phraseStart - underWherein.length : match.index);
    }
    inClause ||= !!clause && !/^(?:where|charact\w+\s+by)$/i.test(clause);
  }
  return { transition, colon };
}
