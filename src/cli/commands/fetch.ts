import type { Command } from "commander";
import type { FetchOptions, FetchReport } from "../../corpus/fetch-files.js";
import { formatBytes, plural } from "../../format.js";
import { integer } from "../arguments.js";
import { addCohortOptions, type CohortFlags, cohortOf } from "../cohort-options.js";
import { followCorpus, noIndexOption } from "../follow-corpus.js";
import { print, printJson, table } from "../output.js";
import { run } from "../run.js";
import { describeImport, warnOfProblems } from "./import.js";

const FILES_SHOWN = 30;

export function addFetchCommand(program: Command): void {
  const fetch = program.command("fetch").description("download HUPD, the USPTO's weekly files or PatEx");

  addAction<{ sample?: boolean; metadata?: boolean; keep?: boolean; again?: boolean }>(
    fetch
      .command("hupd")
      .description("the Harvard USPTO Patent Dataset: the years in --filed, a cohort, or else all of it")
      .option("--sample", "only January 2016, with its metadata")
      .option("--metadata", "only the metadata file: labels, examiners and art units, without text")
      .option("--keep", "keep a cohort's year archives after importing from them")
      .option("--again", "fetch a cohort's years even if they were imported before"),
    async (options, { sample, metadata, keep, again }) =>
      (await import("../../corpus/fetch-hupd.js")).fetchHupd({ ...options, sample, metadata, keep, again }),
  );

  addAction<{ from?: string; to?: string }>(
    fetch
      .command("uspto")
      .description("published applications from the Open Data Portal (key in USPTO_API_KEY)")
      .argument("[applications...]", "application numbers, fetched with their current status")
      .option("--from <date>", "the first year, month or day of publication")
      .option("--to <date>", "the last (default: today)"),
    async (options, { from, to }, applications) =>
      (await import("../../corpus/fetch-uspto.js")).fetchUspto({ ...options, from, to, applications }),
  );

  addAction<{ release?: number; transactions: boolean }>(
    fetch
      .command("patex")
      .description("outcomes, examiners and parents from the Open Data Portal (key in USPTO_API_KEY)")
      .option("--release <year>", "the release (default: the newest)", integer)
      .option("--no-transactions", "leave out the largest table; every abandoned application then counts as rejected"),
    async (options, { release, transactions }) =>
      (await import("../../corpus/fetch-patex.js")).fetchPatex({ ...options, release, transactions }),
  );
}

function addAction<Flags>(
  command: Command,
  work: (options: FetchOptions, flags: Flags, operands: string[]) => Promise<FetchReport>,
): void {
  command
    .option("--import", "import what is fetched")
    .option("--dry-run", "only list the files and their sizes")
    .addOption(noIndexOption());
  addCohortOptions(command).action(() =>
    run(command, async (environment, json) => {
      const flags = command.opts<Flags & CohortFlags & Pick<FetchOptions, "import" | "dryRun">>();
      const options = { ...environment, import: flags.import, dryRun: flags.dryRun, cohort: await cohortOf(flags) };
      const report = await work(options, flags, command.args);
      if (report.import) warnOfProblems(environment, report.import);
      await (json ? printJson(report) : print(...describeFetch(report, !flags.import && !flags.dryRun)));
      if (report.import && command.opts().index) await followCorpus(environment);
    }),
  );
}

function describeFetch({ files, import: imported }: FetchReport, suggestImport: boolean): string[] {
  const rows = files
    .slice(0, FILES_SHOWN)
    .map(({ path, size, state }) => [path, size === null ? "" : formatBytes(size), state]);
  return [
    table(["File", "Size", "State"], rows),
    ...(files.length > FILES_SHOWN
      ? [`and ${plural(files.length - FILES_SHOWN, "more file")}; --json lists all.`]
      : []),
    ...(imported ? describeImport(imported) : []),
    ...(suggestImport ? ["Run this again with --import to add them to the corpus."] : []),
  ];
}
