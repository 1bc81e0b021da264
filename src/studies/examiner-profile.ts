import { type Cohort, type CohortOptions, describeCohort } from "../corpus/cohort.js";
import { cohortConditions, mainClass } from "../corpus/cohort-conditions.js";
import { EXAMINER_NAME, LATEST_ART_UNIT } from "../corpus/columns.js";
import { CLOSED_ON, countOutcomes, type GroupCounts, sumCounts } from "../corpus/outcome-counts.js";
import { selectCohort } from "../corpus/select-cohort.js";
import type { Session } from "../corpus/session.js";
import { Snapshot } from "../corpus/snapshot.js";
import { sqlString } from "../duckdb.js";
import { PatentlabError } from "../errors.js";
import { formatCount } from "../format.js";
import { spreadOfRates } from "../metrics/gaps.js";
import { decidedOf, filedOf, grantRateOf, OUTCOME_COLUMNS, outcomeCells, RATE_NOTE } from "./outcomes.js";
import { barsOf, type Cell, drawable, MIN_ROWS, missingTable, rateOf, type Study, type Table } from "./study.js";

/** Give one of `examiner` and `artUnit`. The cohort limits both the profile and what it is compared with. */
export interface ProfileOptions extends CohortOptions {
  /** An id, or a name as `LAST, FIRST`. */
  examiner?: string;
  artUnit?: string;
}

const CLASSES_SHOWN = 8;
/** The three-year rate needs the date of nearly every grant. */
const DATED_SHARE = 0.9;

interface Subject {
  key: string;
  name: string | null;
  /** That of their latest applications. */
  unit: string | null;
}

async function findSubject(session: Session, column: string, typed: string): Promise<Subject> {
  const found = await session.rows<Subject>(`
    SELECT ${column} AS key, ${EXAMINER_NAME} AS name,
      ${LATEST_ART_UNIT} AS unit
    FROM own GROUP BY ALL ORDER BY count(*) DESC, key`);
  if (found.length === 1) return found[0]!;
  if (found.length === 0)
    throw new PatentlabError(
      "not-found",
      `The cohort has no application of "${typed}". \`patentlab study rates\` lists its examiners.`,
    );
  const choices = found
    .slice(0, 8)
    .map(({ key, name, unit }) => `"${key}"${name ? ` (${name}${unit ? `, art unit ${unit}` : ""})` : ""}`);
  throw new PatentlabError(
    "usage",
    `"${typed}" fits ${formatCount(found.length)} examiners. Give one of: ${choices.join(", ")}.`,
  );
}

/** The share of peers that grant more often. Each rate is first shrunk to the overall one, the more the fewer its cases. */
function difficulty(groups: readonly GroupCounts[], key: string): Cell[] {
  const peers = groups
    .filter((own) => own.key !== null && decidedOf(own) >= MIN_ROWS)
    .map((own) => ({ key: own.key, hits: own.ACCEPTED, total: decidedOf(own) }));
  const own = peers.find((peer) => peer.key === key);
  if (!own || peers.length < 2)
    return [{ missing: `It needs ${MIN_ROWS} decided applications, and others to compare with.` }, peers.length];
  const { rate, variance } = spreadOfRates(peers);
  if (variance === 0) return [{ missing: "The rates differ no more than chance would make them." }, peers.length];
  const prior = Math.max(0, (rate * (1 - rate)) / variance - 1);
  const shrunk = ({ hits, total }: typeof own): number => (hits + prior * rate) / (total + prior);
  return [
    Math.round((100 * peers.filter((peer) => shrunk(peer) > shrunk(own)).length) / (peers.length - 1)),
    peers.length,
  ];
}

async function timing(session: Session, all: string): Promise<Table[]> {
  const { last } = await session.row<{ last: string | null }>(
    `SELECT greatest(max(patent_issue_date), max(abandon_date), max(appl_status_date))::VARCHAR AS last FROM ${all}`,
  );
  const old = await session.row<{ filed: number; granted: number; dated: number; soon: number }>(`
    SELECT count(*) AS filed, count(*) FILTER (decision = 'ACCEPTED') AS granted, count(closed) FILTER (decision = 'ACCEPTED') AS dated,
      count(*) FILTER (decision = 'ACCEPTED' AND closed <= filing_date + INTERVAL 3 YEAR) AS soon
    FROM own WHERE decision IN ('ACCEPTED', 'REJECTED', 'PENDING') AND filing_date + INTERVAL 3 YEAR <= ${last ? `DATE '${last}'` : "NULL"}`);
  const waits = await session.rows<{ decision: string; cases: number; months: number[] }>(`
    SELECT decision, count(*) AS cases, quantile_cont((closed - filing_date) / 30.4375, [0.25, 0.5, 0.75]) AS months
    FROM own WHERE decision IN ('ACCEPTED', 'REJECTED') AND closed >= filing_date GROUP BY ALL ORDER BY 1`);
  const undated = {
    missing: "The corpus lacks the dates of filing or of decision. PatEx and HUPD's metadata have them.",
  };
  const months = ["First quartile", "Median", "Third quartile"].map((title) => ({ title }));
  return [
    {
      id: "three-years",
      title: "Three years from filing",
      columns: [{ title: "Granted within three years, of all filed", format: "percent" }],
      rows: [[waits.length === 0 || old.dated < DATED_SHARE * old.granted ? undated : rateOf(old.soon, old.filed)]],
      notes: last
        ? [
            `Among applications filed at least three years before ${last}, the last date in the corpus. Pending cases do not bend this rate.`,
          ]
        : [],
    },
    waits.length === 0
      ? missingTable("time-to-decision", "Months to a decision", undated.missing)
      : {
          id: "time-to-decision",
          title: "Months to a decision",
          columns: [{ title: "Outcome" }, { title: "Applications", format: "count" }, ...months],
          rows: waits.map((own) => [
            own.decision === "ACCEPTED" ? "Granted" : "Abandoned",
            own.cases,
            ...own.months.map((value) => Number(value.toFixed(1))),
          ]),
        },
  ];
}

