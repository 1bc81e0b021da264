// Plain text under construction. One pass over a document's bytes decodes them, replaces entities and collapses
// spacing, with no string made until the end. Most of the time that reading XML takes is spent in `writeXml`.
import { decodeReference, LONGEST_REFERENCE } from "./entities.js";

const NEWLINE = 0x0a;
const SPACE = 0x20;
const AMPERSAND = 0x26;
const SEMICOLON = 0x3b;
const FIRST_NON_ASCII = 0x80;
const USUAL_UNITS = 2 ** 20;

export class TextBuffer {
  /** UTF-16, after one newline, so that there is always a last unit. */
  #units = new Uint16Array(USUAL_UNITS).fill(NEWLINE, 0, 1);
  #end = 1;

  get length(): number {
    return this.#end - 1;
  }

  /** The code of the last character. */
  get last(): number {
    return this.#units[this.#end - 1]!;
  }

  /** Appends character data. */
  writeXml(bytes: Buffer, start: number, end: number): void {
    for (let at = start; at < end; ) {
      at = this.#copyAscii(bytes, at, end);
      if (at < end)
        at = bytes[at] === AMPERSAND ? this.#writeReference(bytes, at, end) : this.#writeUtf8(bytes, at, end);
    }
  }

  /** Appends text as it stands, except that any run of spacing becomes one space. */
  write(text: string): void {
    const units = this.#reserve(text.length);
    for (let index = 0; index < text.length; index++) {
      const unit = text.charCodeAt(index);
      if (unit > SPACE && (unit < FIRST_NON_ASCII || text[index]!.trim() !== "")) units[this.#end++] = unit;
      else if (this.last > SPACE) units[this.#end++] = SPACE;
    }
  }

  /** Ends the line, unless it is empty. */
  endLine(): void {
    if (this.last === SPACE) this.#end--;
    if (this.last !== NEWLINE) this.#reserve(1)[this.#end++] = NEWLINE;
  }

  /** The text from this offset on, without the spacing at its end. */
  textFrom(start: number): string {
    const end = this.last > SPACE ? this.#end : this.#end - 1;
    return Buffer.from(this.#units.buffer).toString("utf16le", 2 * (start + 1), 2 * end);
  }

  truncate(length: number): void {
    this.#end = length + 1;
    if (length === 0 && this.#units.length > 8 * USUAL_UNITS) this.#units = this.#units.slice(0, USUAL_UNITS);
  }

  /** Returns where it met something other than plain ASCII, or `end`. */
  #copyAscii(bytes: Buffer, start: number, end: number): number {
    const units = this.#reserve(end - start);
    let out = this.#end;
    let afterWord = Number(units[out - 1]! > SPACE);
    let at = start;
    for (; at < end; at++) {
      const byte = bytes[at]!;
      if (byte === AMPERSAND || byte >= FIRST_NON_ASCII) break;
      // A branch on spaces would be mispredicted at every word, so a repeated space is written and then overwritten.
      const inWord = (SPACE - byte) >>> 31;
      units[out] = SPACE + ((byte - SPACE) & -inWord);
      out += inWord | afterWord;
      afterWord = inWord;
    }
    this.#end = out;
    return at;
  }

  #writeReference(bytes: Buffer, start: number, end: number): number {
    const limit = Math.min(end, start + LONGEST_REFERENCE);
    let reference = "&";
    for (let at = start + 1; at < limit && bytes[at] !== AMPERSAND && bytes[at]! < FIRST_NON_ASCII; ) {
      reference += String.fromCharCode(bytes[at]!);
      if (bytes[at++] !== SEMICOLON) continue;
      this.write(decodeReference(reference));
      return at;
    }
    this.write("&");
    return start + 1;
  }

  #writeUtf8(bytes: Buffer, start: number, end: number): number {
    let at = start;
    while (at < end && bytes[at]! >= FIRST_NON_ASCII) at++;
    this.write(bytes.toString("utf8", start, at));
    return at;
  }

  #reserve(count: number): Uint16Array {
    if (this.#end + count > this.#units.length) {
      const larger = new Uint16Array(Math.ceil(1.5 * (this.#end + count)));
      larger.set(this.#units.subarray(0, this.#end));
      this.#units = larger;
    }
    return this.#units;
  }
}
