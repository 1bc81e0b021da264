import type { Estimate } from "../metrics/intervals.js";
import type { Difference } from "../metrics/paired.js";
import { formatCount, plural } from "../progress.js";
import type { AcceptanceScores, Baselines, SliceScores } from "../tasks/acceptance/assess.js";
import { describeLeftOut } from "../tasks/dataset/left-out.js";
import type { Evaluation } from "../tasks/evaluate.js";
import type { ModelInfo } from "../tasks/saved/manifest.js";
import { percent, table } from "./output.js";

export const GENERATED_NOTICE = "GENERATED DATA: these figures are an illustration, not a result.";
export const PROBABILITY_NOTICE =
  "A probability is the share of similar filings that were eventually granted, often with narrower claims. It is not legal advice.";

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

const MAX_SLICES = 15;

function figure(estimate: Estimate | null): string {
  return estimate ? estimate.value.toFixed(3) : "-";
}

export function withInterval(estimate: Estimate | null): string {
  return estimate ? `${figure(estimate)} (${estimate.low.toFixed(3)} to ${estimate.high.toFixed(3)})` : "-";
}

function scoreTable(
  name: string,
  scores: AcceptanceScores,
  baselines: Baselines,
  asDraft: AcceptanceScores | null,
): string {
  const all = {
    "as a draft": asDraft,
    "metadata only": baselines.metadataOnly,
    "year only": baselines.yearOnly,
    majority: baselines.majority,
  };
  const others = Object.entries(all).flatMap(([title, other]) => (other ? [{ title, other }] : []));
  const rows = (Object.keys(FIGURES) as (keyof typeof FIGURES)[]).map((key) => [
    FIGURES[key],
    withInterval(scores[key]),
    ...others.map(({ other }) => figure(other[key])),
  ]);
  return table(["", `${name} (95% interval)`, ...others.map(({ title }) => title)], rows);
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

function calibrationTable({ calibration: { error, errorByChance, bins } }: Evaluation): string {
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

function comparisonTable({ name, scores, against }: Evaluation): string[] {
  if (!against) return [];
  const pValue = (difference: Difference | null): string =>
    !difference ? "-" : difference.pValue < 0.001 ? "<0.001" : difference.pValue.toFixed(3);
  const rows = (["accuracy", "auc", "logLoss", "brier"] as const).map((key) => {
    const difference = against.difference[key];
    return [
      FIGURES[key],
      figure(scores[key]),
      figure(against.scores[key]),
      withInterval(difference),
      pValue(difference),
    ];
  });
  return [table(["Paired", name, against.name, "difference", "p"], rows)];
}

export function renderEvaluation(evaluation: Evaluation): string {
  const { name, model, on, scores, baselines, asDraft, leftOut, generated } = evaluation;
  const without = describeLeftOut(leftOut);
  const rows = plural(scores.rows, on === "test" ? "held-out application" : "application");
  return [
    ...(generated ? [GENERATED_NOTICE] : []),
    `${name} (${model}) on ${rows}${without ? `; left out: ${without}` : ""}`,
    scoreTable(name, scores, baselines, asDraft),
    confusionTable(scores),
    ...comparisonTable(evaluation),
    calibrationTable(evaluation),
    ...sliceTable("Filed", evaluation.byYear),
    ...sliceTable("Subclass", evaluation.byClass, MAX_SLICES),
    ...sliceTable("Entity", evaluation.byEntity),
  ].join("\n\n");
}

export function renderTraining({ name, model, scores, baselines, generated }: ModelInfo): string {
  const results =
    scores && baselines
      ? [
          `${name} (${model}) on ${plural(scores.rows, "held-out application")}`,
          scoreTable(name, scores, baselines, null),
          confusionTable(scores),
        ]
      : [`${name} (${model}) learned from every row, so it has no score of its own.`];
  return [...(generated ? [GENERATED_NOTICE] : []), ...results].join("\n\n");
}