/**
 * An examiner's or an art unit's record, beside the office's. It reads no text.
 *
 * @example
 * const { tables } = await examinerProfile({ artUnit: "2161", cohort: { filed: "2011..2016" } });
 */
export async function examinerProfile(options: ProfileOptions): Promise<Study> {
  const { examiner, artUnit, cohort = {} } = options;
  if ((examiner === undefined) === (artUnit === undefined))
    throw new PatentlabError("usage", "Give either an examiner's id or name, or --art-unit.");
  const snapshot = await Snapshot.of(options.workspace);
  using session = await snapshot.connect(options);
  const narrowed: Cohort = examiner === undefined ? { artUnits: [artUnit!] } : { examiners: [examiner] };
  const all = await selectCohort(session, snapshot, cohort);
  await session.run(`CREATE TABLE own AS
    SELECT id, examiner, examiner_name_last, examiner_name_first, examiner_art_unit, filing_year, filing_date, decision, "generated",
      ${CLOSED_ON} AS closed, coalesce(${mainClass(cohort.scheme)}[:4], 'USPC ' || uspc_class) AS class
    FROM ${all} WHERE ${cohortConditions(narrowed).join(" AND ")}`);
  // A key that is given whole means that examiner, even if it is also the start of other names.
  const exact = `examiner = ${sqlString(examiner ?? "")}`;
  if (await session.count(`own WHERE ${exact}`)) await session.run(`DELETE FROM own WHERE NOT ${exact}`);
  const subject = await findSubject(
    session,
    examiner === undefined ? "examiner_art_unit" : "examiner",
    examiner ?? artUnit!,
  );
  const own = await countOutcomes(session, "own", "true", { year: "filing_year", class: "class" });
  const office = await countOutcomes(session, all, "true", {
    unit: "examiner_art_unit",
    peer: examiner === undefined ? "NULL" : "examiner",
  });

  const who = examiner === undefined ? `Art unit ${subject.key}` : `Examiner ${subject.name ?? subject.key}`;
  const compared = [
    [who, sumCounts(own.year)] as const,
    ...(examiner !== undefined && subject.unit
      ? [[`Art unit ${subject.unit}`, sumCounts(office.unit.filter(({ key }) => key === subject.unit))] as const]
      : []),
    ["The office, as far as the corpus has it", sumCounts(office.unit)] as const,
  ];
  const years = own.year.filter(({ key }) => key !== null);
  const classes = own.class
    .filter(({ key }) => key !== null)
    .sort((a, b) => filedOf(b) - filedOf(a))
    .slice(0, CLASSES_SHOWN);
  const byGroup = (id: string, title: string, heading: string, groups: readonly GroupCounts[]): Table =>
    groups.length === 0
      ? missingTable(id, title, "The corpus does not say.")
      : {
          id,
          title,
          columns: [{ title: heading }, ...OUTCOME_COLUMNS],
          rows: groups.map((group) => [group.key, ...outcomeCells(group)]),
        };
  const peers = examiner === undefined ? "art units" : "examiners";
  return {
    kind: "examiner",
    title: who,
    cohort: describeCohort(cohort),
    generated: office.unit.some(({ generated }) => generated > 0),
    tables: [
      {
        id: "rates",
        title: "Grant rate",
        columns: [{ title: "Of" }, ...OUTCOME_COLUMNS],
        rows: compared.map(([name, counts]) => [name, ...outcomeCells(counts)]),
      },
      {
        id: "difficulty",
        title: "Difficulty",
        columns: [
          { title: "Percentile", format: "count" },
          { title: `Among ${peers}`, format: "count" },
        ],
        rows: [difficulty(examiner === undefined ? office.unit : office.peer, subject.key)],
        notes: [
          `The share of ${peers} in any field with a higher grant rate; 100 is the hardest. A rate from few cases is drawn towards the mean.`,
        ],
      },
      ...(await timing(session, snapshot.scan("metadata"))),
      byGroup("years", "By filing year", "Filed", years),
      byGroup("classes", "Main classes", "Class", classes),
    ],
    charts: drawable([
      {
        id: "rates",
        title: `${who}: grant rate`,
        kind: "intervals",
        category: "",
        value: { label: "Granted, of decided", percent: true },
        bars: barsOf(
          "",
          compared.map(([name, counts]) => [name, grantRateOf(counts)]),
        ),
      },
      {
        id: "years",
        title: `${who}: outcomes by filing year`,
        kind: "columns",
        category: "Filing year",
        value: { label: "Applications" },
        bars: (
          [
            ["Granted", "ACCEPTED"],
            ["Abandoned", "REJECTED"],
            ["Pending", "PENDING"],
          ] as const
        ).flatMap(([series, label]) => years.map((group) => ({ category: group.key!, series, value: group[label] }))),
      },
    ]),
    notes: [RATE_NOTE, "Assignment is not random, so a rate reflects the applications as well as who examined them."],
  };
}
