import { messageOf, PatentlabError } from "../errors.js";
import { idCandidates } from "../patent/numbers.js";
import type { Cohort } from "./cohort.js";
import { cohortConditions } from "./cohort-conditions.js";
import { checkCondition } from "./read-only.js";
import type { Session } from "./session.js";
import type { Snapshot } from "./snapshot.js";

/** The cohort's rows of metadata, as SQL that is good in this session. */
export async function selectCohort(session: Session, snapshot: Snapshot, cohort: Cohort = {}): Promise<string> {
  return `(FROM ${snapshot.applications(cohort.labels)} WHERE ${await cohortCondition(session, snapshot, cohort)})`;
}

/** The cohort as one condition on a row of metadata, which is good in this session. */
export async function cohortCondition(session: Session, snapshot: Snapshot, cohort: Cohort): Promise<string> {
  const conditions = ["true", ...cohortConditions(cohort)];
  if (cohort.ids) {
    await loadNumbers(session, cohort.ids);
    await session.run(`CREATE OR REPLACE TABLE listed AS ${listedIds(snapshot.scan("metadata"))}`);
    conditions.push("id IN (FROM listed)");
  }
  if (cohort.where === undefined) return conditions.join(" AND ");
  const { readsText } = await checkCondition(session, cohort.where);
  await snapshot.defineApplications(session, cohort.labels, readsText);
  // It runs now and once, so that its faults are reported as its own and every later query sees the same rows.
  await explainingSql("--where", () =>
    session.run(`CREATE OR REPLACE TABLE matching AS
      SELECT id FROM applications WHERE ${conditions.join(" AND ")} AND (${cohort.where}\n)`),
  );
  return "id IN (FROM matching)";
}

/** Runs SQL that a user wrote, and reports its faults as theirs. */
export async function explainingSql<Result>(what: string, run: () => Promise<Result>): Promise<Result> {
  try {
    return await run();
  } catch (cause) {
    if (cause instanceof PatentlabError) throw cause;
    const hint = /^(?:Candidate bindings|Did you mean).*/m.exec(String(cause))?.[0] ?? "";
    const remedy = 'For the columns, run: patentlab sql "DESCRIBE applications"';
    throw new PatentlabError("usage", `${what} failed: ${`${messageOf(cause)} ${hint}`.trim()} ${remedy}`, { cause });
  }
}

/** Fills the table `wanted` with every reading of these numbers. */
export async function loadNumbers(session: Session, typed: readonly string[]): Promise<void> {
  await session.run("CREATE OR REPLACE TABLE wanted (entry INTEGER, rank INTEGER, number VARCHAR, bare BOOLEAN)");
  const appender = await session.connection.createAppender("wanted");
  typed.forEach((text, entry) => {
    idCandidates(text).forEach((number, rank) => {
      if (/^\d+\.json$/i.test(text.trim()) && number.startsWith("US")) return;
      appender.appendInteger(entry);
      appender.appendInteger(rank);
      appender.appendVarchar(number);
      appender.appendBoolean(/^\d{8}$/.test(text.trim()));
      appender.endRow();
    });
  });
  appender.closeSync();
}

/**
 * SQL for the ids in `rows` that `wanted` names. Eight bare digits may be an application or a patent. Where most such
 * entries find applications, the rest are applications that the corpus lacks, and not patents that it happens to have.
 */
export function listedIds(rows: string): string {
  return `
    WITH numbers AS (
      SELECT id AS number, id, 0 AS distance FROM ${rows}
      UNION ALL SELECT publication_number, id, 1 FROM ${rows}
      UNION ALL SELECT 'US' || patent_number, id, 1 FROM ${rows}
        WHERE patent_number IN (SELECT number[3:] FROM wanted WHERE starts_with(number, 'US'))
      UNION ALL SELECT unnest(other_numbers), id, 2 FROM ${rows} WHERE other_numbers IS NOT NULL
    ), found AS (
      SELECT id, bare, bare AND starts_with(number, 'US') AS guessed FROM numbers JOIN wanted USING (number)
      QUALIFY rank() OVER (PARTITION BY entry ORDER BY rank, distance) = 1
    )
    SELECT DISTINCT id FROM found WHERE NOT guessed OR (SELECT 2 * count_if(guessed) >= count_if(bare) FROM found)`;
}
