// Writes one segment. docs/search.md describes the files.
import { open, writeFile } from "node:fs/promises";
import { join } from "node:path";
import { deflateRawSync } from "node:zlib";
import { hashToUnit } from "../random.js";
import { syncFile } from "../workspace/durable.js";
import { writeArrays } from "../workspace/stored.js";
import { Lexicon } from "./lexicon.js";
import type { Facts } from "./manifest.js";

/** A posting is one number: the row, and then this many bits for the count. */
export const COUNT_BITS = 8;

export type FileKind = "ids" | "tables" | "postings" | "texts" | "vectors" | "sketches" | "facts";

export const indexFile = (root: string, file: number, kind: FileKind): string => join(root, `${file}.${kind}`);

/** 52 bits that stand for a term. */
export function keyOf(term: string): number {
  return hashToUnit(1, term) * 2 ** 52 + Math.floor(hashToUnit(2, term) * 2 ** 20);
}

export interface IndexedRow {
  id: string;
  /** Changes when the title or any indexed section does. */
  digest: string;
  title: string;
  /** One for each indexed section. */
  texts: string[];
}

export async function writeFacts(root: string, file: number, { days, states }: Facts): Promise<void> {
  await writeArrays(indexFile(root, file, "facts"), [days, states]);
  await syncFile(indexFile(root, file, "facts"));
}

export class SegmentWriter {
  readonly file: number;
  readonly ids: string[] = [];
  readonly #root: string;
  readonly #lexicon = new Lexicon();
  readonly #digests: string[] = [];
  readonly #lengths: number[] = [];
  readonly #textEnds: number[] = [0];
  /** For each row, its terms and then its postings. */
  readonly #entries: Int32Array[] = [];
  readonly #written = new Set<FileKind>();
  postingCount = 0;

  constructor(root: string, file: number) {
    this.#root = root;
    this.file = file;
  }

  async add(rows: readonly IndexedRow[], meaning?: { vectors: Float32Array; sketches: Int32Array }): Promise<void> {
    const packed = rows.map(({ id, digest, title, texts }) => {
      const { columns, values } = this.#lexicon.count(texts.join("\n"));
      const entries = new Int32Array(2 * columns.length);
      entries.set(columns);
      let length = 0;
      for (let i = 0; i < columns.length; i++) {
        entries[columns.length + i] = (this.ids.length << COUNT_BITS) | Math.min(2 ** COUNT_BITS - 1, values[i]!);
        length += values[i]!;
      }
      const bytes = deflateRawSync(JSON.stringify([title, ...texts]), { level: 1, memLevel: 5, chunkSize: 2048 });
      this.#entries.push(entries);
      this.postingCount += columns.length;
      this.ids.push(id);
      this.#digests.push(digest);
      this.#lengths.push(length);
      this.#textEnds.push(this.#textEnds.at(-1)! + bytes.length);
      return bytes;
    });
    await this.#append("texts", Buffer.concat(packed));
    if (!meaning) return;
    for (const kind of ["vectors", "sketches"] as const) {
      const { buffer, byteOffset, byteLength } = meaning[kind];
      await this.#append(kind, new Uint8Array(buffer, byteOffset, byteLength));
    }
  }

  /** Returns the number of terms. */
  async finish(): Promise<number> {
    const keys = this.#lexicon.terms.map(keyOf);
    const order = [...keys.keys()].sort((a, b) => keys[a]! - keys[b]!);
    const next = new Int32Array(keys.length);
    for (const entries of this.#entries) for (let i = 0; i < entries.length / 2; i++) next[entries[i]!]!++;
    const starts = new Int32Array(keys.length + 1);
    for (const [place, term] of order.entries()) {
      starts[place + 1] = starts[place]! + next[term]!;
      next[term] = starts[place]!;
    }
    const postings = new Int32Array(this.postingCount);
    for (const entries of this.#entries) {
      for (let i = 0, half = entries.length / 2; i < half; i++) postings[next[entries[i]!]!++] = entries[half + i]!;
    }
    const path = (kind: FileKind): string => indexFile(this.#root, this.file, kind);
    await writeArrays(path("postings"), [postings]);
    await writeArrays(path("tables"), [
      Float64Array.from(order, (term) => keys[term]!),
      Float64Array.from(this.#textEnds),
      starts,
      Int32Array.from(this.#lengths),
    ]);
    await writeFile(path("ids"), JSON.stringify({ ids: this.ids, digests: this.#digests.join(" ") }));
    for (const kind of [...this.#written, "postings", "tables", "ids"] as const) await syncFile(path(kind));
    return keys.length;
  }

  async #append(kind: FileKind, bytes: Uint8Array): Promise<void> {
    await using file = await open(indexFile(this.#root, this.file, kind), this.#written.has(kind) ? "a" : "w");
    this.#written.add(kind);
    await file.writeFile(bytes);
  }
}
