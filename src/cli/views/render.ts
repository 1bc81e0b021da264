import { plural } from "../../format.js";
import { GENERATED_NOTICE } from "../../patent/application.js";
import { describeLeftOut } from "../../tasks/dataset/left-out.js";
import type { Evaluation } from "../../tasks/evaluate.js";
import type { ExplainedPrediction } from "../../tasks/explain.js";
import type { Prediction } from "../../tasks/predict.js";
import type { TaskName } from "../../tasks/registry.js";
import type { ModelInfo } from "../../tasks/saved/manifest.js";
import { abstractView } from "./abstract.js";
import { acceptanceView } from "./acceptance.js";
import { languageView } from "./language.js";
import { rankingView } from "./ranking.js";
import type { TaskView } from "./view.js";

const VIEWS: { [Task in TaskName]: TaskView<Task> } = {
  acceptance: acceptanceView,
  subject: rankingView,
  "art-unit": rankingView,
  examiner: rankingView,
  language: languageView,
  abstract: abstractView,
};

export function viewOf(task: TaskName): TaskView<TaskName> {
  return VIEWS[task] as TaskView<TaskName>;
}

export function paragraphs(generated: boolean | undefined, ...parts: string[]): string {
  return [...(generated ? [GENERATED_NOTICE] : []), ...parts].join("\n\n");
}

export function renderTraining(info: ModelInfo): string {
  const { name, task, model, rows, scores, generated } = info;
  if (!scores)
    return paragraphs(generated, `${name} (${model}) learned from every row, so it has no score of its own.`);
  const heading = `${name} (${model}) on ${plural(rows.test, "held-out application")}`;
  return paragraphs(generated, heading, ...viewOf(task).training(info));
}

export function renderEvaluation(evaluation: Evaluation): string {
  const { name, task, model, on, rows, leftOut, generated } = evaluation;
  const without = describeLeftOut(leftOut);
  const count = plural(rows, on === "test" ? "held-out application" : "application");
  const heading = `${name} (${model}) on ${count}${without ? `; left out: ${without}` : ""}`;
  return paragraphs(generated, heading, ...viewOf(task).evaluation(evaluation));
}

export function renderPrediction(task: TaskName, result: Prediction): string {
  const id = result.id.padEnd(16);
  if ("error" in result) return `${id}  not scored: ${result.error}`;
  return [`${id}  ${viewOf(task).prediction(result)}`, ...(result.warnings ?? [])].join("\n  ");
}

export function renderExplanation(task: TaskName, result: ExplainedPrediction, top: number): string {
  const [heading, ...rest] = viewOf(task).explanation(result, top);
  return paragraphs(result.generated, [heading, ...(result.warnings ?? [])].join("\n"), ...rest);
}
