// One section's text for many applications, with access by row. A training cohort is spooled to a file, so that models
// can pass over more text than fits in memory, in any order. It is plain data and can be posted to a worker thread.
import { closeSync, openSync, readSync } from "node:fs";

export interface Texts {
  /** UTF-8, in memory or in the file of this path. */
  readonly storage: Uint8Array | string;
  readonly starts: Float64Array;
  /** In bytes; 0 where the application lacks the section. */
  readonly lengths: Uint32Array;
}

export function textsOf(strings: readonly string[]): Texts {
  const lengths = Uint32Array.from(strings, (text) => Buffer.byteLength(text));
  const starts = new Float64Array(strings.length);
  const storage = Buffer.from(new SharedArrayBuffer(lengths.reduce((sum, length) => sum + length, 0)));
  let end = 0;
  strings.forEach((text, row) => {
    starts[row] = end;
    end += storage.write(text, end);
  });
  return { storage, starts, lengths };
}

/** The given rows, in the given order. No text is copied. */
export function selectTexts(texts: Texts, rows: ArrayLike<number>): Texts {
  return {
    storage: texts.storage,
    starts: Float64Array.from(rows, (row) => texts.starts[row]!),
    lengths: Uint32Array.from(rows, (row) => texts.lengths[row]!),
  };
}

export class TextReader implements Disposable {
  readonly #texts: Texts;
  readonly #source: Buffer | number;
  #buffer = Buffer.alloc(0);

  constructor(texts: Texts) {
    const { storage } = texts;
    this.#texts = texts;
    this.#source =
      typeof storage === "string"
        ? openSync(storage, "r")
        : Buffer.from(storage.buffer, storage.byteOffset, storage.length);
  }

  /** A row's bytes, valid until the next call. */
  bytes(row: number): Buffer {
    const start = this.#texts.starts[row]!;
    const length = this.#texts.lengths[row]!;
    if (typeof this.#source !== "number") return this.#source.subarray(start, start + length);
    if (this.#buffer.length < length) this.#buffer = Buffer.allocUnsafe(2 * length);
    return this.#buffer.subarray(0, readSync(this.#source, this.#buffer, 0, length, start));
  }

  text(row: number): string {
    return this.bytes(row).toString();
  }

  [Symbol.dispose](): void {
    if (typeof this.#source === "number") closeSync(this.#source);
  }
}

/** The rows of `first` and then those of `second`. Text is copied only if the two are stored apart. */
export function joinTexts(first: Texts, second: Texts): Texts {
  if (first.storage !== second.storage) return textsOf([...readAll(first), ...readAll(second)]);
  return {
    storage: first.storage,
    starts: Float64Array.from([...first.starts, ...second.starts]),
    lengths: Uint32Array.from([...first.lengths, ...second.lengths]),
  };
}

function readAll(texts: Texts): string[] {
  using reader = new TextReader(texts);
  return Array.from(texts.lengths, (_, row) => reader.text(row));
}
