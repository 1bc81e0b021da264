// The description is nine tenths of a HUPD file. Making a string of it, only to encode that again for the corpus, takes
// a third of an import. So it is lifted out of the JSON as bytes, and the rest is parsed as usual.
import { isUtf8 } from "node:buffer";

/** As HUPD's files spell it. Any other spelling takes the usual way. */
const OPENING = Buffer.from('"full_description": "');
const SHORTEST = 1024;
const [QUOTE, BACKSLASH, LETTER_U] = [0x22, 0x5c, 0x75];
const ESCAPES = new Map([...'"\\/bfnrt'].map((name) => [name.charCodeAt(0), JSON.parse(`"\\${name}"`).charCodeAt(0)]));
const DIGITS = Int8Array.from({ length: 256 }, (_, byte) => {
  const digit = Number.parseInt(String.fromCharCode(byte), 16);
  return Number.isNaN(digit) ? -1 : digit;
});

/** Stands for the description in `rest`. Finding it there shows that the right string was lifted. */
export const PLACEHOLDER = "\uffff";
const PLACEHOLDER_BYTES = Buffer.from(PLACEHOLDER);

/** Negative unless there are four hexadecimal digits. */
function hexAt(bytes: Buffer, at: number): number {
  let code = 0;
  for (let i = at; i < at + 4; i++) code = (code << 4) | DIGITS[bytes[i] ?? 0]!;
  return code;
}

/** Unescapes a JSON string in place, from just after its opening quote. Undefined for a surrogate or a fault. */
function unescapeString(bytes: Buffer): { length: number; end: number } | undefined {
  let [from, to, quote] = [0, 0, -1];
  for (;;) {
    if (quote < from) quote = bytes.indexOf(QUOTE, from);
    if (quote < 0) return undefined;
    const found = bytes.indexOf(BACKSLASH, from);
    const stop = found >= 0 && found < quote ? found : quote;
    if (to < from) bytes.copyWithin(to, from, stop);
    to += stop - from;
    if (stop === quote) return { length: to, end: quote };
    const isCode = bytes[stop + 1] === LETTER_U;
    const code = isCode ? hexAt(bytes, stop + 2) : (ESCAPES.get(bytes[stop + 1]!) ?? -1);
    if (code < 0 || (code & 0xf800) === 0xd800) return undefined;
    from = stop + (isCode ? 6 : 2);
    if (code >= 0x800) bytes[to++] = 0xe0 | (code >> 12);
    if (code >= 0x80) bytes[to++] = code >= 0x800 ? 0x80 | ((code >> 6) & 0x3f) : 0xc0 | (code >> 6);
    bytes[to++] = code >= 0x80 ? 0x80 | (code & 0x3f) : code;
  }
}

/** A long description in UTF-8, and the JSON with `PLACEHOLDER` in its place. */
export function liftDescription(json: Buffer): { description: Buffer; rest: Buffer } | undefined {
  const start = json.indexOf(OPENING) + OPENING.length;
  if (start < OPENING.length || json.length - start < SHORTEST) return undefined;
  const tail = Buffer.from(json.subarray(start));
  const found = unescapeString(tail);
  if (!found) return undefined;
  const description = tail.subarray(0, found.length);
  // Whether a text that opens with blanks says anything is for the usual way to tell.
  if (found.length < SHORTEST || description.toString("utf8", 0, 64).trim().length < 8 || !isUtf8(description)) {
    return undefined;
  }
  const rest = Buffer.concat([json.subarray(0, start), PLACEHOLDER_BYTES, json.subarray(start + found.end)]);
  return { description, rest };
}
