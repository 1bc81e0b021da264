import { type Command, InvalidArgumentError } from "commander";
import type { ImportReport } from "../../corpus/import-files.js";
import { describeProblem } from "../../corpus/import-tally.js";
import { formatCount, plural } from "../../format.js";
import { type Monitor, warn } from "../../progress.js";
import { addCohortOptions, type CohortFlags, cohortOf } from "../cohort-options.js";
import { followCorpus, noIndexOption } from "../follow-corpus.js";
import { generatedNote } from "../generated-note.js";
import { print, printJson } from "../output.js";
import { run } from "../run.js";

const PROBLEMS_SHOWN = 20;

export function addImportCommand(program: Command): void {
  const command = program
    .command("import")
    .description("read HUPD, USPTO XML, PatEx or any table into the corpus")
    .argument("<paths...>", "files and folders")
    .option("--map <column=field>", "say which field a table's column holds; repeat it for several", mapping)
    .option("--strict", "stop at the first bad record, instead of skipping it")
    .addOption(noIndexOption());
  addCohortOptions(command).action(
    (paths: string[], flags: CohortFlags & { map?: Record<string, string>; strict?: boolean; index: boolean }) =>
      run(command, async (environment, json) => {
        const { importFiles } = await import("../../corpus/import-files.js");
        const cohort = await cohortOf(flags);
        const report = await importFiles({ ...environment, paths, map: flags.map, strict: flags.strict, cohort });
        warnOfProblems(environment, report);
        await (json ? printJson(report) : print(...describeImport(report)));
        if (flags.index) await followCorpus(environment);
      }),
  );
}

export function mapping(text: string, earlier: Record<string, string> = {}): Record<string, string> {
  const split = text.lastIndexOf("=");
  if (split < 1) throw new InvalidArgumentError('Write it as COLUMN=FIELD, such as "Filed on=filing_date".');
  return { ...earlier, [text.slice(0, split)]: text.slice(split + 1).trim() };
}

export function warnOfProblems(monitor: Monitor, { problems, bad }: ImportReport): void {
  for (const problem of problems.slice(0, PROBLEMS_SHOWN)) warn(monitor, `skipped ${describeProblem(problem)}`);
  if (bad > PROBLEMS_SHOWN)
    warn(monitor, `skipped ${plural(bad - PROBLEMS_SHOWN, "more bad record")}; --json lists more.`);
}

export function describeImport(report: ImportReport): string[] {
  const read = [
    (report.records > 0 || report.historyRows + report.classTitles === 0) && plural(report.records, "record"),
    report.historyRows > 0 && plural(report.historyRows, "row of history", "rows of history"),
    report.classTitles > 0 && plural(report.classTitles, "class title"),
  ].filter(Boolean);
  const unchanged = report.unchangedFiles > 0 ? ` (${formatCount(report.unchangedFiles)} already imported)` : "";
  const change =
    report.added < 0 ? `${formatCount(-report.added)} fewer after merging` : `${formatCount(report.added)} new`;
  return [
    `Read ${read.join(", ")} from ${plural(report.files, "file")}${unchanged}.`,
    ...(report.outsideCohort > 0 ? [`Left out ${plural(report.outsideCohort, "record")} outside the cohort.`] : []),
    ...(report.bad > 0 ? [`Skipped ${plural(report.bad, "bad record")}.`] : []),
    ...Object.entries(report.skipped).map(([reason, count]) => `Skipped ${formatCount(count)}: ${reason}.`),
    `The corpus has ${plural(report.applications, "application")} (${change}).`,
    ...generatedNote(report.generatedApplications, report.applications),
  ];
}
