import type { Command } from "commander";
import { formatCount } from "../../format.js";
import { describeSearched } from "../../search/describe.js";
import { choices } from "../arguments.js";
import { deviceOption, gpusOption, precisionOption } from "../model-options.js";
import { print, printJson } from "../output.js";
import { run } from "../run.js";

export function addIndexCommand(program: Command): void {
  const command = program
    .command("index")
    .description("build the search index, or bring it up to date")
    .option("--text <sections>", "the sections to index (default: as before, else title,abstract,claims)", choices)
    .option(
      "--encoder <model>",
      "index meaning too: minilm, another encoder, a saved language model, a hub name, a folder or none",
    )
    .option("--rebuild", "start from nothing")
    .addOption(precisionOption())
    .addOption(deviceOption())
    .addOption(gpusOption());
  command.action((options) =>
    run(command, async (environment, json) => {
      const { buildIndex } = await import("../../tasks/similar/build-index.js");
      const report = await buildIndex({ ...options, ...environment });
      if (json) return printJson(report);
      const { text, encoder, added, dropped } = report;
      return print(
        `The index has ${describeSearched(report)} (${formatCount(added)} added, ${formatCount(dropped)} dropped).`,
        `It covers the ${text.join(", ")}, by words${encoder ? ` and by meaning (${encoder})` : ""}.`,
      );
    }),
  );
}
