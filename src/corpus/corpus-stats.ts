import { DECISIONS, type Decision, SECTION_FIELDS, SECTIONS, type Section } from "../patent/application.js";
import type { CohortOptions } from "./cohort.js";
import { mainClass } from "./cohort-conditions.js";
import { type ApplicationCount, countRows } from "./list-applications.js";
import { selectCohort } from "./select-cohort.js";
import type { Session } from "./session.js";
import { Snapshot } from "./snapshot.js";

export interface YearCount {
  /** Null for the applications whose filing year is unknown. */
  year: number | null;
  applications: number;
  /** The rest have no label. */
  decisions: Record<Decision, number>;
}

export interface CorpusStats extends ApplicationCount {
  /** Of the whole corpus. */
  fingerprint: string;
  examiners: number;
  artUnits: number;
  decisions: Record<Decision, number>;
  years: YearCount[];
  /** The paper's Table 2. Words are counted between white space, and averaged over the applications that have the section. */
  sections: { section: Section; applications: number; meanWords: number | null }[];
  /** By the subclass of the main code, largest first. */
  classes: { code: string; title: string | null; applications: number }[];
}

/**
 * A cohort's size, labels by year, text lengths and classes. It reads no text.
 *
 * @example
 * const { years } = await corpusStats({ cohort: { classes: ["G06F"] } });
 */
export async function corpusStats(options: CohortOptions = {}): Promise<CorpusStats> {
  const snapshot = await Snapshot.of(options.workspace);
  using session = await snapshot.connect(options);
  const rows = await selectCohort(session, snapshot, options.cohort);
  const years = await countYears(session, rows);
  const total = (decision: Decision): number => years.reduce((sum, year) => sum + year.decisions[decision], 0);
  const sections = SECTIONS.map((section) => {
    const words =
      section === "title" ? "len(regexp_split_to_array(title, '\\s+'))" : `${SECTION_FIELDS[section]}_words`;
    return `{section: '${section}', applications: count(${words}), meanWords: avg(${words})}`;
  });
  const totals = await session.row<Pick<CorpusStats, "examiners" | "artUnits" | "sections">>(`
    SELECT count(DISTINCT examiner) AS examiners, count(DISTINCT examiner_art_unit) AS artUnits, [${sections}] AS sections
    FROM ${rows}`);
  return {
    ...(await countRows(session, rows)),
    fingerprint: snapshot.fingerprint,
    decisions: Object.fromEntries(DECISIONS.map((decision) => [decision, total(decision)])) as Record<Decision, number>,
    years,
    ...totals,
    classes: await session.rows(`
      SELECT code, title, applications FROM (
        SELECT ${mainClass(options.cohort?.scheme)}[:4] AS code, count(*) AS applications FROM ${rows} GROUP BY code
      ) LEFT JOIN class_titles ON symbol = code WHERE code IS NOT NULL ORDER BY applications DESC, code`),
  };
}

export function countYears(session: Session, rows: string): Promise<YearCount[]> {
  const decisions = DECISIONS.map((decision) => `'${decision}': count(*) FILTER (decision = '${decision}')`);
  return session.rows(`
    SELECT filing_year AS year, count(*) AS applications, {${decisions}} AS decisions FROM ${rows} GROUP BY 1 ORDER BY 1`);
}
