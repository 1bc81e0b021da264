import type { Command } from "commander";
import { PatentlabError } from "../../errors.js";
import { note, plural, warn } from "../../progress.js";
import type { Prediction } from "../../tasks/predict.js";
import { deviceOption, mapOption } from "../model-options.js";
import { percent, print, printJson } from "../output.js";
import { run } from "../run.js";
import { GENERATED_NOTICE, PROBABILITY_NOTICE } from "../score-tables.js";

function renderPrediction(result: Prediction): string {
  const id = result.id.padEnd(16);
  if ("error" in result) return `${id}  not scored: ${result.error}`;
  return [`${id}  ${percent(result.probability).padStart(6)}`, ...(result.warnings ?? [])].join("\n  ");
}

export function addPredictCommand(program: Command): void {
  const command = program
    .command("predict")
    .description("score the applications in files")
    .argument("<name>", "a saved model")
    .argument("<paths...>", "files or folders, in any format that import reads")
    .addOption(mapOption())
    .addOption(deviceOption());
  command.action((name: string, paths: string[], { map, device }) =>
    run(command, async (environment, json) => {
      const { predict } = await import("../../tasks/predict.js");
      let [scored, failed, generated] = [0, 0, false];
      let firstError = "The files hold no application.";
      for await (const result of predict({ ...environment, name, paths, map, device })) {
        await (json ? printJson(result) : print(renderPrediction(result)));
        if (!("error" in result)) [scored, generated] = [scored + 1, result.generated === true];
        else if (++failed === 1) firstError = `${result.id}: ${result.error}`;
      }
      if (scored === 0) throw new PatentlabError("input", `Nothing could be scored. ${firstError}`);
      if (failed > 0) warn(environment, `${plural(failed, "record")} could not be scored.`);
      if (!json) note(environment, generated ? GENERATED_NOTICE : PROBABILITY_NOTICE);
    }),
  );
}
