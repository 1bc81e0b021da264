import type { Chart } from "../charts/chart.js";
import { type CohortOptions, describeCohort } from "../corpus/cohort.js";
import { mainClass } from "../corpus/cohort-conditions.js";
import { CLOSED_ON, countOutcomes, type GroupCounts, sumCounts } from "../corpus/outcome-counts.js";
import { cohortCondition } from "../corpus/select-cohort.js";
import { Snapshot } from "../corpus/snapshot.js";
import { PatentlabError } from "../errors.js";
import { formatCount } from "../format.js";
import { spreadOfRates, subtractEstimates } from "../metrics/gaps.js";
import { DECISIONS } from "../patent/application.js";
import { parseDate } from "../patent/dates.js";
import { decidedOf, emptyCohort, filedOf, grantRateOf, OUTCOME_COLUMNS, outcomeCells, RATE_NOTE } from "./outcomes.js";
import {
  barsOf,
  type Cell,
  drawable,
  isMeasured,
  isMissing,
  MIN_ROWS,
  missingTable,
  pointsOf,
  rateOf,
  type Study,
  type Table,
} from "./study.js";

export interface RatesOptions extends CohortOptions {
  /** Compare the time before this date with the time from it on. Default: 2014-06-19, the day of Alice v. CLS Bank. */
  around?: string;
}

const SHOWN = 20;
const BINS = 10;

interface Part {
  tables: Table[];
  charts: Chart[];
}

const chosenIn = (groups: readonly GroupCounts[]): GroupCounts[] =>
  groups.filter(({ chosen, key }) => chosen && key !== null);
const wholeOf = (groups: readonly GroupCounts[], key: string | null): Cell =>
  grantRateOf(sumCounts(groups.filter((group) => group.key === key)));

function byYear(groups: readonly GroupCounts[], isPart: boolean): Part {
  const years = chosenIn(groups);
  const title = "Outcomes by filing year";
  if (years.length === 0)
    return { tables: [missingTable("years", title, "No application has a filing year.")], charts: [] };
  const columns = [{ title: "Filed" }, ...OUTCOME_COLUMNS, { title: "Granted, of all", format: "percent" as const }];
  const ofAll = (own: GroupCounts): Cell => rateOf(own.ACCEPTED, filedOf(own));
  const line = (series: string, cellOf: (own: GroupCounts) => Cell): ReturnType<typeof pointsOf> =>
    pointsOf(
      series,
      years.map((own) => [Number(own.key), cellOf(own)]),
    );
  return {
    tables: [
      {
        id: "years",
        title,
        columns: [...columns, ...(isPart ? [{ title: "Whole corpus, of decided", format: "percent" as const }] : [])],
        rows: years.map((own) => [
          own.key,
          ...outcomeCells(own),
          ofAll(own),
          ...(isPart ? [wholeOf(groups, own.key)] : []),
        ]),
      },
      {
        id: "labels",
        title: "Labels by filing year",
        columns: [{ title: "Filed" }, ...DECISIONS.map((label) => ({ title: label, format: "count" as const }))],
        rows: years.map((own) => [own.key, ...DECISIONS.map((label) => own[label])]),
      },
    ],
    charts: [
      {
        id: "rate-by-year",
        title: "Grant rate by filing year",
        kind: "lines",
        x: { label: "Filing year", years: true },
        y: { label: "Granted", percent: true },
        points: [
          ...line("Of decided applications", grantRateOf),
          ...(years.some(({ PENDING }) => PENDING > 0) ? line("Of all, pending included", ofAll) : []),
          ...(isPart ? line("Whole corpus, of decided", ({ key }) => wholeOf(groups, key)) : []),
        ],
      },
      {
        id: "labels-by-year",
        title: "Labels by filing year",
        kind: "columns",
        category: "Filing year",
        value: { label: "Applications" },
        bars: DECISIONS.filter((label) => years.some((own) => own[label] > 0)).flatMap((series) =>
          years.map((own) => ({ category: own.key!, series, value: own[series] })),
        ),
      },
    ],
  };
}

function byClass(groups: readonly GroupCounts[], titles: ReadonlyMap<string, string>): Part {
  const all = chosenIn(groups).sort((a, b) => filedOf(b) - filedOf(a));
  const title = "Outcomes by subclass";
  const total = all.reduce((sum, own) => sum + filedOf(own), 0);
  if (total === 0)
    return {
      tables: [missingTable("classes", title, "No application has both a class code and a label.")],
      charts: [],
    };
  const largest = all.slice(0, SHOWN);
  const columns = [
    { title: "Subclass" },
    { title: "Share", format: "percent" as const },
    ...OUTCOME_COLUMNS,
    { title: "Name" },
  ];
  return {
    tables: [
      {
        id: "classes",
        title,
        columns,
        rows: all.map((own) => [own.key, filedOf(own) / total, ...outcomeCells(own), titles.get(own.key!) ?? null]),
      },
    ],
    charts: [
      {
        id: "class-distribution",
        title: `The largest of ${formatCount(all.length)} subclasses`,
        kind: "columns",
        category: "Subclass of the main code",
        value: { label: "Share of applications", percent: true },
        bars: largest.map((own) => ({ category: own.key!, series: "", value: filedOf(own) / total })),
      },
      {
        id: "rate-by-class",
        title: "Grant rate in the largest subclasses",
        kind: "intervals",
        category: "Subclass",
        value: { label: "Granted, of decided", percent: true },
        bars: barsOf(
          "",
          largest.map((own) => [own.key!, grantRateOf(own)]),
        ),
      },
    ],
  };
}

