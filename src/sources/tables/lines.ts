// A text file, gzipped or not, as numbered lines. A line that is too long or is not UTF-8 costs only itself.
import { isUtf8 } from "node:buffer";
import { formatBytes } from "../../format.js";
import { fileChunks, type PackedFile } from "../file-chunks.js";
import { MAX_ROW_BYTES } from "./table.js";

const CHUNK_BYTES = 1 << 17;
const [LF, CR] = [10, 13];

export const NOT_UTF8 = 'it is not UTF-8 text; save the file as UTF-8 ("CSV UTF-8" in Excel)';
export const TOO_LONG = `it is over the limit of ${formatBytes(MAX_ROW_BYTES)} for one record; shorten or remove it`;

export type TextFile = PackedFile;

export interface Line {
  number: number;
  text: string;
  /** `\n`, `\r\n`, `\r`, or nothing at the end of the file. */
  end: string;
  /** Why `text` cannot be trusted. */
  fault?: string;
}

/** Yields a batch, perhaps an empty one, for each chunk read. */
export async function* readLines(file: TextFile, onBytes?: (bytes: number) => void): AsyncGenerator<Line[]> {
  let number = 0;
  let parts: Buffer[] = [];
  let size = 0;
  let heldReturn = false;

  function finish(last: Buffer, end: string): Line {
    const tooLong = size + last.length > MAX_ROW_BYTES;
    const bytes = size === 0 || tooLong ? last : Buffer.concat([...parts, last]);
    if (size > 0) [parts, size] = [[], 0];
    if (tooLong) return { number: ++number, text: "", end, fault: TOO_LONG };
    const text = bytes.toString();
    const fault = text.includes("\uFFFD") && !isUtf8(bytes) ? NOT_UTF8 : undefined;
    return { number: ++number, text: text[0] === "\uFEFF" && number === 1 ? text.slice(1) : text, end, fault };
  }

  for await (const read of fileChunks(file, CHUNK_BYTES, onBytes)) {
    // A return at the end of a chunk waits to see whether a line feed follows.
    const whole: Buffer = heldReturn ? Buffer.concat([Buffer.of(CR), read]) : read;
    heldReturn = whole.at(-1) === CR;
    const chunk = heldReturn ? whole.subarray(0, -1) : whole;
    const lines: Line[] = [];
    let [start, feed, ret] = [0, chunk.indexOf(LF), chunk.indexOf(CR)];
    while (feed >= 0 || ret >= 0) {
      const stop = ret < 0 || (feed >= 0 && feed < ret) ? feed : ret;
      const end = stop === feed ? "\n" : feed === ret + 1 ? "\r\n" : "\r";
      lines.push(finish(chunk.subarray(start, stop), end));
      start = stop + end.length;
      if (feed >= 0 && feed < start) feed = chunk.indexOf(LF, start);
      if (ret >= 0 && ret < start) ret = chunk.indexOf(CR, start);
    }
    size += chunk.length - start;
    if (size > MAX_ROW_BYTES) parts = [];
    else if (start < chunk.length) parts.push(chunk.subarray(start));
    yield lines;
  }
  if (size > 0 || heldReturn) yield [finish(Buffer.alloc(0), heldReturn ? "\r" : "")];
}
