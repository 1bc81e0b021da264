// PatEx's side tables have many rows for each application: `transactions` has hundreds of millions in all.
// DuckDB reduces them to one fact an application, and spills to a temporary folder past its memory limit.
import { mkdtemp, rm } from "node:fs/promises";
import { tmpdir } from "node:os";
import { join } from "node:path";
import type { DuckDBConnection } from "@duckdb/node-api";
import { openDatabase, sqlString } from "../../duckdb.js";
import { messageOf } from "../../errors.js";
import { parseApplicationNumber } from "../../patent/numbers.js";
import { throwIfCancelled } from "../../progress.js";
import { quote } from "../cells.js";
import { columnKey } from "../columns.js";
import type { ReadOptions, SourceItem } from "../source.js";
import { badFile, badRow, type Table } from "./table.js";

const MEMORY_LIMIT = "1GB";
const POLL_MS = 200;

/** Each table's column of codes, the fact that it gives, and the codes that make the fact true. */
const SIDE_TABLES = [
  // A provisional (PRO) or national-stage (NST) parent does not make a continuation.
  { column: "continuationtype", fact: "continuation", codes: ["CON", "CIP", "DIV"] },
  // Non-final and final rejections, and the mailing of each.
  { column: "eventcode", fact: "had_rejection", codes: ["CTNF", "CTFR", "MCTNF", "MCTFR"] },
] as const;

/** Columns that mark PatEx's other tables, whose rows are not applications. */
const UNUSED_TABLES = [
  "childapplicationnumber",
  "inventorrank",
  "correspondencenameline1",
  "foreignparentid",
  "ptaptetype",
];

export type SideTable = (typeof SIDE_TABLES)[number] & { numberIndex: number; codeIndex: number };

/** Which of PatEx's side tables has these columns, if any. */
export function sideTableOf(names: readonly string[]): SideTable | "unused" | undefined {
  const keys = names.map(columnKey);
  const numberIndex = keys.indexOf("applicationnumber");
  // A table that someone has joined to the applications is a table of applications.
  if (keys.some((key) => ["id", "filingdate", "decision", "title", "abstract"].includes(key))) return undefined;
  // The lists that explain event and status codes name no application.
  if (numberIndex < 0) return keys[0] === "eventcode" || keys[0] === "applstatuscode" ? "unused" : undefined;
  if (keys.some((key) => UNUSED_TABLES.includes(key))) return "unused";
  const side = SIDE_TABLES.find(({ column }) => keys.includes(column));
  return side && { ...side, numberIndex, codeIndex: keys.indexOf(side.column) };
}

export async function* readHistory(
  path: string,
  size: number,
  table: Table,
  side: SideTable,
  options: ReadOptions,
): AsyncGenerator<SourceItem[]> {
  const spill = await mkdtemp(join(options.scratch ?? tmpdir(), "patentlab-"));
  try {
    using database = await openDatabase({ memory_limit: MEMORY_LIMIT, temp_directory: spill });
    const { connection } = database;
    const number = `trim(c${side.numberIndex}::VARCHAR)`;
    const query = `CREATE TABLE facts AS
      SELECT if(length(${number}) = 7, '0' || ${number}, ${number}) AS number,
        bool_or(upper(trim(c${side.codeIndex}::VARCHAR)) IN (${side.codes.map(sqlString).join(", ")})) AS fact
      FROM ${table.sql} WHERE c${side.numberIndex} IS NOT NULL GROUP BY ALL ORDER BY ALL`;
    await runWatched(connection, query, size, options).catch((error) => {
      throwIfCancelled(options);
      throw badFile(path, `it cannot be read (${messageOf(error)}). Download it again.`, error);
    });
    for await (const chunk of await connection.stream("FROM facts WHERE fact IS NOT NULL")) {
      yield chunk.getRows().map(([number, fact]): SourceItem => {
        const application_number = parseApplicationNumber(String(number));
        if (application_number) return { type: "history", application_number, [side.fact]: fact === true };
        return badRow(`the rows of ${quote(number)}`, "that is not an application number; correct or remove them");
      });
    }
    yield await rejectedLines(connection);
  } finally {
    await rm(spill, { recursive: true, force: true });
  }
}

/** Runs a long query, with progress, and interrupts it on a cancel. */
async function runWatched(
  connection: DuckDBConnection,
  query: string,
  size: number,
  { signal, onBytes }: ReadOptions,
): Promise<void> {
  await connection.run("SET enable_progress_bar = true; SET enable_progress_bar_print = false");
  const timer = setInterval(() => {
    if (signal?.aborted) connection.interrupt();
    else onBytes?.(Math.round((size * Math.max(0, connection.progress.percentage)) / 100));
  }, POLL_MS);
  await connection.run(query).finally(() => clearInterval(timer));
  onBytes?.(size);
}

async function rejectedLines(connection: DuckDBConnection): Promise<SourceItem[]> {
  // Only reading a CSV file makes this table.
  await connection.run("CREATE TEMP TABLE IF NOT EXISTS reject_errors (line BIGINT, error_type VARCHAR)");
  const errors = await connection.runAndReadAll(
    "SELECT line, lower(min(error_type::VARCHAR)) FROM reject_errors GROUP BY line ORDER BY line",
  );
  return errors.getRows().map(([line, kind]) => badRow(`line ${line}`, `it is broken (${kind}); correct or remove it`));
}
