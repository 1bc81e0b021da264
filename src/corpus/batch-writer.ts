// Writes what is read from one input. While DuckDB compresses one chunk on another thread, the next is being filled.
import { join } from "node:path";
import type { SourceItem } from "../sources/source.js";
import { Chunk } from "./chunk.js";
import { CONTENT_COLUMNS, IDS_PER_FILE, rowDigest, TEXT_FIELDS } from "./columns.js";
import type { Batch } from "./manifest.js";
import { type Session, scan } from "./session.js";
import type { Store } from "./store.js";
import { digestOf } from "./text-measures.js";

const TABLES = ["records", "history", "titles"] as const;
const DIGESTED = {
  records: ["source", ...CONTENT_COLUMNS],
  history: ["application_number", "continuation", "had_rejection"],
  titles: ["symbol", "title"],
};
/** Rows gather until there are this many, so that merging opens few files. */
const ROWS_PER_FILE = { records: 100_000, history: 800_000, titles: 800_000 };

/** A whole row group is unpacked to show one application. */
const TEXT_SLICES = 6;

/** Removes from the table `incoming` the records that are not to be kept. */
export type RecordFilter = (session: Session) => Promise<void>;

export type Storable = Extract<SourceItem, { type: "record" | "history" | "class-title" }>;

export class BatchWriter implements AsyncDisposable {
  readonly #store: Store;
  /** Appends text to the chunk that is being filled. */
  readonly #front: Session;
  /** Writes full chunks. */
  readonly #back: Session;
  readonly #filter: RecordFilter | undefined;
  /** Higher for later batches. */
  readonly #number: number;
  readonly #files: Batch["files"] = { records: [], text: [], history: [], titles: [] };
  readonly #waiting = { records: 0, history: 0, titles: 0 };
  #chunk: Chunk;
  #writing: Promise<void> = Promise.resolve();
  #kept = 0;
  #digest = 0n;

  private constructor(store: Store, front: Session, back: Session, chunk: Chunk, filter?: RecordFilter) {
    this.#store = store;
    this.#front = front;
    this.#back = back;
    this.#chunk = chunk;
    this.#number = chunk.file;
    this.#filter = filter;
  }

  static async start(store: Store, session: Session, filter?: RecordFilter): Promise<BatchWriter> {
    await session.run(
      TABLES.map((table) => `CREATE OR REPLACE TABLE new_${table} AS FROM ${scan("", table, [])}`).join(";"),
    );
    const front = await session.fork();
    return new BatchWriter(store, front, session, await Chunk.start(front, store.newFile()), filter);
  }

  async add(items: readonly Storable[], file: string): Promise<void> {
    for (const item of items) {
      if (item.type === "record") this.#chunk.addRecord(item, file);
      else this.#chunk.add(item.type === "history" ? "history" : "titles", item);
      if (!this.#chunk.full) continue;
      const full = this.#chunk;
      this.#chunk = await Chunk.start(this.#front, this.#store.newFile());
      await this.#handOver(full);
    }
  }

  /** Writes what is left. `kept` is the number of records that passed the filter. */
  async finish(): Promise<Pick<Batch, "files" | "digest"> & { kept: number }> {
    await this.#handOver(this.#chunk);
    await this.#writing;
    for (const table of TABLES) await this.#writeFile(table);
    return { files: this.#files, digest: digestOf(String(this.#digest)), kept: this.#kept };
  }

  async #handOver(chunk: Chunk): Promise<void> {
    await this.#front.guard(async () => chunk.close());
    await this.#writing;
    this.#writing = this.#writeChunk(chunk);
    // A failure is thrown where the promise is next awaited.
    this.#writing.catch(() => {});
  }

  async #writeChunk(chunk: Chunk): Promise<void> {
    const session = this.#back;
    for (const table of TABLES) {
      await chunk.read(table, join(this.#store.scratch, "rows.jsonl"), async (rows) => {
        const batch = table === "history" ? "" : `REPLACE (${this.#number} AS batch)`;
        await session.run(`CREATE OR REPLACE TABLE incoming AS SELECT * ${batch} FROM ${rows}`);
        if (table === "records") await this.#writeText(chunk);
        const { count, digest } = await session.row<{ count: number; digest: string | null }>(`
          INSERT INTO new_${table} FROM incoming;
          SELECT count(*) AS count, sum(${rowDigest(DIGESTED[table])})::VARCHAR AS digest FROM incoming`);
        this.#digest += BigInt(digest ?? 0);
        this.#waiting[table] += count;
        if (table === "records") this.#kept += count;
      });
      if (this.#waiting[table] >= ROWS_PER_FILE[table]) await this.#writeFile(table);
    }
    await session.run(`DROP TABLE ${chunk.textTable}`);
  }

  async #writeText({ file, textTable, records }: Chunk): Promise<void> {
    await this.#filter?.(this.#back);
    if ((await this.#back.count("incoming WHERE text_id IS NOT NULL")) === 0) return;
    const sections = TEXT_FIELDS.map((field) => `decode(${field}) AS ${field}`);
    const kept = this.#filter ? "AND text_id IN (SELECT text_id FROM incoming)" : "";
    // A row group ends only between the batches of rows that DuckDB hands on, so the text is handed on in slices.
    const size = Math.ceil(records.length / TEXT_SLICES);
    const slices = Array.from({ length: TEXT_SLICES }, (_, slice) => {
      const first = file * IDS_PER_FILE + slice * size;
      return `SELECT text_id, ${sections} FROM ${textTable} WHERE text_id BETWEEN ${first} AND ${first + size - 1} ${kept}`;
    });
    await this.#store.write(this.#back, "text", slices.join(" UNION ALL "), file);
    this.#files.text.push(file);
  }

  async #writeFile(table: (typeof TABLES)[number]): Promise<void> {
    if (this.#waiting[table] === 0) return;
    const file = this.#store.newFile();
    const ids = table === "records" ? `REPLACE (${file * IDS_PER_FILE}::BIGINT + rowid AS record_id)` : "";
    await this.#store.write(this.#back, table, `SELECT * ${ids} FROM new_${table}`, file);
    await this.#back.run(`CREATE OR REPLACE TABLE new_${table} AS FROM ${scan("", table, [])}`);
    this.#files[table].push(file);
    this.#waiting[table] = 0;
  }

  async [Symbol.asyncDispose](): Promise<void> {
    await this.#writing.catch(() => {});
    this.#front[Symbol.dispose]();
  }
}
