import { sqlString } from "../duckdb.js";
import { plural } from "../format.js";
import { type Monitor, note } from "../progress.js";
import type { WorkspaceOptions } from "../workspace/paths.js";
import type { Cohort } from "./cohort.js";
import { FOLDERS } from "./columns.js";
import { toJsonValue } from "./json-values.js";
import { checkQuery } from "./read-only.js";
import { explainingSql } from "./select-cohort.js";
import { dataFile, sqlPath } from "./session.js";
import { filesOf, Snapshot } from "./snapshot.js";

export interface QueryOptions extends WorkspaceOptions, Monitor, Pick<Cohort, "labels"> {
  /** One SELECT, in DuckDB's dialect, on the tables `applications` and `class_titles`. */
  sql: string;
  /** Told the names of the result's columns, even if it has no rows. */
  onColumns?: (names: string[]) => void;
}

/**
 * Runs a query that can only read, and only the corpus.
 *
 * @example
 * const sql = "SELECT filing_year, count(*) AS filed FROM applications GROUP BY 1 ORDER BY 1";
 * for await (const { filing_year, filed } of queryCorpus({ sql })) console.log(filing_year, filed);
 */
export async function* queryCorpus(options: QueryOptions): AsyncGenerator<Record<string, unknown>> {
  const snapshot = await Snapshot.of(options.workspace);
  using session = await snapshot.connect(options);
  const { readsText } = await checkQuery(session, options.sql, "The query");
  await snapshot.defineApplications(session, options.labels, readsText);
  // The check above is one wall, and DuckDB's own restriction to these files is a second.
  const files = FOLDERS.flatMap((folder) =>
    filesOf(snapshot.manifest, folder).map((file) => dataFile(snapshot.root, folder, file)),
  );
  await session.run(`
    SET allowed_paths = [${files.flatMap((file) => [sqlString(file), sqlPath(file)])}]::VARCHAR[]; SET enable_external_access = false; SET lock_configuration = true`);
  if (snapshot.generated > 0)
    note(options, `The corpus has ${plural(snapshot.generated, "generated record")}, of no real application.`);

  let names: string[] = [];
  const chunks = session.chunks(options.sql, (columns) => {
    names = columns;
    options.onColumns?.(columns);
  });
  for (;;) {
    const { done, value: chunk } = await explainingSql("The query", () => chunks.next());
    if (done) return;
    for (const row of chunk.convertRows(toJsonValue))
      yield Object.fromEntries(names.map((name, column) => [name, row[column]]));
  }
}
