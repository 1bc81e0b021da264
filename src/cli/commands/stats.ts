import type { Command } from "commander";
import type { CorpusStats, YearCount } from "../../corpus/corpus-stats.js";
import { formatCount, percent, plural, shorten } from "../../format.js";
import { DECISIONS } from "../../patent/application.js";
import { addCohortOptions, type CohortFlags, cohortOf } from "../cohort-options.js";
import { generatedNote } from "../generated-note.js";
import { print, printJson, table } from "../output.js";
import { run } from "../run.js";

const CLASSES_SHOWN = 20;

export function addStatsCommand(program: Command): void {
  const command = program.command("stats").description("count a cohort's labels by year, its text and its classes");
  addCohortOptions(command).action((flags: CohortFlags) =>
    run(command, async (environment, json) => {
      const { corpusStats } = await import("../../corpus/corpus-stats.js");
      const stats = await corpusStats({ ...environment, cohort: await cohortOf(flags) });
      await (json ? printJson(stats) : print(...describe(stats)));
    }),
  );
}

function describe(stats: CorpusStats): string[] {
  const { applications, examiners, artUnits } = stats;
  if (applications === 0) return ["0 applications."];
  const sections = stats.sections.map(({ section, applications, meanWords }) => [
    section,
    formatCount(applications),
    meanWords?.toFixed(1) ?? "-",
  ]);
  return [
    `${plural(applications, "application")}, ${plural(examiners, "examiner")}, ${plural(artUnits, "art unit")}.`,
    ...generatedNote(stats.generatedApplications, applications),
    "",
    yearTable(stats),
    "",
    table(["Section", "Applications", "Mean words"], sections),
    ...classTable(stats),
  ];
}

/** Labels that no application has get no column. */
function yearTable(stats: CorpusStats): string {
  const labels = DECISIONS.filter((decision) => stats.decisions[decision] > 0);
  const row = (name: string, { applications, decisions }: Omit<YearCount, "year">): string[] => {
    const counts = labels.map((label) => decisions[label]);
    const unlabelled = applications - counts.reduce((sum, count) => sum + count, 0);
    return [name, ...[applications, ...counts, unlabelled].map(formatCount)];
  };
  const rows = stats.years.map((year) => row(String(year.year ?? "unknown"), year));
  return table(["Filed", "Applications", ...labels, "No label"], [...rows, row("all", stats)]);
}

function classTable({ classes }: CorpusStats): string[] {
  if (classes.length === 0) return [];
  const classified = classes.reduce((sum, { applications }) => sum + applications, 0);
  const titled = classes.some(({ title }) => title);
  const rows = classes
    .slice(0, CLASSES_SHOWN)
    .map(({ code, title, applications }) => [
      code,
      formatCount(applications),
      percent(applications / classified),
      shorten(title ?? "", 60),
    ]);
  const rest = classes.length - rows.length;
  return [
    "",
    table(["Subclass", "Applications", "Share", ...(titled ? ["Title"] : [])], rows),
    ...(rest > 0 ? [`${plural(rest, "more subclass", "more subclasses")}; --json lists all.`] : []),
  ];
}
