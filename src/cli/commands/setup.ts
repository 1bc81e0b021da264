import { createInterface } from "node:readline/promises";
import type { Command } from "commander";
import { plural } from "../../format.js";
import { addCohortOptions, cohortOf } from "../cohort-options.js";
import { print, printJson } from "../output.js";
import { run } from "../run.js";

async function ask(): Promise<boolean> {
  const terminal = createInterface({ input: process.stdin, output: process.stderr });
  const answer = await terminal.question("Go on? [y/N] ").catch(() => "");
  terminal.close();
  return /^y/i.test(answer.trim());
}

export function addSetupCommand(program: Command): void {
  const command = program
    .command("setup")
    .description("get ready to review drafts in a field: fetch its mature years, train the models and build the index")
    .option("--dry-run", "only say what it costs in download, disk and time")
    .option("--yes", "do not ask before downloading");
  addCohortOptions(command).action((flags) =>
    run(command, async (environment, json) => {
      const { setup } = await import("../../review/setup.js");
      const confirm = flags.yes || !process.stdin.isTTY ? undefined : ask;
      const report = await setup({ ...environment, cohort: await cohortOf(flags), dryRun: flags.dryRun, confirm });
      if (json) return printJson(report);
      if (report.indexed === null) return print(report.plan.summary);
      const models = Object.values(report.models).flatMap((model) => ("name" in model ? model.name : []));
      return print(
        `Models: ${models.join(", ") || "none"}. The index has ${plural(report.indexed, "application")}.`,
        "Next: patentlab review DRAFT",
      );
    }),
  );
}
