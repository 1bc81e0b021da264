import type { Command } from "commander";
import type { ClassWords } from "../../tasks/task.js";
import { positiveInteger } from "../arguments.js";
import { deviceOption, mapOption } from "../model-options.js";
import { print, printJson, table } from "../output.js";
import { run } from "../run.js";
import { signed } from "../views/figures.js";
import { paragraphs, renderExplanation } from "../views/render.js";

function renderWords(classes: readonly ClassWords[]): string {
  const tables = classes.map(({ label, words }) =>
    table(
      [label, "Where", "Log odds"],
      words.map(({ word, section, weight }) => [word, section ?? "text", signed(weight)]),
    ),
  );
  return paragraphs(classes[0]?.generated, ...tables);
}

export function addExplainCommand(program: Command): void {
  const command = program
    .command("explain")
    .description("show what led a model to its answer for one application, or each class's top words")
    .argument("<name>", "a saved model")
    .argument("[application]", "a draft, a file that holds one application, or the number of one in the corpus")
    .option("--top <n>", "how many lines to show; an explanation in JSON has them all", positiveInteger, 20)
    .option("--method <method>", "for a network: integrated-gradients (the default) or smoothgrad")
    .option("--label <label>", "the class, art unit or examiner to explain (default: the likeliest, or the commonest)")
    .addOption(mapOption())
    .addOption(deviceOption());
  command.action((name: string, application: string | undefined, { top, method, label, map, device }) =>
    run(command, async (environment, json) => {
      if (application === undefined) {
        const { topWords } = await import("../../tasks/top-words.js");
        const classes = await topWords({ ...environment, name, top, label, device });
        return json ? printJson(classes) : print(renderWords(classes));
      }
      const { explain } = await import("../../tasks/explain.js");
      const { describeModel } = await import("../../tasks/manage-models.js");
      const { task } = await describeModel({ ...environment, name });
      const result = await explain({ ...environment, name, application, method, label, map, device });
      return json ? printJson(result) : print(renderExplanation(task, result, top));
    }),
  );
}
