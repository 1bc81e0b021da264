// The cosines of a vector with some tens of thousands of others that a model keeps in memory. Only each vector's
// heaviest terms count: they are the rare ones, which carry the likeness and have the shortest lists to walk.
import type { SparseVector } from "../features/sparse-matrix.js";
import { StoredArrays, writeArrays } from "../workspace/stored.js";
import { heaviest } from "./term-space.js";

const TERMS = 48;

export class Neighbours {
  readonly size: number;
  /** Term `t` has the entries from `starts[t]` up to `starts[t + 1]`. */
  readonly #starts: Int32Array;
  readonly #rows: Int32Array;
  readonly #values: Float32Array;
  readonly #cosines: Float32Array;

  private constructor(size: number, starts: Int32Array, rows: Int32Array, values: Float32Array) {
    this.size = size;
    this.#starts = starts;
    this.#rows = rows;
    this.#values = values;
    this.#cosines = new Float32Array(size);
  }

  static of(vectors: Iterable<SparseVector>, termCount: number): Neighbours {
    const kept = Array.from(vectors, (vector) => heaviest(vector, TERMS));
    const starts = new Int32Array(termCount + 1);
    for (const { columns } of kept) for (const term of columns) starts[term + 1]!++;
    for (let term = 0; term < termCount; term++) starts[term + 1]! += starts[term]!;
    const next = starts.slice();
    const [rows, values] = [new Int32Array(starts[termCount]!), new Float32Array(starts[termCount]!)];
    for (const [row, vector] of kept.entries()) {
      for (const [i, term] of vector.columns.entries()) {
        rows[next[term]!] = row;
        values[next[term]!++] = vector.values[i]!;
      }
    }
    return new Neighbours(kept.length, starts, rows, values);
  }

  static async load(path: string, size: number, termCount: number): Promise<Neighbours> {
    const arrays = await StoredArrays.read(path);
    const starts = arrays.take(Int32Array, termCount + 1, 0);
    const rows = arrays.take(Int32Array, starts[termCount]!, 0, size - 1);
    const values = arrays.take(Float32Array, rows.length);
    arrays.end();
    return new Neighbours(size, starts, rows, values);
  }

  save(path: string): Promise<void> {
    return writeArrays(path, [this.#starts, this.#rows, this.#values]);
  }

  /** With each of the first `count` vectors. Valid until the next call. */
  cosines(vector: SparseVector, count: number = this.size): Float32Array {
    const [starts, rows, own] = [this.#starts, this.#rows, this.#values];
    const cosines = this.#cosines.subarray(0, count).fill(0);
    const { columns, values } = heaviest(vector, TERMS);
    for (let i = 0; i < columns.length; i++) {
      const weight = values[i]!;
      for (let at = starts[columns[i]!]!, end = starts[columns[i]! + 1]!; at < end && rows[at]! < count; at++) {
        cosines[rows[at]!]! += weight * own[at]!;
      }
    }
    return cosines;
  }
}
