import { Writable } from "node:stream";
import { type Command, Option } from "commander";
import type { ExportFormat } from "../../corpus/export-corpus.js";
import { plural } from "../../format.js";
import { note } from "../../progress.js";
import { addCohortOptions, type CohortFlags, cohortOf } from "../cohort-options.js";
import { generatedNote } from "../generated-note.js";
import { print, printJson } from "../output.js";
import { run } from "../run.js";

export function addExportCommand(program: Command): void {
  const command = program
    .command("export")
    .description("write a cohort with its text")
    .addOption(
      new Option("--format <format>", "default: by the name of --out, else jsonl").choices([
        "jsonl",
        "csv",
        "parquet",
        "hupd",
      ]),
    )
    .option("--out <path>", "a file, or for hupd a folder or a .tar.gz (default: standard output)");
  addCohortOptions(command).action((flags: CohortFlags & { format?: ExportFormat; out?: string }) =>
    run(command, async (environment, json) => {
      const { exportCorpus } = await import("../../corpus/export-corpus.js");
      const { format, out = standardOutput() } = flags;
      const report = await exportCorpus({ ...environment, cohort: await cohortOf(flags), format, out });
      const generated = generatedNote(report.generatedApplications, report.applications);
      if (typeof out !== "string") for (const line of generated) note(environment, line);
      else if (json) await printJson({ ...report, out });
      else await print(`Wrote ${plural(report.applications, "application")} to ${out}.`, ...generated);
    }),
  );
}

/** A pipe or a file gets the exact text. A terminal gets it without control characters. */
function standardOutput(): Writable {
  if (!process.stdout.isTTY) return process.stdout;
  return new Writable({ write: (lines, _, done) => print(String(lines).slice(0, -1)).then(() => done(), done) });
}
