// A DuckDB connection to the store's files, with bounded memory, and with errors that say what to do.
import { join } from "node:path";
import type { DuckDBConnection, DuckDBDataChunk } from "@duckdb/node-api";
import { type Database, duckdb, openDatabase, sqlName, sqlString } from "../duckdb.js";
import { messageOf, PatentlabError } from "../errors.js";
import { type Monitor, throwIfCancelled } from "../progress.js";
import { FOLDER_COLUMNS, type Folder } from "./columns.js";
import { toJsonValue } from "./json-values.js";

export function dataFile(root: string, folder: Folder, file: number): string {
  return join(root, folder, `${String(file).padStart(6, "0")}.parquet`);
}

/** A path as an SQL literal for DuckDB's readers, which would take `*`, `?` and `[` for a pattern. */
export function sqlPath(path: string): string {
  return sqlString(path.replace(/[*?[]/g, "[$&]"));
}

/** SQL for the rows of these files. */
export function scan(root: string, folder: Folder, files: readonly number[]): string {
  if (files.length > 0) {
    const paths = files.map((file) => sqlPath(dataFile(root, folder, file)));
    return `read_parquet([${paths.join(", ")}], hive_partitioning = false)`;
  }
  const columns = Object.entries(FOLDER_COLUMNS[folder]).map(([name, type]) => `NULL::${type} AS ${sqlName(name)}`);
  return `(SELECT ${columns.join(", ")} LIMIT 0)`;
}

export class Session implements Disposable {
  readonly connection: DuckDBConnection;
  readonly #database: Database;
  readonly #root: string;
  readonly #monitor: Monitor;
  readonly #interrupt = (): void => this.connection.interrupt();

  private constructor(database: Database, connection: DuckDBConnection, root: string, monitor: Monitor) {
    this.connection = connection;
    this.#database = database;
    this.#root = root;
    this.#monitor = monitor;
    monitor.signal?.addEventListener("abort", this.#interrupt);
  }

  /** What does not fit in memory goes to the folder `spill`, which DuckDB makes and removes as needed. */
  static async open(root: string, spill: string, monitor: Monitor, settings: Record<string, string>): Promise<Session> {
    const database = await openDatabase({
      temp_directory: spill,
      preserve_insertion_order: "false",
      enable_external_file_cache: "false",
      ...settings,
    });
    return new Session(database, database.connection, root, monitor);
  }

  /** Another connection to the same tables, for work that overlaps with this one's. Dispose of it first. */
  async fork(): Promise<Session> {
    const { instance } = this.#database;
    const connection = await instance.connect();
    const database = { instance, connection, [Symbol.dispose]: (): void => connection.closeSync() };
    return new Session(database, connection, this.#root, this.#monitor);
  }

  async run(sql: string): Promise<void> {
    await this.guard(() => this.connection.run(sql));
  }

  /** The rows of a query, as JSON values. */
  async rows<Row>(sql: string): Promise<Row[]> {
    return (await this.guard(() => this.connection.runAndReadAll(sql))).convertRowObjects(toJsonValue) as Row[];
  }

  async row<Row>(sql: string): Promise<Row> {
    return (await this.rows<Row>(sql))[0]!;
  }

  async count(from: string): Promise<number> {
    return (await this.row<{ count: number }>(`SELECT count(*) AS count FROM ${from}`)).count;
  }

  /** Streams the values of a query's one text column. */
  async *strings(sql: string): AsyncGenerator<string[]> {
    for await (const chunk of this.chunks(sql)) yield chunk.getColumnValues(0) as string[];
  }

  /** Streams a query. The session can run nothing else meanwhile. `onColumns` is told their names first. */
  async *chunks(sql: string, onColumns?: (names: string[]) => void): AsyncGenerator<DuckDBDataChunk> {
    const result = await this.guard(() => this.connection.stream(sql));
    onColumns?.(result.deduplicatedColumnNames());
    for (;;) {
      const chunk = await this.guard(() => result.fetchChunk());
      if (!chunk?.rowCount) break;
      yield chunk;
      // The garbage collector does not see what a chunk holds, and would free it too late.
      chunk.reset();
    }
    if (result.returnType !== duckdb.ResultReturnType.INVALID) return;
    // A stream that fails just ends, and keeps the cause to itself. Running the query again, for nothing, brings it out.
    await this.run(`SELECT max(hash(stream)) FROM query(${sqlString(sql)}) AS stream`);
    throw new PatentlabError("storage", `Reading ${this.#root} broke off part way. Run this again.`);
  }

  /** Runs a call into DuckDB, and turns a failure of the disk or of a stored file into a `storage` error. */
  async guard<Result>(call: () => Promise<Result>): Promise<Result> {
    throwIfCancelled(this.#monitor);
    try {
      return await call();
    } catch (cause) {
      throwIfCancelled(this.#monitor);
      const message = messageOf(cause);
      if (/No space left|not enough space|quota exceeded|File too large|max_temp_directory_size/i.test(String(cause))) {
        throw new PatentlabError("storage", `The disk is full (${message}). Free some space and run this again.`, {
          cause,
        });
      }
      if (/^(?!Binder|Parser|Catalog|Conversion|Permission).*(\d{6}\.parquet|TProtocolException|ZSTD)/.test(message)) {
        const remedy = "If it stays so, restore it from a backup, or import the sources into a new workspace.";
        throw new PatentlabError("storage", `A file of ${this.#root} cannot be used (${message}). ${remedy}`, {
          cause,
        });
      }
      throw cause;
    }
  }

  [Symbol.dispose](): void {
    this.#monitor.signal?.removeEventListener("abort", this.#interrupt);
    this.#database[Symbol.dispose]();
  }
}
