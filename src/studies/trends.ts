import { type CohortOptions, describeCohort } from "../corpus/cohort.js";
import { corpusStats } from "../corpus/corpus-stats.js";
import { type Cell, drawable, pointsOf, rateOf, type Study } from "./study.js";

const CLASSES_SHOWN = 15;
const OUTCOMES = { Granted: "ACCEPTED", Abandoned: "REJECTED", Pending: "PENDING" } as const;

/** A cohort at a glance: its filings and its grant rate by year, and its largest subclasses. */
export async function cohortTrends(options: CohortOptions): Promise<Study> {
  const { years, classes, generatedApplications: generated } = await corpusStats(options);
  const rows = years.map(({ year, applications, decisions }) => {
    const counts = Object.entries(OUTCOMES).map(([name, label]): [string, number] => [name, decisions[label]]);
    counts.push(["Continuation or unknown", counts.reduce((rest, [, count]) => rest - count, applications)]);
    return { year, applications, counts, rate: rateOf(decisions.ACCEPTED, decisions.ACCEPTED + decisions.REJECTED) };
  });
  const dated = rows.filter(({ year }) => year !== null);
  const count = (title: string): { title: string; format: "count" } => ({ title, format: "count" });
  return {
    kind: "trends",
    title: "Counts and trends",
    cohort: describeCohort(options.cohort ?? {}),
    generated: generated > 0,
    tables: [
      {
        id: "years",
        title: "By filing year",
        columns: [
          { title: "Filed" },
          count("Applications"),
          ...(rows[0]?.counts ?? []).map(([name]) => count(name)),
          { title: "Granted, of decided", format: "percent" },
        ],
        rows: rows.map(({ year, applications, counts, rate }): Cell[] => [
          year ?? "Unknown",
          applications,
          ...counts.map(([, own]) => own),
          rate,
        ]),
      },
      {
        id: "classes",
        title: "The largest subclasses",
        columns: [{ title: "Subclass" }, { title: "Title" }, count("Applications")],
        rows: classes.slice(0, CLASSES_SHOWN).map(({ code, title, applications }) => [code, title, applications]),
      },
    ],
    charts: drawable([
      {
        id: "filings",
        title: "Filings by outcome",
        kind: "columns",
        category: "Filing year",
        value: { label: "Applications" },
        bars: dated.flatMap(({ year, counts }) =>
          counts.map(([series, value]) => ({ category: String(year), series, value })),
        ),
      },
      {
        id: "rate",
        title: "Grant rate by filing year",
        kind: "lines",
        x: { label: "Filing year", years: true },
        y: { label: "Granted, of decided", percent: true },
        points: pointsOf(
          "",
          dated.map(({ year, rate }) => [year!, rate]),
        ),
      },
    ]),
    notes: ["Where many filings are still pending, the decided ones overstate the grant rate."],
  };
}
