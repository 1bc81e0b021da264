// Keeps only a cohort's records while they are read, so that the text of the rest never reaches the disk.
import { sqlName } from "../duckdb.js";
import { PatentlabError } from "../errors.js";
import type { RecordFilter } from "./batch-writer.js";
import type { Cohort } from "./cohort.js";
import { cohortConditions } from "./cohort-conditions.js";
import { CONTENT_COLUMNS } from "./columns.js";
import { PATENT_ID } from "./identity.js";
import { checkCondition } from "./read-only.js";
import { explainingSql, loadNumbers } from "./select-cohort.js";
import type { Session } from "./session.js";
import type { Snapshot } from "./snapshot.js";

/**
 * A record is judged as its application will stand: by what the corpus already holds under its number, and by what the
 * record says where the corpus is silent. Returns undefined for a cohort that keeps everything.
 */
export async function cohortFilter(
  session: Session,
  snapshot: Snapshot,
  cohort: Cohort,
): Promise<RecordFilter | undefined> {
  const conditions = cohortConditions(cohort);
  if (cohort.ids) {
    await loadNumbers(session, cohort.ids);
    // Which reading of eight bare digits finds more is not known until the end, so they are applications.
    const numbers = "(SELECT number FROM wanted WHERE NOT (bare AND starts_with(number, 'US')))";
    conditions.push(
      `(${["id", "publication_number", PATENT_ID].map((number) => `${number} IN ${numbers}`).join(" OR ")})`,
    );
  }
  if (cohort.where !== undefined) {
    if ((await checkCondition(session, cohort.where)).readsText) {
      throw new PatentlabError("usage", "--where cannot look at the text during an import. Import first, then select.");
    }
    conditions.push(`(${cohort.where}\n)`);
  }
  if (conditions.length === 0) return undefined;

  await snapshot.defineLookups(session);
  await snapshot.defineApplications(session, cohort.labels, false);
  const own: Record<string, string> = {
    id: "key",
    decision: "coalesce(incoming.decision, incoming.published_decision)",
  };
  const columns = [...CONTENT_COLUMNS, "examiner_name_key"].map(
    (name) => `coalesce(held.${sqlName(name)}, ${own[name] ?? `incoming.${sqlName(name)}`}) AS ${sqlName(name)}`,
  );
  const candidates = `(
    WITH keyed AS (SELECT *, coalesce(application_number, publication_number, ${PATENT_ID}, id) AS key FROM incoming)
    SELECT record_id, ${columns} FROM keyed AS incoming
    LEFT JOIN (FROM ${snapshot.scan("metadata")} WHERE id IN (SELECT key FROM keyed)) AS held ON held.id = key)`;
  const matching = `SELECT record_id FROM ${snapshot.applications(cohort.labels, candidates)} WHERE ${conditions.join(" AND ")}`;
  return (writer) =>
    explainingSql("--where", () => writer.run(`DELETE FROM incoming WHERE record_id NOT IN (${matching})`));
}
