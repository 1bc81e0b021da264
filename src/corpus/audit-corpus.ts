// What a researcher should know of a corpus before trusting a number from it.
import { sqlName, sqlString } from "../duckdb.js";
import type { Decision } from "../patent/application.js";
import type { CohortOptions } from "./cohort.js";
import { METADATA_FIELDS, TEXT_FIELDS } from "./columns.js";
import { countYears } from "./corpus-stats.js";
import { type ApplicationCount, countRows } from "./list-applications.js";
import { cohortCondition } from "./select-cohort.js";
import type { Session } from "./session.js";
import { Snapshot } from "./snapshot.js";

/** The number of applications in a group, and how many of them have each field. */
export interface Fullness {
  applications: number;
  fields: Record<string, number>;
}

export interface Anomaly {
  rule: string;
  description: string;
  applications: number;
  /** The first few ids. */
  examples: string[];
}

export interface AuditReport extends ApplicationCount {
  fieldsByYear: (Fullness & { year: number | null })[];
  /** By the kinds of source that were merged into an application. */
  fieldsBySource: (Fullness & { sources: string[] })[];
  /** Published labels whose outcome is not the one that the status implies. */
  contradictions: { published: Decision; status: Decision; applications: number; examples: string[] }[];
  /** For each section, the applications whose text another has too, letter for letter, and those of the commonest text. */
  repeatedTexts: { field: string; texts: number; applications: number; examples: string[] }[];
  /** Impossible dates and other faults. A rule that found nothing is listed with 0. */
  findings: Anomaly[];
  /** `share` is of the applications with a label. */
  pendingByYear: { year: number | null; labelled: number; pending: number; share: number | null }[];
}

const EXAMPLES = 3;
const DATES = [
  "filing_date",
  "date_produced",
  "date_published",
  "patent_issue_date",
  "abandon_date",
  "appl_status_date",
];

function rules(today: string): (readonly [rule: string, description: string, condition: string])[] {
  const beforeFiling = (date: string): string => `${date} < coalesce(filing_date, make_date(filing_year, 1, 1))`;
  const shared = (number: string): string =>
    `${number} IN (SELECT ${number} FROM audited WHERE ${number} IS NOT NULL GROUP BY 1 HAVING count(*) > 1)`;
  return [
    ["published-before-filed", "published before it was filed", beforeFiling("date_published")],
    ["issued-before-filed", "issued before it was filed", beforeFiling("patent_issue_date")],
    ["abandoned-before-filed", "abandoned before it was filed", beforeFiling("abandon_date")],
    ["status-before-filed", "a status from before it was filed", beforeFiling("appl_status_date")],
    ["future-date", "a date in the future", `greatest(${DATES}, make_date(filing_year, 1, 1)) > '${today}'`],
    [
      "date-before-1790",
      "a date before the first US patent",
      `least(${DATES}, make_date(filing_year, 12, 31)) < '1790-01-01'`,
    ],
    [
      "published-before-2001",
      "a publication from before applications were published",
      "publication_number IS NOT NULL AND date_published < '2001-03-15'",
    ],
    [
      "patent-not-accepted",
      "a patent number, but labelled rejected or pending",
      "patent_number IS NOT NULL AND decision NOT LIKE '%ACCEPTED'",
    ],
    ["sources-disagree", "accepted in one source and rejected in another", "disputed"],
    [
      "shared-number",
      "a publication or patent number that another application has too",
      `${shared("publication_number")} OR ${shared("patent_number")}`,
    ],
  ];
}

/**
 * How full each field is, which labels contradict the status, repeated texts, impossible dates, and how much of each
 * filing year is still pending. It reads no text.
 *
 * @example
 * const { pendingByYear } = await auditCorpus({ cohort: { filed: "2011..2018" } });
 */
export async function auditCorpus(options: CohortOptions = {}): Promise<AuditReport> {
  const { cohort = {} } = options;
  const snapshot = await Snapshot.of(options.workspace);
  using session = await snapshot.connect(options);
  const rows = snapshot.applications(
    cohort.labels,
    `(SELECT *, decision AS status_decision FROM ${snapshot.scan("metadata")})`,
  );
  await session.run(`CREATE VIEW audited AS FROM ${rows} WHERE ${await cohortCondition(session, snapshot, cohort)}`);
  const count = await countRows(session, "audited");
  const tally = `count(*) AS applications, coalesce(min(id, ${EXAMPLES}), []) AS examples`;
  const findings: Anomaly[] = [];
  for (const [rule, description, condition] of rules(new Date().toISOString().slice(0, 10))) {
    findings.push({
      rule,
      description,
      ...(await session.row<Omit<Anomaly, "rule" | "description">>(`SELECT ${tally} FROM audited WHERE ${condition}`)),
    });
  }
  return {
    ...count,
    fieldsByYear: await fullness(session, "filing_year AS year"),
    fieldsBySource: await fullness(session, "sources"),
    contradictions: await session.rows(`
      SELECT published_decision AS published, status_decision AS status, ${tally} FROM audited
      WHERE replace(published_decision, 'CONT-', '') <> replace(status_decision, 'CONT-', '')
      GROUP BY 1, 2 ORDER BY 3 DESC, 1, 2`),
    repeatedTexts: await repeatedTexts(session),
    findings,
    pendingByYear: (await countYears(session, "audited")).map(({ year, decisions }) => {
      const labelled = Object.values(decisions).reduce((sum, applications) => sum + applications);
      const pending = decisions.PENDING + decisions["CONT-PENDING"];
      return { year, labelled, pending, share: labelled > 0 ? pending / labelled : null };
    }),
  };
}

function fullness<Group>(session: Session, group: string): Promise<(Group & Fullness)[]> {
  const counts = [
    ...METADATA_FIELDS.filter((field) => field !== "id" && field !== "generated").map(
      (field) => [field, field] as const,
    ),
    ...TEXT_FIELDS.map((field) => [field, `${field}_words`] as const),
  ].map(([field, column]) => `${sqlString(field)}: count(${sqlName(column)})`);
  return session.rows(
    `SELECT ${group}, count(*) AS applications, {${counts}} AS fields FROM audited GROUP BY 1 ORDER BY 1`,
  );
}

async function repeatedTexts(session: Session): Promise<AuditReport["repeatedTexts"]> {
  const sections: AuditReport["repeatedTexts"] = [];
  for (const field of TEXT_FIELDS) {
    const section = await session.row<AuditReport["repeatedTexts"][number]>(`
      WITH repeats AS (
        SELECT ${field}_digest AS digest, count(*) AS copies FROM audited WHERE digest IS NOT NULL GROUP BY 1 HAVING copies > 1
      )
      SELECT '${field}' AS field, count(*) AS texts, coalesce(sum(copies), 0) AS applications, (
        SELECT coalesce(min(id, ${EXAMPLES}), []) FROM audited
        WHERE ${field}_digest = (SELECT digest FROM repeats ORDER BY copies DESC, digest LIMIT 1)
      ) AS examples FROM repeats`);
    sections.push(section);
  }
  return sections;
}
