// What a search index needs in order to follow the corpus without reading text that has not changed.
import { sqlName } from "../duckdb.js";
import { type Decision, SECTION_FIELDS, type Section } from "../patent/application.js";
import type { Monitor } from "../progress.js";
import type { Cohort } from "./cohort.js";
import { jsonObject } from "./corpus.js";
import { selectCohort } from "./select-cohort.js";
import { filesHolding, type Snapshot } from "./snapshot.js";

export interface TextVersion {
  id: string;
  /** Changes when the title or one of the sections does. */
  digest: string;
  decision: Decision | null;
  filing_date: string | null;
  filing_year: number | null;
  generated: boolean | null;
}

function markers(sections: readonly Section[]): string[] {
  return sections.map((section) => (section === "title" ? "title" : `${SECTION_FIELDS[section]}_digest`));
}

/** SQL for whether a row of metadata has one of the sections. */
export function hasSectionSql(sections: readonly Section[]): string {
  return `coalesce(${markers(sections).join(", ")}) IS NOT NULL`;
}

/** Every application that has one of the sections. */
export async function* textVersions(
  snapshot: Snapshot,
  sections: readonly Section[],
  monitor: Monitor,
): AsyncGenerator<TextVersion[]> {
  using session = await snapshot.connect(monitor);
  const own = markers(sections).join(", ");
  const rows = `(SELECT *, md5(json_array(title, ${own})::VARCHAR)[:12] AS digest
    FROM ${snapshot.scan("metadata")} WHERE ${hasSectionSql(sections)})`;
  const columns = jsonObject(["id", "digest", "decision", "filing_date", "filing_year", "generated"]);
  for await (const lines of session.strings(`SELECT ${columns} FROM ${rows}`))
    yield lines.map((line) => JSON.parse(line));
}

/** For each of these exact ids, in any order: the id, the title and the sections. */
export async function* textsOfIds(
  snapshot: Snapshot,
  ids: Iterable<string>,
  sections: readonly Section[],
  monitor: Monitor,
): AsyncGenerator<string[][]> {
  using session = await snapshot.connect(monitor);
  await session.run("CREATE TABLE wanted (id VARCHAR)");
  const appender = await session.connection.createAppender("wanted");
  for (const id of ids) {
    appender.appendVarchar(id);
    appender.endRow();
  }
  appender.closeSync();
  await session.run(
    `CREATE TABLE selection AS SELECT id, title, text_id FROM ${snapshot.scan("metadata")} SEMI JOIN wanted USING (id)`,
  );
  const rows = await snapshot.withText(session, "selection", await filesHolding(session, "text_id", "selection"));
  const columns = ["title", ...sections.map((section) => SECTION_FIELDS[section])].map(
    (field) => `coalesce(${sqlName(field)}, '')`,
  );
  for await (const chunk of session.chunks(`SELECT id, ${columns.join(", ")} FROM ${rows}`))
    yield chunk.getRows() as string[][];
}

export async function cohortIds(snapshot: Snapshot, cohort: Cohort, monitor: Monitor): Promise<Set<string>> {
  using session = await snapshot.connect(monitor);
  const ids = new Set<string>();
  for await (const batch of session.strings(`SELECT id FROM ${await selectCohort(session, snapshot, cohort)}`))
    for (const id of batch) ids.add(id);
  return ids;
}
