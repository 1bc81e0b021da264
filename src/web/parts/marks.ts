// Where a review's findings and reasons stand in the text. They may overlap.
import type { Span } from "../../patent/claims/claim.js";

export interface Mark extends Span {
  /** A class for its text. */
  kind: string;
  title?: string;
  /** Given to an element at its start, so that it can be reached. */
  id?: string;
}

export interface Stretch {
  text: string;
  marks: Mark[];
  /** Those of the marks that start here. */
  ids: string[];
}

/** The text, cut wherever a mark starts or ends. */
export function stretchesOf(text: string, marks: readonly Mark[]): Stretch[] {
  const waiting = marks.toSorted((a, b) => b.start - a.start);
  const cuts = [...new Set([0, text.length, ...marks.flatMap(({ start, end }) => [start, end])])].sort((a, b) => a - b);
  let open: Mark[] = [];
  return cuts.map((start, place) => {
    const starting: Mark[] = [];
    while (waiting.at(-1)?.start === start) starting.push(waiting.pop()!);
    open = [...open, ...starting].filter(({ end }) => end > start);
    return { text: text.slice(start, cuts[place + 1]), marks: open, ids: starting.flatMap(({ id }) => id ?? []) };
  });
}

/** Each place where a model's word, or pair of words, stands whole. */
export function placesOf(words: string, text: string): Span[] {
  const pattern = words
    .split(" ")
    .map((word) => word.replace(/[\\^$.*+?()[\]{}|/]/g, "\\$&"))
    .join("[^\\p{L}\\p{N}]{1,5}");
  const matches = text.matchAll(new RegExp(`(?<![\\p{L}\\p{N}])${pattern}(?![\\p{L}\\p{N}])`, "giu"));
  return Array.from(matches, ({ 0: found, index }) => ({ start: index, end: index + found.length }));
}
