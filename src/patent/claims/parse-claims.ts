import { PatentlabError } from "../../errors.js";
import { formatCount } from "../../progress.js";
import type { Claim, ClaimReference, Span } from "./claim.js";
import { splitElements } from "./elements.js";
import { findMarkers, type Marker } from "./numbering.js";
import { findMentions, type Mention } from "./references.js";
import { trimPunctuation, trimSpace } from "./scan.js";
import { endOfSentence } from "./sentence.js";
import { categoryOfNoun, findSubject, type Subject } from "./subject.js";
import { findTransition, transitionAt } from "./transition.js";

export const MAX_CHARACTERS = 5_000_000;
export const MAX_CLAIMS = 10_000;
/** A few words can name thousands of claims, so the total is limited too. */
export const MAX_CLAIMS_NAMED = 2_000_000;

function refuse(limit: number, what: string): never {
  throw new PatentlabError("input", `The text has more than ${formatCount(limit)} ${what}. Give one set of claims.`);
}

/** The live claims read so far, which references are resolved against. */
class EarlierClaims {
  readonly byNumber = new Map<number, Claim>();
  #last: Claim | undefined;
  #named = 0;

  add(claim: Claim): void {
    this.byNumber.set(claim.number, claim);
    this.#last = claim;
  }

  resolve({ target, only }: Mention): number[] {
    if (target === "previous") return this.#last ? [this.#last.number] : [];
    this.#named += target === "earlier" ? this.byNumber.size : target.reduce((sum, [a, b]) => sum + b - a + 1, 0);
    if (this.#named > MAX_CLAIMS_NAMED) refuse(MAX_CLAIMS_NAMED, "references from one claim to another");

    const numbers: number[] = [];
    if (target === "earlier") {
      const category = only && categoryOfNoun(only.toLowerCase());
      for (const [number, claim] of this.byNumber) if (!category || claim.category === category) numbers.push(number);
    } else {
      for (const [from, to] of target) for (let number = from; number <= to; number++) numbers.push(number);
    }
    return numbers;
  }
}

const CITATION =
  /^[\s,]*(?:as\s+)?(?:(?:claimed|defined|recited|described|set\s+forth|\w+ed)\s+)?(?:of|in|by|per|according(?:\s+to)?|in\s+accordance\s+with)?\s*$/i;
const MAX_CITATION = 60;

/** Whether the first reference is to the claim's own subject, rather than to something that the subject uses. */
function continuesSubject(sentence: string, subject: Subject, mention: Mention, parent: Claim | undefined): boolean {
  const between = sentence.slice(subject.span.end, mention.span.start);
  if (between.length <= MAX_CITATION && CITATION.test(between.replace(/\s+/g, " "))) return true;
  // "The method of making a pump of claim 1" continues a method; "A method of using the pump of claim 1" does not.
  if (/\b(?:compris|consist|includ|contain|encod|wherein)/i.test(between)) return false;
  if (subject.category === "process" && parent) return parent.category === "process";
  return /^the\s/i.test(sentence) || (!!subject.category && subject.category === parent?.category);
}

function readSentence(claim: Claim, sentence: string, earlier: EarlierClaims): void {
  const place = ({ start, end }: Span): Span => ({ start: start + claim.body.start, end: end + claim.body.start });
  const subject = findSubject(sentence) ?? { span: { start: 0, end: 0 }, words: [], category: undefined };
  const mentions = findMentions(sentence, claim.number);
  const named = mentions.map((mention) => earlier.resolve(mention));
  const parent = earlier.byNumber.get(named[0]?.[0] ?? 0);
  const continues = mentions.length > 0 && continuesSubject(sentence, subject, mentions[0]!, parent);

  const adjacent = continues ? transitionAt(sentence, mentions[0]!.span.end) : undefined;
  const { transition, colon } = adjacent ? { transition: adjacent } : findTransition(sentence, subject);
  const preambleEnd = transition?.span.start ?? colon ?? sentence.length;

  claim.references = mentions.map(
    ({ span, alternative }, index): ClaimReference => ({
      span: place(span),
      claims: named[index]!,
      alternative,
      role: continues && (index === 0 || span.end <= preambleEnd) ? "continues" : "incorporates",
    }),
  );
  const numbers = named.length === 1 ? named[0]! : named.flat();
  claim.dependsOn = numbers.length > 1 ? [...new Set(numbers)].sort((a, b) => a - b) : [...numbers];
  claim.independent = mentions.length === 0;
  claim.subject = subject.words.length > 0 ? place(subject.span) : null;
  claim.category = subject.category ?? (continues ? parent?.category : undefined) ?? "product";
  claim.preamble = place(trimPunctuation(sentence, 0, preambleEnd));
  claim.transition = transition ? { span: place(transition.span), kind: transition.kind } : null;
  const style = transition?.kind === "wherein" ? "clauses" : claim.category === "process" ? "steps" : "parts";
  claim.elements = splitElements(sentence, transition?.span.end ?? preambleEnd, style).map(place);
}

function readClaim(text: string, marker: Marker, limit: number, earlier: EarlierClaims): Claim {
  const span = trimSpace(text, marker.start, limit);
  const body = { start: Math.min(marker.bodyStart, span.end), end: span.end };
  const claim: Claim = {
    number: marker.number,
    lastNumber: marker.lastNumber,
    span,
    numberSpan: marker.numberSpan,
    status: marker.status,
    canceled: marker.status === "canceled",
    body,
    trailing: null,
    independent: false,
    dependsOn: [],
    references: [],
    subject: null,
    category: null,
    preamble: null,
    transition: null,
    elements: [],
  };
  if (claim.canceled || body.start === body.end) return claim;

  const end = body.start + endOfSentence(text.slice(body.start, body.end));
  if (end < body.end) claim.trailing = trimSpace(text, end, body.end);
  readSentence(claim, text.slice(body.start, end), earlier);
  earlier.add(claim);
  return claim;
}

/**
 * Parses a set of claims, on one line or many, into claims in the order written. Faults such as a repeated number or
 * a missing parent are kept as they stand. A text past the limits in docs/claims.md is refused.
 *
 * @example
 * ```ts
 * const text = "1. A pump comprising: a rotor; and a seal. 2. The pump of claim 1, wherein the seal is dry.";
 * const [first, second] = parseClaims(text);
 * first.elements.map(({ start, end }) => text.slice(start, end)); // ["a rotor", "a seal"]
 * second.dependsOn; // [1]
 * ```
 */
export function parseClaims(text: string): Claim[] {
  if (text.length > MAX_CHARACTERS) refuse(MAX_CHARACTERS, "characters");
  const markers = findMarkers(text);
  if (markers.length > MAX_CLAIMS) refuse(MAX_CLAIMS, "claims");
  const earlier = new EarlierClaims();
  return markers.map((marker, index) => readClaim(text, marker, markers[index + 1]?.start ?? text.length, earlier));
}
