// A sparse matrix as blocks of compressed rows, so that a pass over it need not hold it all.
import type { Page, Spool } from "./spool.js";

const BLOCK_ENTRIES = 2 ** 19;
const BLOCK_ROWS = 2 ** 10;

export interface SparseVector {
  readonly columns: Int32Array;
  readonly values: Float32Array;
}

export interface SparseRow extends SparseVector {
  /** The application's row in its cohort. Rows may be stored in any order. */
  readonly row: number;
}

/** Row `rows[i]` has the entries from `starts[i]` up to `starts[i + 1]`. */
export interface Block extends SparseVector {
  readonly rows: Int32Array;
  readonly starts: Int32Array;
}

/** The same memory, read as floats. */
export function asFloats(numbers: Int32Array): Float32Array {
  return new Float32Array(numbers.buffer, numbers.byteOffset, numbers.length);
}

/** A vector that is filled again and again without allocating. */
export class VectorBuffer {
  columns: Int32Array = new Int32Array(0);
  values: Float32Array = new Float32Array(0);

  /** Makes room for `length` entries, and keeps those that are there. */
  reserve(length: number): void {
    if (length <= this.columns.length) return;
    const { columns, values } = this;
    this.columns = new Int32Array(2 * length);
    this.values = new Float32Array(2 * length);
    this.columns.set(columns);
    this.values.set(values);
  }

  view(length: number): SparseVector {
    return { columns: this.columns.subarray(0, length), values: this.values.subarray(0, length) };
  }
}

/** Takes rows until it is first read. */
export class SparseMatrix implements Iterable<SparseRow> {
  readonly #spool: Spool;
  readonly #blocks: { rows: Int32Array; starts: Int32Array; columns: Page; values: Page }[] = [];
  readonly #read: (index: number) => Block;
  readonly #pending = new VectorBuffer();
  #rows: number[] = [];
  #starts = [0];

  constructor(spool: Spool) {
    this.#spool = spool;
    this.#read = this.reader();
  }

  add(row: number, { columns, values }: SparseVector): void {
    const start = this.#starts.at(-1)!;
    const end = start + columns.length;
    this.#pending.reserve(end);
    this.#pending.columns.set(columns, start);
    this.#pending.values.set(values, start);
    this.#rows.push(row);
    this.#starts.push(end);
    if (end >= BLOCK_ENTRIES || this.#rows.length === BLOCK_ROWS) this.#closeBlock();
  }

  /** How many rows each block has. */
  get blockSizes(): number[] {
    this.#closeBlock();
    return this.#blocks.map(({ rows }) => rows.length);
  }

  /** Returns a function that gives a block, which is valid until its next call. */
  reader(): (index: number) => Block {
    const [readColumns, readValues] = [this.#spool.reader(), this.#spool.reader()];
    return (index) => {
      const { rows, starts, columns, values } = this.#blocks[index]!;
      return { rows, starts, columns: readColumns(columns), values: asFloats(readValues(values)) };
    };
  }

  /** The rows as they were added. Each is valid until the next. */
  *[Symbol.iterator](): Iterator<SparseRow> {
    for (const index of this.blockSizes.keys()) {
      const { rows, starts, columns, values } = this.#read(index);
      for (let i = 0; i < rows.length; i++) {
        const [start, end] = [starts[i], starts[i + 1]];
        yield { row: rows[i]!, columns: columns.subarray(start, end), values: values.subarray(start, end) };
      }
    }
  }

  #closeBlock(): void {
    if (this.#rows.length === 0) return;
    const { columns, values } = this.#pending.view(this.#starts.at(-1)!);
    this.#blocks.push({
      rows: Int32Array.from(this.#rows),
      starts: Int32Array.from(this.#starts),
      columns: this.#spool.add(columns),
      values: this.#spool.add(new Int32Array(values.buffer, 0, values.length)),
    });
    this.#rows = [];
    this.#starts = [0];
  }
}
