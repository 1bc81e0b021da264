import type { Command } from "commander";
import { plural } from "../../format.js";
import { followCorpus, noIndexOption } from "../follow-corpus.js";
import { print, printJson } from "../output.js";
import { run } from "../run.js";

export function addForgetCommand(program: Command): void {
  const command = program
    .command("forget")
    .description("take what some files said out of the corpus, as if they had never been imported")
    .argument("<paths...>", "files and folders, where they were when you imported them")
    .addOption(noIndexOption());
  command.action((paths: string[], { index }) =>
    run(command, async (environment, json) => {
      const { forgetFiles } = await import("../../corpus/forget-files.js");
      const report = await forgetFiles({ ...environment, paths });
      const summary = `Took out ${plural(report.records, "record")}. The corpus has ${plural(report.applications, "application")}.`;
      await (json ? printJson(report) : print(summary));
      if (index) await followCorpus(environment);
    }),
  );
}
