// An abstract written from the claims by rule, the way drafters do it: the first independent claim is broken into
// sentences, and if that leaves the abstract short, other independent claims and then narrowing features follow.
import type { Claim, Span } from "../claims/claim.js";
import { parseClaims } from "../claims/parse-claims.js";
import { liveClaims, MAX_ABSTRACT_WORDS, sentenceOf } from "./excerpts.js";
import { countWords, cutAtPause, plainWords } from "./plain-words.js";
import { type Statement, statementsOf } from "./statements.js";

/** An abstract shorter than this takes in more claims, as long as it stays within `GROWN_WORDS`. */
const SHORT_WORDS = 35;
const GROWN_WORDS = 60;
/** The share of a further sentence's words that must be new. */
const NOVELTY = 0.45;
const SENTENCE_WORDS = 100;
/** A longer preamble gets a sentence of its own. */
const PREAMBLE_WORDS = 30;
/** An element is cut in two only if less than this share of the room would be used without it. */
const FILL = 0.93;
/** What a long claim can lose and say the same. */
const PADDING = /(?<=\bthe )(?:plurality of|one or more|at least one) /g;
/** No more of a claim than this can reach an abstract. */
const MAX_ELEMENTS = 150;

const slice = (text: string, { start, end }: Span): string => text.slice(start, end);

function listOf(items: readonly string[], conjunction: string): string {
  if (items.length < 2) return items.join("");
  const mark = items.length > 2 && items.some((item) => item.includes(", ")) ? ";" : ",";
  const beforeLast = items.length > 2 || items[0]!.includes(" and ") || items[0]!.includes(", ") ? mark : "";
  return `${items.slice(0, -1).join(`${mark} `)}${beforeLast} ${conjunction} ${items.at(-1)}`;
}

const phraseOf = ({ text, list, conjunction }: Statement): string => `${text} ${listOf(list, conjunction)}`.trim();

interface Topic {
  /** "A method of pumping water" */
  preamble: string;
  /** "method" */
  noun: string;
  plural: boolean;
}

function topicOf(text: string, claim: Claim): Topic {
  const subject = claim.subject ? plainWords(slice(text, claim.subject)) : "invention";
  const noun = subject.split(" ").at(-1)!;
  const plural = /[^sui]s$|^media$/i.test(noun);
  const preamble = plainWords(slice(text, claim.preamble ?? claim.body));
  const article =
    /^(?:an?|the|one|at|in|use)\b/i.test(preamble) || plural ? "" : /^[aeiou]/i.test(preamble) ? "An " : "A ";
  return {
    preamble: article ? article + preamble.replace(/^[A-Z](?=[a-z])/, (letter) => letter.toLowerCase()) : preamble,
    noun: noun.replace(/^[A-Z](?=[a-z]+$)/, (letter) => letter.toLowerCase()),
    plural,
  };
}

function write({ preamble, noun, plural }: Topic, statements: readonly Statement[]): string {
  const includes = plural ? "include" : "includes";
  const direct = statements[0]?.kind === "part" && countWords(preamble) <= PREAMBLE_WORDS && !preamble.includes(",");
  const sentences = direct
    ? []
    : [`${preamble}${/, (?:the|where|which|each) /.test(preamble) ? "," : ""} ${plural ? "are" : "is"} provided`];
  let lists = 0;
  for (let index = 0; index < statements.length; ) {
    if (statements[index]!.kind === "clause") {
      sentences.push(phraseOf(statements[index++]!));
      continue;
    }
    const parts: string[] = [];
    for (let words = 0; statements[index]?.kind === "part"; ) {
      const part = statements[index]!;
      words += countWords(phraseOf(part));
      if (parts.length > 0 && words > SENTENCE_WORDS) break;
      parts.push(phraseOf(part));
      index++;
      if (part.list.length > 1) break;
    }
    const subject =
      lists === 0 && direct ? preamble : `The ${noun}${lists === 0 ? "" : lists % 2 ? " also" : " further"}`;
    const comma = /^(?:in|if|when|upon|after|before|for|responsive|based|at (?!least)|by|during)\b[^,]*, /.test(
      parts[0]!,
    )
      ? ","
      : "";
    sentences.push(`${subject} ${includes}${comma} ${listOf(parts, "and")}`);
    lists++;
  }
  return sentences.map(sentenceOf).join(" ");
}

