// Splits what follows the transition. Line breaks play no part, so a claim has the same elements on one line, in
// paragraphs, or wrapped by a PDF.
import type { ClaimOutline, Span } from "./claim.js";
import { endOf, isAt, matchAt, pattern, trimPunctuation } from "./scan.js";

const BREAK = /[;,()[\]]|\s(?:and|wherein|whereby)\b/gi;
const CONJUNCTION = /(?:and\/or|and|or)(?:[\s,:]+|$)/iy;
const THEN = /\s*(?:(?:and|or)[\s,]+)?(?:then\s+|optionally\s+)?/;
const CLAUSE = pattern("iy", THEN, /where(?:in|by)\b/);
const LABEL = pattern("iy", THEN, /([([]?(?:[a-z]|[ivx]{2,4}|\d\d?)[)\]]|[a-z]\.)\s+(?!and\b|or\b|to\b|is\b|are\b)/);
const PART = pattern("iy", THEN, /(?:an?|at\s+least\s+\w+|one\s+or\s+more|means)\s/);
const STEP = pattern("iy", THEN, /(?!(?:includ|compris|consist|hav|accord|dur|be|us|contain)ing)[a-z]{2,}ing\s/);
const BETWEEN = /(?<=\b(?:between|both)\s[^,;]{0,80})/iy;

/** How the elements begin where no semicolons part them: with "a", with a gerund, or only with "wherein". */
type ElementStyle = "parts" | "steps" | "clauses";

function splitElements(list: string, style: ElementStyle): Span[] {
  const elements: Span[] = [];
  let from = trimPunctuation(list, 0, list.length).start;
  const close = (end: number): void => {
    const span = trimPunctuation(list, from, end);
    const conjunction = matchAt(CONJUNCTION, list, span.start);
    if (conjunction) span.start = endOf(conjunction);
    if (span.start < span.end) elements.push(span);
    from = end;
  };

  const labels = new Set<string>();
  // A label that has been used already refers back, as in "(c) repeating (a) and (b)".
  const isNewLabel = (position: number): boolean => {
    const label = matchAt(LABEL, list, position)?.[1];
    return label !== undefined && labels.size < labels.add(label).size;
  };
  const labelled = isNewLabel(from);
  const opensElement = (position: number, mark: string): boolean => {
    if (labelled) return isNewLabel(position);
    return isAt(style === "parts" ? PART : STEP, list, position) && (mark === "," || !isAt(BETWEEN, list, position));
  };
  let byCommas = !list.includes(";", from) && (labelled || style !== "clauses");
  // Brackets are skipped only where they close, so that one left open does not swallow the rest of the claim.
  const lastClosing = Math.max(list.lastIndexOf(")"), list.lastIndexOf("]"));
  let depth = 0;
  for (let match = matchAt(BREAK, list, from); match; match = matchAt(BREAK, list, endOf(match))) {
    const [mark] = match;
    const next = mark.length === 1 ? match.index + 1 : match.index;
    if (mark === "(" || mark === "[") depth++;
    else if (mark === ")" || mark === "]") depth = Math.max(0, depth - 1);
    else if (depth > 0 && match.index < lastClosing) continue;
    else if (mark === ";") close(match.index);
    else if (isAt(CLAUSE, list, next)) {
      close(match.index);
      byCommas &&= labelled;
    } else if (byCommas && opensElement(next, mark)) close(match.index);
  }
  close(list.length);
  return elements;
}

export function findElements(text: string, { body, trailing, preamble, transition, category }: ClaimOutline): Span[] {
  if (!preamble) return [];
  const from = (transition?.span ?? preamble).end;
  const style = transition?.kind === "wherein" ? "clauses" : category === "process" ? "steps" : "parts";
  const elements = splitElements(text.slice(from, trailing?.start ?? body.end), style);
  return elements.map(({ start, end }) => ({ start: from + start, end: from + end }));
}
