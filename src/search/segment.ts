// One segment, open for reading. Its files stay open, so an update that removes them does not disturb a search.
import { closeSync, openSync, readSync } from "node:fs";
import { inflateRawSync } from "node:zlib";
import * as z from "zod";
import { hasCode } from "../errors.js";
import { damaged, readStored, StoredArrays } from "../workspace/stored.js";
import { type Facts, GONE, type SegmentEntry } from "./manifest.js";
import { type FileKind, indexFile } from "./segment-writer.js";
import { sketchWords } from "./vectors.js";

const idsSchema = z.object({ ids: z.custom<string[]>(Array.isArray), digests: z.string() });

interface Tables extends Facts {
  keys: Float64Array;
  textEnds: Float64Array;
  starts: Int32Array;
  lengths: Int32Array;
  sketches: Int32Array | undefined;
  ids: string[];
  /** Joined by spaces. */
  digests: string;
}

export class Segment implements Disposable {
  readonly entry: SegmentEntry;
  readonly tables: Tables;
  readonly hasGone: boolean;
  readonly #root: string;
  readonly #descriptors = new Map<FileKind, number>();

  private constructor(root: string, entry: SegmentEntry, tables: Tables) {
    this.#root = root;
    this.entry = entry;
    this.tables = tables;
    this.hasGone = tables.states.includes(GONE);
  }

  /** `width` is that of the vectors, where there are any. */
  static async open(root: string, entry: SegmentEntry, width: number | undefined): Promise<Segment> {
    const { file, facts, rows, terms } = entry;
    const fixed = await StoredArrays.read(indexFile(root, file, "tables"));
    const changing = await StoredArrays.read(indexFile(root, facts, "facts"));
    const signs = width ? await StoredArrays.read(indexFile(root, file, "sketches")) : undefined;
    const segment = new Segment(root, entry, {
      keys: fixed.take(Float64Array, terms),
      textEnds: fixed.take(Float64Array, rows + 1, 0),
      starts: fixed.take(Int32Array, terms + 1, 0),
      lengths: fixed.take(Int32Array, rows, 0),
      days: changing.take(Int32Array, rows, 0),
      states: changing.take(Int32Array, rows, GONE),
      sketches: signs?.take(Int32Array, rows * sketchWords(width!)),
      ...(await readStored(indexFile(root, file, "ids"), idsSchema)),
    });
    for (const kind of ["postings", "texts", ...(width ? ["vectors" as const] : [])] as const) {
      try {
        segment.#descriptors.set(kind, openSync(indexFile(root, file, kind), "r"));
      } catch (error) {
        segment[Symbol.dispose]();
        throw hasCode(error, "ENOENT") ? damaged(indexFile(root, file, kind), "it is missing") : error;
      }
    }
    return segment;
  }

  /** Where a term's postings start and end. */
  rangeOf(key: number): [start: number, end: number] {
    const { keys, starts } = this.tables;
    let [low, high] = [0, keys.length];
    while (low < high) {
      const middle = (low + high) >> 1;
      if (keys[middle]! < key) low = middle + 1;
      else high = middle;
    }
    return keys[low] === key ? [starts[low]!, starts[low + 1]!] : [0, 0];
  }

  /** Read into the start of `buffer`, which has room for a posting for each row. */
  postings(key: number, buffer: Int32Array): Int32Array {
    const [start, end] = this.rangeOf(key);
    return this.#read("postings", 4 * start, buffer.subarray(0, end - start));
  }

  vector(row: number, into: Float32Array): Float32Array {
    return this.#read("vectors", row * into.byteLength, into);
  }

  /** The title, and then each indexed section. */
  texts(row: number): string[] {
    const [start, end] = this.tables.textEnds.subarray(row, row + 2);
    const bytes = this.#read("texts", start!, Buffer.allocUnsafe(end! - start!));
    try {
      return JSON.parse(inflateRawSync(bytes).toString());
    } catch {
      throw damaged(indexFile(this.#root, this.entry.file, "texts"), `row ${row} cannot be unpacked`);
    }
  }

  #read<T extends NodeJS.ArrayBufferView>(kind: FileKind, position: number, into: T): T {
    if (
      into.byteLength === 0 ||
      readSync(this.#descriptors.get(kind)!, into, 0, into.byteLength, position) === into.byteLength
    )
      return into;
    throw damaged(indexFile(this.#root, this.entry.file, kind), "it is too short");
  }

  [Symbol.dispose](): void {
    for (const descriptor of this.#descriptors.values()) closeSync(descriptor);
    this.#descriptors.clear();
  }
}