function tightened(statement: Statement): Statement {
  const { text, list } = statement;
  return { ...statement, text: text.replace(PADDING, ""), list: list.map((item) => item.replace(PADDING, "")) };
}

/** As much of a claim as fits. */
function retell(text: string, claim: Claim): string {
  const topic = topicOf(text, claim);
  const fits = (own: readonly Statement[]): boolean => countWords(write(topic, own)) <= MAX_ABSTRACT_WORDS;
  let statements = statementsOf(text, claim, claim.elements.slice(0, MAX_ELEMENTS));
  if (!fits(statements)) statements = statements.map(tightened);
  let count = statements.length;
  while (count > 0 && !fits(statements.slice(0, count))) count--;
  const whole = write(topic, statements.slice(0, count));
  const words = countWords(whole);
  if (words <= MAX_ABSTRACT_WORDS && (count === statements.length || words >= FILL * MAX_ABSTRACT_WORDS)) return whole;
  return sentenceOf(cutAtPause(write(topic, statements.slice(0, count + 1)), MAX_ABSTRACT_WORDS));
}

/** What a dependent claim adds, as an option: "The seal may be dry." */
function optionOf(text: string, claim: Claim): string | undefined {
  const [reference] = claim.references;
  if (claim.references.length !== 1 || reference?.role !== "continues") return undefined;
  const rest = plainWords(
    text.slice(reference.span.end, claim.trailing?.start ?? claim.body.end).replace(/^[\s,]*/, ", "),
  );
  if (/[;]|(?<!NO):|, where .*, where |\([a-z]{1,3}\)/.test(rest)) return undefined;
  const further = /^, (?:further|also|additionally) including (.*)/.exec(rest);
  if (further) return sentenceOf(`The ${topicOf(text, claim).noun} may also include ${further[1]}`);
  const clause = /^,+ (?:where|in which) (.*)/.exec(rest)?.[1];
  const verb =
    clause &&
    /^((?:(?!\b(?:that|which|when|if)\b).){1,100}?) (is|are|has|have|includes?|contains?) (?!not\b)(.*)/.exec(clause);
  if (!verb || /\b(?:is|are|has|have|includes|and \w+s)\b/.test(verb[3]!)) return undefined;
  const base = /^(?:is|are)$/.test(verb[2]!) ? "be" : verb[2] === "has" ? "have" : verb[2]!.replace(/s$/, "");
  return sentenceOf(`${verb[1]!.replace(/ further$/, "")} may ${base} ${verb[3]}`);
}

const contentWords = (text: string): string[] =>
  text
    .toLowerCase()
    .match(/\p{L}{4,}/gu)
    ?.map((word) => word.slice(0, 5)) ?? [];

/** An abstract of at most 150 words. It fails where every claim is cancelled. */
export function draftAbstract(claims: string): string {
  const live = liveClaims(parseClaims(claims));
  const [first = live[0]!, ...others] = live.filter((claim) => claim.independent);
  let abstract = retell(claims, first);
  for (const claim of [...others.slice(0, 2), ...live.filter(({ dependsOn }) => dependsOn.includes(first.number))]) {
    if (countWords(abstract) >= SHORT_WORDS) break;
    const more = claim.independent ? retell(claims, claim) : optionOf(claims, claim);
    if (!more || countWords(abstract) + countWords(more) > GROWN_WORDS) continue;
    const [known, words] = [new Set(contentWords(abstract)), contentWords(more)];
    if (words.filter((word) => !known.has(word)).length >= NOVELTY * words.length) abstract += ` ${more}`;
  }
  return abstract;
}
