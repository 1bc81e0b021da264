import { decodeEntities } from "./entities.js";

/** An element, as offsets into its document. A processing instruction's name starts with `?`, a comment's with `!`. */
export interface Element {
  readonly bytes: Buffer;
  readonly name: string;
  readonly start: number;
  /** Its text is what comes before its first child. */
  readonly textStart: number;
  textEnd: number;
  /** Its tail is the text between its end and its next sibling. */
  tailStart: number;
  tailEnd: number;
  firstChild: Element | undefined;
  next: Element | undefined;
}

/** An element's text as it is written, spaces and entities included. */
export function rawText(element: Element | undefined): string {
  return element ? element.bytes.toString("utf8", element.textStart, element.textEnd) : "";
}

export function attribute({ bytes, start, textStart }: Element, name: string): string | undefined {
  for (const [, key, , value] of bytes
    .toString("utf8", start, textStart)
    .matchAll(/\s([^\s=]+)\s*=\s*(["'])(.*?)\2/gs)) {
    if (key === name) return decodeEntities(value!);
  }
  return undefined;
}

/** The child elements, or those of one name. */
export function children(parent: Element | undefined, name?: string): Element[] {
  const found: Element[] = [];
  for (let child = parent?.firstChild; child; child = child.next) {
    if (name === undefined ? !/^[?!]/.test(child.name) : child.name === name) found.push(child);
  }
  return found;
}

/** Follows a path of names down from `parent`, taking the first child of each name. */
export function find(parent: Element | undefined, ...path: string[]): Element | undefined {
  let element = parent;
  for (const name of path) {
    element = element?.firstChild;
    while (element && element.name !== name) element = element.next;
  }
  return element;
}

/** The outermost elements of this name at any depth, in document order. */
export function descendants(parent: Element | undefined, name: string, found: Element[] = []): Element[] {
  for (let child = parent?.firstChild; child; child = child.next) {
    if (child.name === name) found.push(child);
    else descendants(child, name, found);
  }
  return found;
}
