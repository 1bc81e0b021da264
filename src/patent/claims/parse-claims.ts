import type { Claim, ClaimOutline, ClaimReference, Span } from "./claim.js";
import { EarlierClaims, type Parent } from "./earlier-claims.js";
import { findElements } from "./elements.js";
import { LIMITS, refuse } from "./limits.js";
import { findMarkers, type Marker } from "./numbering.js";
import { findMentions, type Mention } from "./references.js";
import { endOf, matchAt, trimPunctuation, trimSpace } from "./scan.js";
import { endOfSentence } from "./sentence.js";
import { findSubject, type Subject } from "./subject.js";
import { findTransition, transitionAt } from "./transition.js";

/** What joins a subject to its own reference: `as claimed in`. */
const CITATION =
  /[\s,]*(?:as\s+)?(?:(?:\w+ed|set\s+forth)\s+)?(?:(?:of|in|by|per|to|according|accordance|with|claim)\s+){0,3}/iy;

/** Whether the first reference is to the claim's own subject, rather than to something that the subject uses. */
function continuesSubject(sentence: string, subject: Subject, mention: Mention, parent: Parent | undefined): boolean {
  if (endOf(matchAt(CITATION, sentence, subject.span.end)!) >= mention.span.start) return true;
  const between = sentence.slice(subject.span.end, mention.span.start).toLowerCase();
  if (/\b(?:compris|consist|wherein)/.test(between)) return false;
  // "The method of making a pump of claim 1" continues a method, unless claim 1 is to the pump.
  if (/^the\s/i.test(sentence)) return subject.category !== "process" || !parent || parent.category === "process";
  const noun = subject.words.at(-1);
  return noun !== undefined && noun === parent?.noun && !between.includes(noun);
}

function readSentence(claim: ClaimOutline, sentence: string, earlier: EarlierClaims): void {
  const place = ({ start, end }: Span): Span => ({ start: start + claim.body.start, end: end + claim.body.start });
  const mentions = findMentions(sentence, claim.number);
  const subject = mentions[0] ? earlier.subjectOf(sentence.slice(0, mentions[0].span.start)) : findSubject(sentence);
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
  earlier.add(claim.number, { category: claim.category, noun: subject.words.at(-1) });
}

function readClaim(text: string, marker: Marker, limit: number, earlier: EarlierClaims): ClaimOutline {
  const span = trimSpace(text, marker.start, limit);
  const body = { start: Math.min(marker.bodyStart, span.end), end: span.end };
  const claim: ClaimOutline = {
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
  };
  if (claim.canceled || body.start === body.end) return claim;

  const end = body.start + endOfSentence(text.slice(body.start, body.end));
  if (end < body.end) claim.trailing = trimSpace(text, end, body.end);
  readSentence(claim, text.slice(body.start, end), earlier);
  return claim;
}

/** The claims without their elements, for callers that need those of a few claims only. */
export function outlineClaims(text: string): ClaimOutline[] {
  if (text.length > LIMITS.characters) refuse("characters");
  const markers = findMarkers(text);
  if (markers.length > LIMITS.claims) refuse("claims");
  const earlier = new EarlierClaims();
  return markers.map((marker, index) => readClaim(text, marker, markers[index + 1]?.start ?? text.length, earlier));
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
  return outlineClaims(text).map((claim) => ({ ...claim, elements: findElements(text, claim) }));
}
