import type { DuckDBType } from "@duckdb/node-api";
import { duckdb, openDatabase, sqlString } from "../../duckdb.js";
import { messageOf, type PatentlabError } from "../../errors.js";
import { noKnownColumn } from "./header.js";
import { badFile, literalPath, type Recognise, ROWS_AT_ONCE, type Row, type Table } from "./table.js";

/** One thread reads one row group at a time, which keeps both the order and the memory in hand. */
const SETTINGS = { threads: "1", memory_limit: "1500MB", temp_directory: "", enable_external_file_cache: "false" };

export async function openParquet(path: string, size: number, recognise: Recognise): Promise<Table> {
  const file = `read_parquet(${sqlString(literalPath(path))}, hive_partitioning = false, binary_as_string = true)`;
  const { names, types, count } = await describe(path, file);
  const wanted = recognise(names);
  if (wanted.length === 0) throw noKnownColumn(path, names);
  const sql = `${file} AS file(${names.map((_, index) => `c${index}`).join(", ")})`;
  const cells = types.map((type, index) => (wanted.includes(index) ? cellSql(`c${index}`, type) : "NULL"));
  // One JSON text a row crosses from DuckDB several times faster than a value for each cell.
  const query = `SELECT json_array(${cells.join(", ")})::VARCHAR FROM ${sql}`;

  async function* rows(onBytes?: (bytes: number) => void): AsyncGenerator<Row[]> {
    using database = await openDatabase(SETTINGS);
    let done = 0;
    try {
      for await (const chunk of await database.connection.stream(query)) {
        const texts = chunk.getColumnValues(0) as string[];
        while (texts.length > 0) {
          yield texts
            .splice(0, ROWS_AT_ONCE)
            .map((json): Row => ({ type: "row", position: `row ${++done}`, names, values: JSON.parse(json) }));
        }
        onBytes?.(Math.round((size * done) / count));
      }
      // A stream that fails part of the way through just ends.
      if (done < count) throw new Error(`row ${done + 1} cannot be decoded`);
    } catch (error) {
      throw unreadable(path, error);
    }
  }
  return { names, sql, rows };
}

/** Lists stay lists, and all else becomes text, so that neither NaN nor a long integer is lost to JSON. */
function cellSql(column: string, { typeId }: DuckDBType): string {
  if (typeId === duckdb.DuckDBTypeId.LIST || typeId === duckdb.DuckDBTypeId.STRUCT) return column;
  return typeId === duckdb.DuckDBTypeId.TIMESTAMP_TZ
    ? `make_timestamp(epoch_us(${column}))::VARCHAR`
    : `${column}::VARCHAR`;
}

async function describe(path: string, file: string): Promise<{ names: string[]; types: DuckDBType[]; count: number }> {
  using database = await openDatabase(SETTINGS);
  try {
    const empty = await database.connection.run(`FROM ${file} LIMIT 0`);
    const counted = await database.connection.runAndReadAll(`SELECT count(*) FROM ${file}`);
    return { names: empty.columnNames(), types: empty.columnTypes(), count: Number(counted.value(0, 0)) };
  } catch (error) {
    throw unreadable(path, error);
  }
}

function unreadable(path: string, error: unknown): PatentlabError {
  const remedy = "Copy it again or, if it is sound, write it with smaller row groups.";
  return badFile(path, `it cannot be read as Parquet (${messageOf(error)}). ${remedy}`, error);
}
