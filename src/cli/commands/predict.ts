import type { Command } from "commander";
import { PatentlabError } from "../../errors.js";
import { plural } from "../../format.js";
import { GENERATED_NOTICE } from "../../patent/application.js";
import { note, warn } from "../../progress.js";
import { deviceOption, gpusOption, mapOption, precisionOption } from "../model-options.js";
import { print, printJson } from "../output.js";
import { run } from "../run.js";
import { renderPrediction, viewOf } from "../views/render.js";

export function addPredictCommand(program: Command): void {
  const command = program
    .command("predict")
    .description("score the applications in files")
    .argument("<name>", "a saved model")
    .argument("[paths...]", "drafts, or files and folders in any format that import reads")
    .option("--query <text>", "score this text; for a language model, [MASK] marks a token to fill in")
    .option("--over <name>", "average an unassigned application's odds over this art-unit or examiner model's ranking")
    .addOption(mapOption())
    .addOption(precisionOption())
    .addOption(deviceOption())
    .addOption(gpusOption());
  command.action((name: string, paths: string[], { map, device, precision, query, over }) =>
    run(command, async (environment, json) => {
      if (paths.length === 0 && query === undefined)
        throw new PatentlabError("usage", "Give files to score, or --query with some text.");
      const { predict } = await import("../../tasks/predict.js");
      const { describeModel } = await import("../../tasks/manage-models.js");
      const { task, generated } = await describeModel({ ...environment, name });
      let [scored, failed] = [0, 0];
      let firstError = "The files hold no application.";
      for await (const result of predict({ ...environment, name, paths, map, device, precision, query, over })) {
        await (json ? printJson(result) : print(renderPrediction(task, result)));
        if (!("error" in result)) scored++;
        else if (++failed === 1) firstError = `${result.id}: ${result.error}`;
      }
      if (scored === 0) throw new PatentlabError("input", `Nothing could be scored. ${firstError}`);
      if (failed > 0) warn(environment, `${plural(failed, "record")} could not be scored.`);
      const notice = generated ? GENERATED_NOTICE : viewOf(task).notice;
      if (notice && !json) note(environment, notice);
    }),
  );
}
