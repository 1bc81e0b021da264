// Numbering, dependency, form and fees.
import type { Claim, ClaimReference, Span } from "../claims/claim.js";
import type { Fault } from "./finding.js";

const FREE_INDEPENDENT = 3;
const FREE_CLAIMS = 20;

const placeOf = ({ numberSpan, span }: Claim): Span =>
  numberSpan ?? { start: span.start, end: Math.min(span.end, span.start + 20) };
const listed = (numbers: readonly number[]): string =>
  `${numbers.length > 1 ? "claims" : "claim"} ${numbers.slice(0, 5).join(", ")}${numbers.length > 5 ? " and others" : ""}`;
const isMultiple = (claim: Claim): boolean => claim.references.some(({ claims }) => claims.length > 1);

/** The entry that holds each number, the first where a number repeats. */
function claimsByNumber(claims: readonly Claim[]): Map<number, Claim> {
  const byNumber = new Map<number, Claim>();
  for (const claim of claims)
    for (let number = claim.number; number <= claim.lastNumber; number++)
      if (!byNumber.has(number)) byNumber.set(number, claim);
  return byNumber;
}

export function* numberingFaults(claims: readonly Claim[]): Iterable<Fault> {
  const byNumber = claimsByNumber(claims);
  let highest = 0;
  for (const claim of claims) {
    const { number } = claim;
    const at = { rule: "claim-numbering", claim: number, span: placeOf(claim) } as const;
    if (!claim.numberSpan && claims.length > 1)
      yield { ...at, severity: "warning", message: "This claim has no number. Number the claims consecutively." };
    else if (byNumber.get(number) !== claim)
      yield { ...at, severity: "error", message: `Two claims have the number ${number}.` };
    else if (number < highest)
      yield {
        ...at,
        severity: "error",
        message: `Claim ${number} stands after claim ${highest}. Put the claims in order.`,
      };
    else if (number > highest + 1 && !byNumber.has(number - 1)) {
      const missing = number === highest + 2 ? `claim ${number - 1}` : `claims ${highest + 1} to ${number - 1}`;
      yield {
        ...at,
        severity: "warning",
        message: `The numbering skips ${missing}. Renumber, or list what is missing as cancelled.`,
      };
    }
    highest = Math.max(highest, claim.lastNumber);
  }
}

function* referenceFaults(
  claim: Claim,
  { claims, alternative }: ClaimReference,
  byNumber: ReadonlyMap<number, Claim>,
): Iterable<string> {
  const where = (test: (parent: Claim | undefined, number: number) => boolean | undefined): number[] =>
    claims.filter((number) => test(byNumber.get(number), number));
  const missing = where((parent) => !parent);
  const cancelled = where((parent) => parent?.canceled);
  const later = where((parent, number) => parent && !parent.canceled && number > claim.number);
  const multiple = where((parent, number) => parent && number < claim.number && isMultiple(parent));
  if (claims.length === 0) yield "It refers to another claim without saying which.";
  if (claims.includes(claim.number)) yield "It depends on itself.";
  if (missing.length > 0) yield `It depends on ${listed(missing)}, which the draft does not have.`;
  if (cancelled.length > 0) yield `It depends on cancelled ${listed(cancelled)}.`;
  if (later.length > 0) yield `It depends on later ${listed(later)}. A claim may refer only to an earlier one.`;
  if (claims.length > 1 && !alternative)
    yield 'It refers to several claims at once. Refer to them in the alternative: "any one of claims" or "claim 1 or 2".';
  if (claims.length > 1 && multiple.length > 0)
    yield `It is a multiple dependent claim, and so may not depend on another, as it does on ${listed(multiple)}.`;
}

export function* dependencyFaults(claims: readonly Claim[], text: string): Iterable<Fault> {
  const byNumber = claimsByNumber(claims);
  for (const claim of claims) {
    for (const reference of claim.references) {
      for (const message of referenceFaults(claim, reference, byNumber))
        yield { rule: "claim-dependency", severity: "error", claim: claim.number, span: reference.span, message };
    }
    const [first] = claim.references;
    const parents =
      first?.role === "continues"
        ? first.claims.map((number) => byNumber.get(number)).filter((parent) => parent?.category && parent !== claim)
        : [];
    // Only a process and a thing are surely apart: a "system" may be continued as a "device". "The" says that the claim means to continue.
    const isProcess = (own: Claim | undefined): boolean => own?.category === "process";
    if (parents.length === 0 || !claim.subject || !/^the\b/i.test(text.slice(claim.body.start, claim.body.start + 4)))
      continue;
    if (parents.some((parent) => isProcess(parent) === isProcess(claim))) continue;
    const [own, other] = [claim, parents[0]!].map(({ subject }) =>
      subject ? text.slice(subject.start, subject.end) : "something else",
    );
    const message = `It continues "the ${own}", but claim ${parents[0]!.number} is to "${other}". Check the claim's number and its subject.`;
    yield { rule: "claim-category", severity: "warning", claim: claim.number, span: claim.subject, message };
  }
}

export function* sentenceFaults(claims: readonly Claim[], text: string): Iterable<Fault> {
  for (const { number, canceled, body, trailing } of claims) {
    const at = { rule: "one-sentence", claim: number } as const;
    if (canceled) continue;
    if (body.start === body.end) yield { ...at, severity: "error", span: body, message: "The claim is empty." };
    else if (trailing)
      yield {
        ...at,
        severity: "warning",
        span: trailing,
        message: "The claim goes on after a full stop. A claim is one sentence.",
      };
    else if (!/\.["”’)]?$/.test(text.slice(body.end - 2, body.end))) {
      // The full stop after a formula or a table is often part of its picture.
      const severity = /[:=]\s{0,20}\S{0,200}$|[Ff]ormula|structure|group consisting|[Tt]able/.test(
        text.slice(body.start, body.end),
      )
        ? "note"
        : "warning";
      yield {
        ...at,
        severity,
        span: {
          start: body.end - /\S*$/.exec(text.slice(Math.max(body.start, body.end - 40), body.end))![0].length,
          end: body.end,
        },
        message: "The claim does not end with a full stop.",
      };
    }
  }
}

export function* feeFaults(claims: readonly Claim[]): Iterable<Fault> {
  const live = claims.filter(({ canceled }) => !canceled);
  const note = (claim: Claim, message: string): Fault => ({
    rule: "claim-fees",
    severity: "note",
    claim: claim.number,
    span: placeOf(claim),
    message,
  });
  const independent = live.filter((claim) => claim.independent);
  if (independent.length > FREE_INDEPENDENT)
    yield note(
      independent[FREE_INDEPENDENT]!,
      `There are ${independent.length} independent claims. Each beyond ${FREE_INDEPENDENT} costs an extra fee.`,
    );

  // A multiple dependent claim counts once for each claim that it refers to, and so does any claim that depends on it.
  const counts = new Map<number, number>();
  let [total, firstOver] = [0, undefined as Claim | undefined];
  for (const claim of live) {
    counts.set(claim.number, isMultiple(claim) ? claim.dependsOn.length : (counts.get(claim.dependsOn[0]!) ?? 1));
    total += counts.get(claim.number)!;
    if (total > FREE_CLAIMS) firstOver ??= claim;
  }
  if (firstOver) yield note(firstOver, `The claims count as ${total}. Each beyond ${FREE_CLAIMS} costs an extra fee.`);
  const multiple = live.find(isMultiple);
  if (multiple)
    yield note(
      multiple,
      "A multiple dependent claim costs an extra fee, and counts once for each claim that it refers to.",
    );
}
