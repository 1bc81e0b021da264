// Which rows make up each step, and their tensors. An epoch's order depends on the seed and the epoch alone, so a
// resumed run needs no state to find its place.
import { closeSync, openSync, readSync } from "node:fs";
import { Random } from "../../random.js";
import type { FieldSpec, Recipe, Rows, TokenRows } from "../messages.js";
import type { Batch } from "../networks/classifier.js";
import { rowStarts } from "../networks/packing.js";
import { floats, integers } from "../torch/create.js";
import type { Tensor } from "../torch/tensor.js";

/** How often training hides each source of metadata. This is what trains the slots for unknown values. */
const HIDDEN_SHARE = 0.1;

export function rowsFrom(start: number, end: number): number[] {
  return Array.from({ length: end - start }, (_, index) => start + index);
}

/** The rows of one epoch. With `balance` the classes take turns, and each goes through its own rows before repeating. */
export function epochOrder(labels: Int32Array, epoch: number, recipe: Pick<Recipe, "seed" | "balance">): Int32Array {
  const random = new Random(recipe.seed, `epoch ${epoch}`);
  const order = random.shuffle(labels.map((_, row) => row));
  if (!recipe.balance) return order;
  const byClass: number[][] = [];
  for (const row of order) {
    byClass[labels[row]!] ??= [];
    byClass[labels[row]!]!.push(row);
  }
  const classes = random.shuffle(byClass.filter(Boolean));
  return random.shuffle(
    order.map((_, turn) => {
      const rows = classes[turn % classes.length]!;
      return rows[Math.floor(turn / classes.length) % rows.length]!;
    }),
  );
}

export class TokenReader implements Disposable {
  readonly #tokens: TokenRows;
  readonly #source: Int32Array | number;

  constructor(tokens: TokenRows) {
    this.#tokens = tokens;
    this.#source = typeof tokens.storage === "string" ? openSync(tokens.storage, "r") : tokens.storage;
  }

  lengthOf(row: number): number {
    return this.#tokens.lengths[row]!;
  }

  /** A copy of the rows' ids, end to end. */
  pack(rows: readonly number[]): { ids: Int32Array; lengths: number[] } {
    const lengths = rows.map((row) => this.lengthOf(row));
    const ids = new Int32Array(lengths.reduce((sum, length) => sum + length, 0));
    rowStarts(lengths).forEach((at, index) => {
      const [start, length] = [this.#tokens.starts[rows[index]!]!, lengths[index]!];
      if (typeof this.#source === "number") readSync(this.#source, ids, 4 * at, 4 * length, 4 * start);
      else ids.set(this.#source.subarray(start, start + length), at);
    });
    return { ids, lengths };
  }

  [Symbol.dispose](): void {
    if (typeof this.#source === "number") closeSync(this.#source);
  }
}

export class BatchReader extends TokenReader {
  readonly #rows: Rows;
  readonly #fields: readonly FieldSpec[];
  readonly #device: string;

  constructor(rows: Rows, fields: readonly FieldSpec[], device: string) {
    super(rows.tokens);
    this.#rows = rows;
    this.#fields = fields;
    this.#device = device;
  }

  /** [rows, fields]. With `hiding`, some metadata is made unknown at random. */
  fields(rows: readonly number[], hiding?: (row: number) => Random): Tensor {
    const width = this.#fields.length;
    const values = rows.flatMap((row) => {
      const hidden: boolean[] = [];
      const random = width > 0 ? hiding?.(row) : undefined;
      return this.#fields.map(({ source }, field) => {
        hidden[source] ??= random !== undefined && random.next() < HIDDEN_SHARE;
        return hidden[source] ? 0 : this.#rows.fields[row * width + field]!;
      });
    });
    return floats(values, [rows.length, width], this.#device);
  }

  read(rows: readonly number[], hiding?: (row: number) => Random): Batch {
    const { ids, lengths } = this.pack(rows);
    return { ids: integers(ids, undefined, this.#device), lengths, fields: this.fields(rows, hiding) };
  }
}
