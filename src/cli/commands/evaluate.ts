import type { Command } from "commander";
import { PatentlabError } from "../../errors.js";
import { addCohortOptions, cohortOf } from "../cohort-options.js";
import { deviceOption, gpusOption, mapOption, precisionOption } from "../model-options.js";
import { print, printJson } from "../output.js";
import { run } from "../run.js";
import { renderEvaluation } from "../views/render.js";

export function addEvaluateCommand(program: Command): void {
  const command = program
    .command("evaluate")
    .description("score a model on its test part, on files or on a cohort, leaving out what it learned from")
    .argument("<name>", "a saved model")
    .argument("[paths...]", "files of decided applications")
    .option("--against <name>", "compare with another model on the same rows")
    .addOption(mapOption())
    .addOption(precisionOption())
    .addOption(deviceOption())
    .addOption(gpusOption());
  addCohortOptions(command).action((name: string, paths: string[], options) =>
    run(command, async (environment, json) => {
      const { evaluate } = await import("../../tasks/evaluate.js");
      const { against, map, device, precision } = options;
      const cohort = await cohortOf(options);
      const { anyClass, scheme, labels, ...selection } = cohort;
      const selects = Object.keys(selection).length > 0;
      if (!selects && (anyClass || scheme || labels))
        throw new PatentlabError(
          "usage",
          "--labels, --scheme and --any-class select nothing by themselves. Add a flag such as --filed, or --where true for all.",
        );
      const evaluation = await evaluate({
        ...environment,
        name,
        paths,
        against,
        map,
        device,
        precision,
        cohort: selects ? cohort : undefined,
      });
      await (json ? printJson(evaluation) : print(renderEvaluation(evaluation)));
    }),
  );
}
