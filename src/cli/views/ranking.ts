import { formatCount, plural, shorten } from "../../format.js";
import type { RankingAssessment, RankingScores } from "../../tasks/ranking/assess.js";
import { describeLabel } from "../../tasks/ranking/describe.js";
import type { RankedLabel } from "../../tasks/ranking/predictor.js";
import { table } from "../output.js";
import { contributionTable, figureTable, pairedTable, withInterval } from "./figures.js";
import type { TaskView } from "./view.js";

const FIGURES = { top1: "Top-1 accuracy", top5: "Top-5 accuracy", macroF1: "Macro F1", microF1: "Micro F1" };
const LABELS_SHOWN = 12;

function scoreTables(name: string, scores: RankingScores, baselines: RankingAssessment["baselines"]): string[] {
  const unseen = `${plural(scores.unseen, "application")} had no label that the model learned, and count as misses.`;
  return [figureTable(FIGURES, name, scores, baselines), ...(scores.unseen > 0 ? [unseen] : [])];
}

/** The corner of the matrix that the commonest labels make. */
function confusionTable({ byLabel, confusion }: RankingAssessment): string {
  const labels = byLabel.slice(0, LABELS_SHOWN).map(({ label }) => label);
  const rows = byLabel.slice(0, LABELS_SHOWN).map(({ label, f1 }) => {
    const cells = confusion.filter((cell) => cell.label === label);
    const count = (test: (predicted: string) => boolean): string =>
      formatCount(cells.reduce((sum, { predicted, rows }) => sum + (test(predicted) ? rows : 0), 0));
    const counts = labels.map((column) => count((predicted) => predicted === column));
    return [shorten(label, 24), ...counts, count((predicted) => !labels.includes(predicted)), f1.toFixed(3)];
  });
  const rest =
    byLabel.length > labels.length
      ? `\n... and ${plural(byLabel.length - labels.length, "more label")}, which --json gives`
      : "";
  return table(["True \\ predicted", ...labels.map((label) => shorten(label, 7)), "other", "F1"], rows) + rest;
}

const listOf = (labels: readonly RankedLabel[]): string =>
  labels
    .slice(0, 5)
    .map((label) => `\n  ${describeLabel(label)}`)
    .join("");

export const rankingView: TaskView<"subject" | "art-unit" | "examiner"> = {
  headline: ({ scores }) => (scores ? `top-1 ${withInterval(scores.top1)}` : "-"),
  training: ({ name, scores, baselines }) => scoreTables(name, scores!, baselines!),
  evaluation: (evaluation) => [
    ...scoreTables(evaluation.name, evaluation.scores, evaluation.baselines),
    ...pairedTable(evaluation, FIGURES),
    confusionTable(evaluation),
  ],
  prediction: ({ labels }) => listOf(labels),
  explanation: (result, top) => [
    `${result.id}:${listOf(result.labels)}`,
    `Why ${result.label}:\n${contributionTable(result, top)}`,
  ],
};
