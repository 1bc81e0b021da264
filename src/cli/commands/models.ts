import type { Command } from "commander";
import { formatCount } from "../../format.js";
import type { ModelInfo } from "../../tasks/saved/manifest.js";
import { choices, integer } from "../arguments.js";
import { print, printJson, table } from "../output.js";
import { run } from "../run.js";
import { viewOf } from "../views/render.js";

function renderModels(models: readonly ModelInfo[]): string {
  if (models.length === 0) return "There are no models yet. Make one with `patentlab train`.";
  const rows = models.map((info) => [
    info.generated ? `${info.name} (generated data)` : info.name,
    info.task,
    info.settings.with ? `${info.model} with ${info.settings.with}` : info.model,
    [...info.settings.text, ...info.settings.meta].join(","),
    info.split.kind,
    formatCount(info.rows.test),
    viewOf(info.task).headline(info),
  ]);
  return table(["Name", "Task", "Model", "Reads", "Split", "Test rows", "Score"], rows);
}

export function addModelsCommand(program: Command): void {
  const models = program.command("models").description("list the saved models");
  models.action(() =>
    run(models, async (environment, json) => {
      const { listModels } = await import("../../tasks/manage-models.js");
      const found = await listModels(environment);
      await (json ? printJson(found) : print(renderModels(found)));
    }),
  );
  const add = models
    .command("add")
    .description("save published weights, or the extractive writer, as a model that needs no training")
    .argument("<task>", "language or abstract")
    .requiredOption("--name <name>", "what to save the model as")
    .option("--backbone <name>", "a hub name or folder, such as HUPD/hupd-t5-small or HUPD/hupd-distilroberta-base")
    .option("--model <model>", "an encoder, t5 or extractive (default: what the task and the backbone imply)")
    .option("--text <sections>", "the sections to read (default: claims)", choices)
    .option("--max-tokens <n>", "the most tokens read at once", integer)
    .option("--beams <n>", "for t5: the beams of its search; 1 is greedy (default: 4)", integer)
    .option("--force", "replace a model of this name");
  add.action((task, options) =>
    run(add, async (environment, json) => {
      const { addModel } = await import("../../tasks/add-model.js");
      const info = await addModel({ ...options, ...environment, task });
      await (json
        ? printJson(info)
        : print(`Added ${info.name} (${info.model}). Use it with predict, explain and evaluate.`));
    }),
  );
  const remove = models
    .command("remove")
    .description("delete a saved model, and any unfinished run of its name")
    .argument("<name>");
  remove.action((name: string) =>
    run(remove, async (environment, json) => {
      const { removeModel } = await import("../../tasks/manage-models.js");
      await removeModel({ ...environment, name });
      await (json ? printJson({ removed: name }) : print(`Removed ${name}.`));
    }),
  );
}
