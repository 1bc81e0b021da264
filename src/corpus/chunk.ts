// Records on their way into DuckDB. Long text is encoded once, measured, and appended as bytes. The rest goes as JSON
// lines, which DuckDB parses on its own threads for less than it costs to append fifty cells from JavaScript.
import { rm, writeFile } from "node:fs/promises";
import type { DuckDBAppender } from "@duckdb/node-api";
import { sqlString } from "../duckdb.js";
import { examinerNameKey } from "../patent/examiners.js";
import type { SourceItem } from "../sources/source.js";
import { type Columns, FOLDER_COLUMNS, IDS_PER_FILE, TEXT_FIELDS } from "./columns.js";
import { type Session, sqlPath } from "./session.js";
import { countWords, digestOf } from "./text-measures.js";

/** A chunk's text is one file. */
export const CHUNK_BYTES = 32e6;
export const CHUNK_ROWS = 50_000;

const MEASURES = TEXT_FIELDS.map((field) => ({ field, words: `${field}_words`, digest: `${field}_digest` }));

export class Chunk {
  /** The number of its text file. */
  readonly file: number;
  /** The table that holds its text. */
  readonly textTable: string;
  readonly records: string[] = [];
  readonly history: string[] = [];
  readonly titles: string[] = [];
  readonly #appender: DuckDBAppender;
  #buffer = Buffer.allocUnsafe(2 ** 20);
  #bytes = 0;

  private constructor(file: number, textTable: string, appender: DuckDBAppender) {
    this.file = file;
    this.textTable = textTable;
    this.#appender = appender;
  }

  static async start(session: Session, file: number): Promise<Chunk> {
    const table = `text_${file}`;
    await session.run(
      `CREATE TABLE ${table} (text_id BIGINT, ${TEXT_FIELDS.map((field) => `${field} BLOB`).join(", ")})`,
    );
    return new Chunk(file, table, await session.connection.createAppender(table));
  }

  get full(): boolean {
    return this.#bytes >= CHUNK_BYTES || this.records.length + this.history.length + this.titles.length >= CHUNK_ROWS;
  }

  addRecord({ record, source, encodedDescription }: Extract<SourceItem, { type: "record" }>, file: string): void {
    const { abstract, claims, background, summary, full_description, ...metadata } = record;
    const id = this.file * IDS_PER_FILE + this.records.length;
    const row: Record<string, unknown> = Object.assign(metadata, { record_id: id, file, source });
    if (record.examiner_name_last) {
      const { examiner_name_last: last, examiner_name_first: first, examiner_name_middle: middle } = record;
      row.examiner_name_key = examinerNameKey({ last, first, middle });
    }
    if (abstract || claims || background || summary || full_description || encodedDescription) {
      row.text_id = id;
      this.#appender.appendBigInt(BigInt(id));
      for (const { field, words, digest } of MEASURES) {
        const text = record[field];
        const bytes = text ? this.#encode(text) : field === "full_description" && encodedDescription;
        if (!bytes) {
          this.#appender.appendNull();
          continue;
        }
        this.#appender.appendBlob(bytes);
        row[words] = countWords(bytes);
        row[digest] = digestOf(bytes);
        this.#bytes += bytes.length;
      }
      this.#appender.endRow();
    }
    this.add("records", row);
  }

  add(table: "records" | "history" | "titles", row: object): void {
    let line = JSON.stringify(row);
    // Half a surrogate pair is written as an escape that DuckDB refuses. UTF-8 has a stand-in for it.
    if (line.includes("\\ud")) {
      line = JSON.stringify(row, (_, value) => (typeof value === "string" ? Buffer.from(value).toString() : value));
    }
    this[table].push(line);
    this.#bytes += line.length;
  }

  /** The bytes are good until the next call. */
  #encode(text: string): Buffer {
    if (this.#buffer.length < 3 * text.length) this.#buffer = Buffer.allocUnsafe(3 * text.length);
    return this.#buffer.subarray(0, this.#buffer.write(text));
  }

  /** Ends the appending of text. */
  close(): void {
    this.#appender.closeSync();
  }

  /** Runs `use` with SQL for the rows that were added to `table`, by way of a file at `path`. */
  async read(
    table: "records" | "history" | "titles",
    path: string,
    use: (rows: string) => Promise<void>,
  ): Promise<void> {
    if (this[table].length === 0) return;
    await writeFile(path, this[table].join("\n"));
    const longest = this[table].reduce((most, line) => Math.max(most, line.length), 0);
    const options = `format = 'newline_delimited', hive_partitioning = false, maximum_object_size = ${Math.max(2 ** 22, 3 * longest)}`;
    await use(`read_json(${sqlPath(path)}, ${options}, columns = ${structOf(FOLDER_COLUMNS[table])})`);
    await rm(path);
  }
}

function structOf(columns: Columns): string {
  return `{${Object.entries(columns).map(([name, type]) => `${sqlString(name)}: ${sqlString(type)}`)}}`;
}
