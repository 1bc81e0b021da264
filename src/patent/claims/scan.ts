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

/** As `matchAt`, without building the match. */
export function isAt(regex: RegExp, text: string, position: number): boolean {
  regex.lastIndex = position;
  return regex.test(text);
}

export const endOf = (match: RegExpExecArray): number => match.index + match[0].length;

const SPACE = /\s/y;
const PUNCTUATION = new Set(Array.from(",;:.", (mark) => mark.charCodeAt(0)));

function isSpace(text: string, position: number): boolean {
  const code = text.charCodeAt(position);
  return code === 0x20 || ((code < 0x20 || code > 0x7e) && isAt(SPACE, text, position));
}

export function trimSpace(text: string, start: number, end: number): Span {
  while (start < end && isSpace(text, start)) start++;
  while (end > start && isSpace(text, end - 1)) end--;
  return { start, end };
}

export function trimPunctuation(text: string, start: number, end: number): Span {
  while (start < end && (isSpace(text, start) || PUNCTUATION.has(text.charCodeAt(start)))) start++;
  while (end > start && (isSpace(text, end - 1) || PUNCTUATION.has(text.charCodeAt(end - 1)))) end--;
  return { start, end };
}
