import type { Command } from "commander";
import { print, printJson } from "../output.js";
import { run } from "../run.js";
import { renderExplanation, renderTraining } from "../views/render.js";

const REASONS_SHOWN = 8;

export function addDemoCommand(program: Command): void {
  const command = program
    .command("demo")
    .description("download HUPD's sample, train a model and score an application, in a workspace of its own")
    .option("--offline", "use a generated corpus, and download nothing");
  command.action(({ offline }) =>
    run(command, async (environment, json) => {
      const { demo } = await import("../../demo/demo.js");
      const result = await demo({ ...environment, offline });
      if (json) return printJson(result);
      const { model, prediction, workspace } = result;
      const next = `To look further: patentlab -w "${workspace}" evaluate ${model.name}`;
      return print(
        [renderTraining(model), renderExplanation("acceptance", prediction, REASONS_SHOWN), next].join("\n\n"),
      );
    }),
  );
}
