// Splits what follows the transition. Line breaks play no part, so a claim has the same elements on one line, in
// paragraphs, or wrapped by a PDF.
import type { Span } from "./claim.js";
import { endOf, isAt, matchAt, pattern, trimPunctuation } from "./scan.js";

const BREAK = /[;,()[\]]|\s(?:and|wherein|whereby)\b/gi;
const CONJUNCTION = /(?:and\/or|and|or)(?:[\s,:]+|$)/iy;
const THEN = /\s*(?:(?:and|or)[\s,]+)?(?:then\s+|optionally\s+)?/;
const CLAUSE = pattern("iy", THEN, /where(?:in|by)\b/);
const LABEL = pattern("iy", THEN, /(?:\(?(?:[a-z]|[ivx]{2,4}|\d\d?)\)|[a-z]\.)\s+(?!and\b|or\b|to\b|is\b|are\b)/);
const PART = pattern("iy", THEN, /(?:an?|at\s+least\s+\w+|one\s+or\s+more|means)\s/);
const STEP = pattern("iy", THEN, /(?!(?:includ|compris|consist|hav|accord|dur|be|us|contain)ing)[a-z]{2,}ing\s/);
const BETWEEN = /(?<=\b(?:between|both)\s[^,;]{0,80})/iy;

/** How the elements begin where no semicolons part them: with "a", with a gerund, or only with "wherein". */
export type ElementStyle = "parts" | "steps" | "clauses";

/** The elements of `sentence` from `start` on. */
export function splitElements(sentence: string, start: number, style: ElementStyle): Span[] {
  const elements: Span[] = [];
  let from = trimPunctuation(sentence, start, sentence.length).start;
  const close = (end: number): void => {
    const span = trimPunctuation(sentence, from, end);
    const conjunction = matchAt(CONJUNCTION, sentence, span.start);
    if (conjunction) span.start = endOf(conjunction);
    if (span.start < span.end) elements.push(span);
    from = end;
  };

  const labelled = isAt(LABEL, sentence, from);
  const opener = labelled ? LABEL : style === "parts" ? PART : STEP;
  let byCommas = !sentence.includes(";", from) && (labelled || style !== "clauses");
  // Brackets are skipped only where they close, so that one left open does not swallow the rest of the claim.
  const lastClosing = Math.max(sentence.lastIndexOf(")"), sentence.lastIndexOf("]"));
  let depth = 0;
  for (let match = matchAt(BREAK, sentence, from); match; match = matchAt(BREAK, sentence, endOf(match))) {
    const [mark] = match;
    const next = mark.length === 1 ? match.index + 1 : match.index;
    if (mark === "(" || mark === "[") depth++;
    else if (mark === ")" || mark === "]") depth = Math.max(0, depth - 1);
    else if (depth > 0 && match.index < lastClosing) continue;
    else if (mark === ";") close(match.index);
    else if (isAt(CLAUSE, sentence, next)) {
      close(match.index);
      byCommas &&= labelled;
    } else if (byCommas && isAt(opener, sentence, next) && (mark === "," || !isAt(BETWEEN, sentence, next))) {
      close(match.index);
    }
  }
  close(sentence.length);
  return elements;
}
