import { formatCount, percent } from "../../format.js";
import { sigmoid } from "../../metrics/log-odds.js";
import { PROBABILITY_NOTICE } from "../../patent/application.js";
import type { AcceptanceScores, Assessment, Baselines, SliceScores } from "../../tasks/acceptance/assess.js";
import { table } from "../output.js";
import { contributionTable, figure, figureTable, pairedTable, withInterval } from "./figures.js";
import type { TaskView } from "./view.js";

const FIGURES = {
  accuracy: "Accuracy",
  balancedAccuracy: "Balanced accuracy",
  balancedAccuracyAtBaseRate: "... cut at base rate",
  auc: "AUC",
  aucWithinYears: "AUC within years",
  logLoss: "Log loss",
  brier: "Brier score",
  precision: "Precision",
  recall: "Recall",
} as const;

const PAIRED = { accuracy: FIGURES.accuracy, auc: FIGURES.auc, logLoss: FIGURES.logLoss, brier: FIGURES.brier };
const MAX_SLICES = 15;

function scoreTable(
  name: string,
  scores: AcceptanceScores,
  baselines: Baselines,
  asDraft: AcceptanceScores | null,
): string {
  return figureTable(FIGURES, name, scores, {
    "as a draft": asDraft,
    "metadata only": baselines.metadataOnly,
    "year only": baselines.yearOnly,
    majority: baselines.majority,
  });
}

function confusionTable({ confusion }: AcceptanceScores): string {
  return table(
    ["", "predicted accepted", "predicted rejected"],
    [
      ["Accepted", formatCount(confusion.truePositives), formatCount(confusion.falseNegatives)],
      ["Rejected", formatCount(confusion.falsePositives), formatCount(confusion.trueNegatives)],
    ],
  );
}

function chanceNote({ auc }: Assessment["scores"]): string[] {
  return (auc?.low ?? 0) > 0.5
    ? []
    : ["These rows do not show that it ranks applications better than chance. It needs more decided ones."];
}

function calibrationTable({ calibration: { error, errorByChance, bins } }: Assessment): string {
  const rows = bins.map(({ rows, predicted, observed }) => [
    percent(predicted),
    formatCount(rows),
    withInterval(observed),
  ]);
  return `Calibration error ${error.toFixed(3)}; chance alone would give about ${errorByChance.toFixed(3)}.\n${table(["Predicted", "Rows", "Granted"], rows)}`;
}

function sliceTable(title: string, slices: readonly SliceScores[], most: number = slices.length): string[] {
  if (slices.length < 2) return [];
  const rows = slices
    .slice(0, most)
    .map((slice) => [
      slice.value,
      formatCount(slice.rows),
      percent(slice.grantRate.value),
      percent(slice.meanProbability),
      figure(slice.accuracy),
      withInterval(slice.auc),
    ]);
  const rest = slices.length > most ? `\n... and ${formatCount(slices.length - most)} more, which --json gives` : "";
  return [table([title, "Rows", "Granted", "Predicted", "Accuracy", "AUC"], rows) + rest];
}

export const acceptanceView: TaskView<"acceptance"> = {
  headline: ({ scores }) => (scores?.auc ? `AUC ${withInterval(scores.auc)}` : "-"),
  training: ({ name, scores, baselines }) => [
    scoreTable(name, scores!, baselines!, null),
    confusionTable(scores!),
    ...chanceNote(scores!),
  ],
  evaluation: (evaluation) => [
    scoreTable(evaluation.name, evaluation.scores, evaluation.baselines, evaluation.asDraft),
    confusionTable(evaluation.scores),
    ...pairedTable(evaluation, PAIRED),
    calibrationTable(evaluation),
    ...sliceTable("Filed", evaluation.byYear),
    ...sliceTable("Subclass", evaluation.byClass, MAX_SLICES),
    ...sliceTable("Entity", evaluation.byEntity),
  ],
  prediction: ({ probability, assignments = [] }) =>
    [
      percent(probability).padStart(6),
      ...assignments
        .slice(0, 5)
        .map(
          (own) => `${percent(own.probability)} with ${own.name ?? own.label}, which is ${percent(own.share)} likely`,
        ),
    ].join("\n  "),
  explanation: (result, top) => [
    `${result.id}: ${percent(result.probability)}, from a starting point of ${percent(sigmoid(result.baseline))}`,
    contributionTable(result, top),
    `${PROBABILITY_NOTICE}\nThese are associations: rewording that raises the figure need not raise the real odds.`,
  ],
  notice: PROBABILITY_NOTICE,
};