function byExaminer(groups: readonly GroupCounts[]): Part {
  const all = chosenIn(groups)
    .filter((own) => decidedOf(own) >= MIN_ROWS)
    .sort((a, b) => decidedOf(b) - decidedOf(a));
  const title = "Outcomes by examiner";
  if (all.length < 2)
    return {
      tables: [missingTable("examiners", title, `Fewer than two examiners have ${MIN_ROWS} decided applications.`)],
      charts: [],
    };
  const { rate, variance } = spreadOfRates(all.map((own) => ({ hits: own.ACCEPTED, total: decidedOf(own) })));
  const bins = all.map((own) => Math.min(BINS - 1, Math.floor((BINS * own.ACCEPTED) / decidedOf(own))));
  return {
    tables: [
      {
        id: "examiner-spread",
        title: "How far examiners differ",
        columns: [
          { title: "Examiners", format: "count" },
          { title: "Granted, of decided", format: "percent" },
          { title: "Standard deviation beyond chance", format: "percent" },
        ],
        rows: [[all.length, rate, Math.sqrt(variance)]],
        notes: [
          `Among examiners with ${MIN_ROWS} decided applications or more. Assignment is not random, so this includes differences between their fields.`,
        ],
      },
      {
        id: "examiners",
        title,
        columns: [{ title: "Examiner" }, ...OUTCOME_COLUMNS],
        rows: all.map((own) => [own.key, ...outcomeCells(own)]),
      },
    ],
    charts: [
      {
        id: "rate-by-examiner",
        title: `Grant rates of examiners with ${MIN_ROWS} decided applications or more`,
        kind: "columns",
        category: "Granted, of decided (%)",
        value: { label: "Examiners" },
        bars: Array.from({ length: BINS }, (_, bin) => ({
          category: `${(100 * bin) / BINS}–${(100 * (bin + 1)) / BINS}`,
          series: "",
          value: bins.filter((own) => own === bin).length,
        })),
      },
    ],
  };
}

function gap(a: Cell, b: Cell): Cell {
  return isMeasured(a) && isMeasured(b)
    ? { ...subtractEstimates(a, b), rows: a.rows + b.rows }
    : [a, b].find(isMissing)!;
}

function aroundDate(date: string, periods: Record<string, readonly GroupCounts[]>, isPart: boolean): Table {
  const rows = Object.entries(periods).flatMap(([basis, groups]): Cell[][] => {
    const [own, rest] = [true, false].map((chosen) => {
      const [before, after] = ["false", "true"].map((key) =>
        grantRateOf(sumCounts(groups.filter((group) => group.key === key && group.chosen === chosen))),
      );
      return [before!, after!, gap(after!, before!)];
    }) as [Cell[], Cell[]];
    if (!isPart) return [[basis, "Cohort", ...own]];
    return [
      [basis, "Cohort", ...own],
      [basis, "Rest of the corpus", ...rest],
      [basis, "Cohort less the rest", null, null, gap(own[2]!, rest[2]!)],
    ];
  });
  return {
    id: "around",
    title: `Grant rate before and from ${date}`,
    columns: [
      { title: "By date of" },
      { title: "Applications" },
      { title: "Before", format: "percent" },
      { title: "After", format: "percent" },
      { title: "Change", format: "points" },
    ],
    rows,
    notes: [
      "A change need not come from what happened that day. An application known only by a year that spans the date is left out.",
    ],
  };
}

/**
 * Acceptance by year, class and examiner, beside the whole corpus, and before and after a date. It reads no text.
 *
 * @example
 * const { tables } = await studyRates({ cohort: { classes: ["G06Q"] }, around: "2014-06-19" });
 */
export async function studyRates(options: RatesOptions = {}): Promise<Study> {
  const { cohort = {}, around = "2014-06-19" } = options;
  const date = /^\d{4}$/.test(around) ? `${around}-01-01` : parseDate(around);
  if (!date) throw new PatentlabError("usage", `--around "${around}" is not a date. Write it like 2014-06-19.`);
  const snapshot = await Snapshot.of(options.workspace);
  using session = await snapshot.connect(options);
  const year = Number(date.slice(0, 4));
  const counts = await countOutcomes(
    session,
    snapshot.applications(cohort.labels),
    await cohortCondition(session, snapshot, cohort),
    {
      year: "filing_year",
      subclass: `left(${mainClass(cohort.scheme)}, 4)`,
      examiner: "examiner",
      filing: `coalesce(filing_date >= '${date}', ${date.endsWith("01-01") ? "filing_year" : `nullif(filing_year, ${year})`} >= ${year})`,
      decision: `${CLOSED_ON} >= '${date}'`,
    },
  );
  if (!counts.year.some(({ chosen }) => chosen)) throw emptyCohort(cohort);
  const isPart = counts.year.some(({ chosen }) => !chosen);
  const titles = await session.rows<{ symbol: string; title: string }>("FROM class_titles WHERE length(symbol) = 4");
  const parts = [
    byYear(counts.year, isPart),
    byClass(counts.subclass, new Map(titles.map(({ symbol, title }) => [symbol, title]))),
    byExaminer(counts.examiner),
  ];
  return {
    kind: "rates",
    title: "Acceptance rates",
    cohort: describeCohort(cohort),
    generated: counts.year.some(({ generated }) => generated > 0),
    tables: [
      ...parts.flatMap(({ tables }) => tables),
      aroundDate(date, { filing: counts.filing, decision: counts.decision }, isPart),
    ],
    charts: drawable(parts.flatMap(({ charts }) => charts)),
    notes: [RATE_NOTE],
  };
}
