// A small XML parser for one document's root element. It checks that tags balance, and knows nothing of DTDs or
// namespaces. It is ours because htmlparser2, saxes and txml take longer to tokenise a patent than this folder takes to
// read it: elements here only point into the bytes, and no text is decoded until it is wanted. Tests compare it with saxes.
import { formatCount } from "../../format.js";
import type { Element } from "./element.js";

export const MAX_DEPTH = 500;
export const MAX_ELEMENTS = 5_000_000;

export class XmlFault extends Error {
  /** The byte at which it was found. */
  readonly offset: number;

  constructor(message: string, offset: number) {
    super(message);
    this.offset = offset;
  }
}

const SPACE = 0x20;
const BANG = 0x21;
const QUOTE = 0x22;
const APOSTROPHE = 0x27;
const SLASH = 0x2f;
const LESS = 0x3c;
const GREATER = 0x3e;
const QUESTION = 0x3f;
const LETTER_A = 0x41;

/** Reads the element that opens `bytes`, and ignores what follows its end. */
export function parseElement(bytes: Buffer): Element {
  const open: Element[] = [];
  let parent: Element | undefined;
  let previous: Element | undefined;
  for (let start = 0, count = 0; start >= 0 && start + 1 < bytes.length; ) {
    let end: number;
    if (bytes[start + 1] === SLASH && parent) {
      end = endOfClosingTag(bytes, start, parent.name);
      if (end < 0) break;
      previous = parent;
      parent = open.pop();
      if (!parent) return previous;
    } else {
      const element = readOpening(bytes, start);
      if (!element) break;
      if (++count > MAX_ELEMENTS) throw new XmlFault(`it has over ${formatCount(MAX_ELEMENTS)} elements`, start);
      if (previous) previous.next = element;
      else if (parent) parent.firstChild = element;
      if (element.tailStart > 0) {
        if (!parent) return element;
        previous = element;
        end = element.tailStart;
      } else {
        if (parent && open.push(parent) >= MAX_DEPTH) {
          throw new XmlFault(`its elements nest more than ${MAX_DEPTH} deep`, start);
        }
        parent = element;
        previous = undefined;
        end = element.textStart;
      }
    }
    start = nextTag(bytes, end);
    if (previous) {
      previous.tailStart = end;
      previous.tailEnd = start;
    } else parent.textEnd = start;
  }
  throw new XmlFault(`it is cut short${parent ? ` inside <${parent.name}>` : ""}`, bytes.length);
}

/** Most tags are near the last, and for those a loop is quicker than a native search. */
function nextTag(bytes: Buffer, from: number): number {
  const near = Math.min(from + 48, bytes.length);
  for (let at = from; at < near; at++) if (bytes[at] === LESS) return at;
  return bytes.indexOf(LESS, near);
}

/** The element that starts here, with `tailStart` set if it also ends here. Undefined if the bytes run out. */
function readOpening(bytes: Buffer, start: number): Element | undefined {
  const first = bytes[start + 1]!;
  if (first === BANG) return readCommentOrCdata(bytes, start);
  if (first < LETTER_A && first !== QUESTION) throw malformed(start);
  let nameEnd = start + 2;
  let hash = first;
  for (; nameEnd < bytes.length; nameEnd++) {
    const byte = bytes[nameEnd]!;
    if (byte <= SPACE || byte === SLASH || (byte >= LESS && byte <= QUESTION)) break;
    hash = (hash * 31 + byte) & (names.length - 1);
  }
  const end = first === QUESTION ? after(bytes, "?>", nameEnd) : endOfStartTag(bytes, nameEnd);
  if (end < 0) return undefined;
  const closed = first === QUESTION || bytes[end - 2] === SLASH;
  return newElement(bytes, nameAt(bytes, start + 1, nameEnd, hash), start, end, end, closed ? end : 0);
}

function readCommentOrCdata(bytes: Buffer, start: number): Element | undefined {
  const opening = bytes.toString("latin1", start, start + 9);
  const comment = opening.startsWith("<!--");
  if (!comment && opening !== "<![CDATA[") throw malformed(start);
  const end = after(bytes, comment ? "-->" : "]]>", start + 4);
  if (end < 0) return undefined;
  return comment
    ? newElement(bytes, "!--", start, end, end, end)
    : newElement(bytes, "![CDATA[", start, start + 9, end - 3, end);
}

function newElement(
  bytes: Buffer,
  name: string,
  start: number,
  textStart: number,
  textEnd: number,
  tailStart: number,
): Element {
  return { bytes, name, start, textStart, textEnd, tailStart, tailEnd: 0, firstChild: undefined, next: undefined };
}

/** The names last seen, by hash, so that a name is decoded once and not once a tag. */
const names = new Array<string>(4096).fill("");
const MAX_NAME_BYTES = 200;

function nameAt(bytes: Buffer, start: number, end: number, hash: number): string {
  const known = names[hash]!;
  if (known.length === end - start && spells(bytes, start, known)) return known;
  if (end - start > MAX_NAME_BYTES) throw malformed(start);
  names[hash] = bytes.toString("latin1", start, end);
  return names[hash];
}

function spells(bytes: Buffer, start: number, name: string): boolean {
  for (let index = 0; index < name.length; index++) if (bytes[start + index] !== name.charCodeAt(index)) return false;
  return true;
}

const malformed = (offset: number): XmlFault => new XmlFault("a tag is malformed", offset);

// Each of these gives the offset just past what it looks for, or -1 if the bytes run out.

function after(bytes: Buffer, sought: string, from: number): number {
  const index = bytes.indexOf(sought, from);
  return index < 0 ? -1 : index + sought.length;
}

function endOfStartTag(bytes: Buffer, from: number): number {
  let quote = 0;
  for (let at = from; at < bytes.length; at++) {
    const byte = bytes[at]!;
    if (byte > GREATER) continue;
    if (byte === LESS) throw malformed(at);
    if (quote !== 0) quote = byte === quote ? 0 : quote;
    else if (byte === GREATER) return at + 1;
    else if (byte === QUOTE || byte === APOSTROPHE) quote = byte;
  }
  return -1;
}

function endOfClosingTag(bytes: Buffer, start: number, name: string): number {
  let at = start + 2 + name.length;
  while (at < bytes.length && bytes[at]! <= SPACE) at++;
  if (at >= bytes.length) return -1;
  if (bytes[at] === GREATER && spells(bytes, start + 2, name)) return at + 1;
  throw new XmlFault(`<${name}> is not closed`, start);
}
