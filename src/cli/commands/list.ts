import type { Command } from "commander";
import { formatCount, plural, shorten } from "../../format.js";
import { integer } from "../arguments.js";
import { addCohortOptions, type CohortFlags, cohortOf } from "../cohort-options.js";
import { generatedNote } from "../generated-note.js";
import { print, printJson, table } from "../output.js";
import { run } from "../run.js";

const SHOWN = 20;

export function addListCommand(program: Command): void {
  const command = program
    .command("list")
    .description("list a cohort's applications")
    .option("--limit <n>", `how many to list (default: ${SHOWN}, or all with --json)`, integer)
    .option("--count", "print only how many there are");
  addCohortOptions(command).action((flags: CohortFlags & { limit?: number; count?: boolean }) =>
    run(command, async (environment, json) => {
      const { countApplications, listApplications } = await import("../../corpus/list-applications.js");
      const options = { ...environment, cohort: await cohortOf(flags) };
      if (json && !flags.count) {
        for await (const row of listApplications({ ...options, limit: flags.limit })) await printJson(row);
        return;
      }
      const count = await countApplications(options);
      const note = generatedNote(count.generatedApplications, count.applications);
      if (flags.count) return json ? printJson(count) : print(String(count.applications), ...note);
      const rows: string[][] = [];
      for await (const row of listApplications({ ...options, limit: flags.limit ?? SHOWN })) {
        const [filed, code] = [row.filing_date ?? row.filing_year, row.main_ipcr_label ?? row.main_cpc_label];
        rows.push([row.id, filed, row.decision, code, shorten(row.title ?? "", 60)].map((cell) => String(cell ?? "")));
      }
      const total = plural(count.applications, "application");
      await print(
        ...(rows.length > 0 ? [table(["Id", "Filed", "Decision", "Class", "Title"], rows), ""] : []),
        rows.length < count.applications ? `${formatCount(rows.length)} of ${total}; --limit lists more.` : `${total}.`,
        ...note,
      );
    }),
  );
}
