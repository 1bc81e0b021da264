// Working storage for a fit: pages of numbers that stay in memory up to a budget, and go to a scratch file after it.
// Where a page lies never changes a result.
import { randomUUID } from "node:crypto";
import { closeSync, mkdirSync, openSync, readSync, rmSync, writeSync } from "node:fs";
import { join } from "node:path";
import { messageOf, PatentlabError } from "../errors.js";

const MEMORY = 384 * 2 ** 20;

/** A page's numbers, or their place in the scratch file. */
export type Page = Int32Array | { position: number; length: number };

export class Spool implements Disposable {
  readonly #folder: string;
  readonly #path: string;
  #memoryLeft: number;
  #file: number | undefined;
  #fileSize = 0;

  /** `memory` is in bytes. */
  constructor(folder: string, memory: number = MEMORY) {
    this.#folder = folder;
    this.#path = join(folder, `spool-${randomUUID()}.tmp`);
    this.#memoryLeft = memory;
  }

  /** Stores a copy of `numbers`. */
  add(numbers: Int32Array): Page {
    if (numbers.byteLength <= this.#memoryLeft) {
      this.#memoryLeft -= numbers.byteLength;
      return numbers.slice();
    }
    const page = { position: this.#fileSize, length: numbers.length };
    this.#fileSize += numbers.byteLength;
    this.write(page, numbers);
    return page;
  }

  /** Returns a function that gives a page's numbers. They are valid until its next call. */
  reader(): (page: Page) => Int32Array {
    let buffer = new Int32Array(0);
    return (page) => {
      if (page instanceof Int32Array) return page;
      if (buffer.length < page.length) buffer = new Int32Array(Math.ceil(1.1 * page.length));
      this.#transfer(readSync, buffer, page);
      return buffer.subarray(0, page.length);
    };
  }

  /** Replaces a page's numbers with as many others. */
  write(page: Page, numbers: Int32Array): void {
    if (!(page instanceof Int32Array)) this.#transfer(writeSync, numbers, page);
    else if (page !== numbers) page.set(numbers);
  }

  #transfer(
    move: (file: number, numbers: Int32Array, offset: number, length: number, position: number) => number,
    numbers: Int32Array,
    { position, length }: Exclude<Page, Int32Array>,
  ): void {
    try {
      if (this.#file === undefined) mkdirSync(this.#folder, { recursive: true });
      this.#file ??= openSync(this.#path, "w+");
      for (let done = 0; done < 4 * length; ) {
        const moved = move(this.#file, numbers, done, 4 * length - done, position + done);
        if (moved === 0) throw new Error("it was cut short");
        done += moved;
      }
    } catch (error) {
      throw new PatentlabError(
        "storage",
        `${this.#path}: cannot use this scratch file (${messageOf(error)}). Free some disk space, or choose a smaller cohort.`,
        { cause: error },
      );
    }
  }

  [Symbol.dispose](): void {
    if (this.#file === undefined) return;
    closeSync(this.#file);
    this.#file = undefined;
    rmSync(this.#path, { force: true });
  }
}
