// Reading at a position without copying the text. The parser stays linear because each pattern that is tried at many
// positions either has a bounded length or covers a run of characters that only a few positions reach.
import type { Span } from "./claim.js";

type Part = string | RegExp;

const sourcesOf = (parts: Part[]): string[] => parts.map((part) => (typeof part === "string" ? part : part.source));

/** Joins the parts of a long pattern. */
export function pattern(flags: string, ...parts: Part[]): RegExp {
  return new RegExp(sourcesOf(parts).join(""), flags);
}

export const either = (...parts: Part[]): string => `(?:${sourcesOf(parts).join("|")})`;

/** Matches just after any of the parts, in either letter case. */
export const after = (...parts: Part[]): RegExp => pattern("iy", `(?<=${either(...parts)})`);

/** A sticky pattern's match at `position`, or a global pattern's first from there. */
export function matchAt(regex: RegExp, text: string, position: number): RegExpExecArray | null {
  regex.lastIndex = position;
  return regex.exec(text);
}

/** Whether a sticky pattern matches at `position`. One that is all lookbehind tests what comes before. */
export function isAt(regex: RegExp, text: string, position: number): boolean {
  regex.lastIndex = position;
  return regex.test(text);
}

export const endOf = (match: RegExpExecArray): number => match.index + match[0].length;

const SPACE = /\s/y;
const SPACE_OR_PUNCTUATION = /[\s,;:.]/y;

function trim(text: string, start: number, end: number, unwanted: RegExp): Span {
  while (start < end && isAt(unwanted, text, start)) start++;
  while (end > start && isAt(unwanted, text, end - 1)) end--;
  return { start, end };
}

export const trimSpace = (text: string, start: number, end: number): Span => trim(text, start, end, SPACE);

export const trimPunctuation = (text: string, start: number, end: number): Span =>
  trim(text, start, end, SPACE_OR_PUNCTUATION);
