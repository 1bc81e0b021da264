import type { Command } from "commander";
import { sigmoid } from "../../metrics/log-odds.js";
import type { Contribution } from "../../models/model.js";
import { formatCount } from "../../progress.js";
import type { ExplainedPrediction } from "../../tasks/explain.js";
import type { ClassWords } from "../../tasks/top-words.js";
import { positiveInteger } from "../arguments.js";
import { deviceOption, mapOption } from "../model-options.js";
import { percent, print, printJson, table } from "../output.js";
import { run } from "../run.js";
import { GENERATED_NOTICE, PROBABILITY_NOTICE } from "../score-tables.js";

const METHODS = { exact: "exact", "integrated-gradients": "Integrated Gradients", smoothgrad: "SmoothGrad" };

function signed(effect: number): string {
  return `${effect < 0 ? "" : "+"}${effect.toFixed(3)}`;
}

function rowOf({ kind, name, section, value, effect }: Contribution): string[] {
  if (kind === "word") return [`"${name}"`, section ?? "text", signed(effect)];
  return [value === undefined || value === null ? name : `${name}: ${value}`, kind.replace("-", " "), signed(effect)];
}

export function renderExplanation(result: ExplainedPrediction, top: number): string {
  const { id, probability, baseline, method, contributions, warnings = [], generated } = result;
  const rows = contributions.slice(0, top).map(rowOf);
  const rest = contributions.slice(top);
  if (rest.length > 0)
    rows.push([`${formatCount(rest.length)} others`, "", signed(rest.reduce((sum, { effect }) => sum + effect, 0))]);
  return [
    ...(generated ? [GENERATED_NOTICE] : []),
    [`${id}: ${percent(probability)}, from a starting point of ${percent(sigmoid(baseline))}`, ...warnings].join("\n"),
    table(["What", "Where", `Log odds (${METHODS[method]})`], rows),
    `${PROBABILITY_NOTICE}\nThese are associations: rewording that raises the figure need not raise the real odds.`,
  ].join("\n\n");
}

function renderWords(classes: readonly ClassWords[]): string {
  const tables = classes.map(({ label, words }) =>
    table(
      [label, "Where", "Log odds"],
      words.map(({ word, section, weight }) => [word, section ?? "text", signed(weight)]),
    ),
  );
  return [...(classes[0]?.generated ? [GENERATED_NOTICE] : []), ...tables].join("\n\n");
}

export function addExplainCommand(program: Command): void {
  const command = program
    .command("explain")
    .description("show what raises and lowers one application's probability, or each class's top words")
    .argument("<name>", "a saved model")
    .argument("[application]", "a file that holds one application, or the number of one in the corpus")
    .option("--top <n>", "how many lines to show; an explanation in JSON has them all", positiveInteger, 20)
    .option("--method <method>", "for a network: integrated-gradients (the default) or smoothgrad")
    .addOption(mapOption())
    .addOption(deviceOption());
  command.action((name: string, application: string | undefined, { top, method, map, device }) =>
    run(command, async (environment, json) => {
      if (application === undefined) {
        const { topWords } = await import("../../tasks/top-words.js");
        const classes = await topWords({ ...environment, name, top, device });
        return json ? printJson(classes) : print(renderWords(classes));
      }
      const { explain } = await import("../../tasks/explain.js");
      const result = await explain({ ...environment, name, application, method, map, device });
      return json ? printJson(result) : print(renderExplanation(result, top));
    }),
  );
}
