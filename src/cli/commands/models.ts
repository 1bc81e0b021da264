import type { Command } from "commander";
import { formatCount } from "../../progress.js";
import type { ModelInfo } from "../../tasks/saved/manifest.js";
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
