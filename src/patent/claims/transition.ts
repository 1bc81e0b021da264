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
  /\b((?:\s+the)?(?:\s+following)?\s+(?:steps?|acts)(?:(?:\s+consisting)?\s+of\b|(?=\s?:|\s\w+ing\b)))?/,
);
const TRANSITION_OR_BREAK = pattern("gi", "\\b", TRANSITION, /|;|:(?<!\bnos?:)(?!\d)/);
const GAP = /[\s,]*/y;
const GAP_ONLY = /[\s,]{0,40}$/y;
const COLON = /\s*:/y;
const STEP = /[\s,]*(?:\(?\w{1,3}[).]\s*)?(?:\w+ly\s+)?\w{2,}ing\b/y;
const PAUSE = /(?<=[,;:]\s*)/y;
const MARKUSH = /(?<=\b(?:group|list)s?\s+)/iy;
/** The subject of the verb, where it has its own: `, the method `. */
const OWN_SUBJECT =
  /(?<=\b((?:the|(?:the\s+)?said|which|this|such)\s+((?:[\w-]{1,30}\s+){0,8}?)(?:\([\w, ]{1,30}\)\s+)?))/iy;
const SUBJECT_BREAK = /(?<=[,;]\s*(?:and\s+)?)/iy;
const CLAUSE_BEFORE = /(?<=\b((?:where(?:in|by)?|in\s+which|characteri[sz]ed\s+in\s+that)[,\s]+))/iy;

/** Ranks, from a verb that cannot be the transition to one that surely is. */
const RANK = { never: 0, ofAPart: 1, weak: 2, likely: 3, strong: 4, sure: 5, restated: 6 };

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

/** Whether "the cooling system" names the claim's subject again, and not a part of it. */
function restates(name: string, { words, category }: Subject): boolean {
  const modifiers = name.toLowerCase().trimEnd().split(/\s+/);
  const noun = modifiers.pop();
  if (noun === "improvement" || (category === "process" && (noun === "method" || noun === "process"))) return true;
  return noun === words.at(-1) && modifiers.every((word) => words.includes(word));
}

/** What has been passed on the way to a verb. */
interface Passed {
  /** A colon or a semicolon. */
  list: boolean;
  /** A "wherein". */
  clause: boolean;
  bestRank: number;
}

/** A verb's rank, and where the transition would start. */
function judge(sentence: string, verb: RegExpExecArray, subject: Subject, passed: Passed): [number, number] {
  const [, further, strong, , clause, steps] = verb;
  const isProcess = subject.category === "process";
  const opensList = !!steps || isAt(COLON, sentence, endOf(verb)) || (isProcess && isAt(STEP, sentence, endOf(verb)));
  const [, phrase = "", name = ""] = clause ? [] : (matchAt(OWN_SUBJECT, sentence, verb.index) ?? []);
  const phraseStart = verb.index - phrase.length;
  const hasSubject = phrase !== "" && phraseStart > subject.span.end;
  const setOff = hasSubject && isAt(SUBJECT_BREAK, sentence, phraseStart);

  if (hasSubject && !further && restates(name, subject)) {
    const wherein = matchAt(CLAUSE_BEFORE, sentence, phraseStart)?.[1];
    const tooLate = passed.list || (passed.clause && !isProcess);
    if (wherein) return [tooLate ? RANK.never : RANK.likely, phraseStart - wherein.length];
    if (opensList || (setOff && strong && !passed.list)) return [RANK.restated, phraseStart];
    if (setOff) return [strong ? RANK.strong : RANK.likely, phraseStart];
  }

  const pause = isAt(PAUSE, sentence, verb.index);
  const start = hasSubject && name === "" ? phraseStart : verb.index;
  if (passed.list || passed.clause) {
    const resumes = strong && pause && opensList && (isProcess || !passed.list);
    return [resumes ? RANK.likely : RANK.never, start];
  }
  if (clause) return [/^charact\w+\s+in/i.test(clause) ? RANK.likely : RANK.weak, start];
  if (setOff && name !== "") return [opensList ? RANK.likely : RANK.ofAPart, start];
  if (!strong) {
    // A method includes steps, but what "has" or "contains" something is a thing that it acts on.
    const ofAThing = isProcess && !/^includ/i.test(verb[0]);
    return [opensList ? RANK.strong : ofAThing ? RANK.never : RANK.weak, start];
  }
  const followsSubject = isAt(GAP_ONLY, sentence.slice(subject.span.end, verb.index), 0);
  const sure = followsSubject || (opensList && (pause || isProcess || passed.bestRank < RANK.strong));
  return [sure ? RANK.sure : RANK.strong, start];
}

/** The sentence's transition, and its first colon, which ends the preamble where there is no transition. */
export function findTransition(sentence: string, subject: Subject): { transition?: ClaimTransition; colon?: number } {
  const passed: Passed = { list: false, clause: false, bestRank: RANK.never };
  let transition: ClaimTransition | undefined;
  let colon: number | undefined;
  let match = matchAt(TRANSITION_OR_BREAK, sentence, subject.span.end);
  for (; match; match = matchAt(TRANSITION_OR_BREAK, sentence, endOf(match))) {
    if (match[0] === ":" || match[0] === ";") {
      if (match[0] === ":") colon ??= match.index;
      passed.list = true;
      // In a method, the list may still describe a device of the preamble. Otherwise it is the body.
      if (passed.bestRank >= (subject.category === "process" ? RANK.restated : RANK.sure)) break;
    } else if (!isAt(MARKUSH, sentence, match.index)) {
      const [rank, start] = judge(sentence, match, subject, passed);
      if (rank > passed.bestRank) [passed.bestRank, transition] = [rank, toTransition(match, start)];
      passed.clause ||= /^(?:wherein|whereby|in\s|charact\w+\s+in)/i.test(match[0]);
    }
  }
  return { transition, colon };
}
