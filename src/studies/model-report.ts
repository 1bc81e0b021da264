// A saved model on its test part, as tables and charts.
import type { Chart } from "../charts/chart.js";
import { describeCohort } from "../corpus/cohort.js";
import type { Estimate } from "../metrics/intervals.js";
import { type Evaluation, evaluate } from "../tasks/evaluate.js";
import { describeModel } from "../tasks/manage-models.js";
import type { ModelInfo } from "../tasks/saved/manifest.js";
import type { ModelOptions } from "../tasks/saved/open-model.js";
import { topWords } from "../tasks/top-words.js";
import { orMissing } from "./experiments.js";
import { drawable, isMissing, missingTable, type Study, type Table } from "./study.js";

const MEASURES: Readonly<Record<string, string>> = {
  auc: "AUC",
  aucWithinYears: "AUC within years",
  accuracy: "Accuracy",
  balancedAccuracy: "Balanced accuracy",
  logLoss: "Log loss",
  brier: "Brier score",
  top1: "Top-1",
  top5: "Top-5",
  macroF1: "Macro F1",
  perplexity: "Perplexity",
  rouge1: "ROUGE-1",
  rouge2: "ROUGE-2",
  rougeL: "ROUGE-L",
  bleu: "BLEU",
};
const CONFUSIONS_SHOWN = 20;

function scoresTable(evaluation: Evaluation): Table {
  const baselines = Object.entries("baselines" in evaluation ? evaluation.baselines : {}).filter(
    ([, scores]) => scores,
  );
  const sets = [["This model", evaluation.scores], ...baselines] as [string, Record<string, Estimate | null>][];
  return {
    id: "scores",
    title: "Scores on the test part",
    columns: [
      { title: "Measure" },
      ...sets.map(([name], index) => ({
        title: index ? `Baseline: ${name.replace("Only", " only")}` : name,
        format: "figure" as const,
      })),
    ],
    rows: Object.entries(MEASURES).flatMap(([key, title]) =>
      key in evaluation.scores
        ? [[title, ...sets.map(([, scores]) => (scores[key] ? { ...scores[key], rows: evaluation.rows } : null))]]
        : [],
    ),
  };
}

function confusionTables(evaluation: Evaluation): Table[] {
  if (evaluation.task === "acceptance") {
    const { truePositives, falseNegatives, falsePositives, trueNegatives } = evaluation.scores.confusion;
    const columns: Table["columns"] = [
      { title: "Outcome" },
      { title: "Predicted granted", format: "count" },
      { title: "Predicted abandoned", format: "count" },
    ];
    return [
      {
        id: "confusion",
        title: "Confusion matrix",
        columns,
        rows: [
          ["Granted", truePositives, falseNegatives],
          ["Abandoned", falsePositives, trueNegatives],
        ],
      },
    ];
  }
  if (!("confusion" in evaluation)) return [];
  const mistakes = evaluation.confusion
    .filter(({ label, predicted }) => label !== predicted)
    .sort((a, b) => b.rows - a.rows);
  return [
    {
      id: "confusion",
      title: "The commonest confusions",
      columns: [{ title: "Label" }, { title: "Taken for" }, { title: "Applications", format: "count" }],
      rows: mistakes.slice(0, CONFUSIONS_SHOWN).map(({ label, predicted, rows }) => [label, predicted, rows]),
      notes: mistakes.length === 0 ? ["There were none."] : [],
    },
  ];
}

function calibrationChart({ calibration: { bins } }: Evaluation<"acceptance">): Chart {
  return {
    id: "calibration",
    title: "Calibration",
    kind: "lines",
    x: { label: "Predicted", percent: true },
    y: { label: "Granted", percent: true },
    points: [
      ...bins.map(({ predicted, observed: { value, low, high } }) => ({
        series: "This model",
        x: predicted,
        y: value,
        low,
        high,
      })),
      ...[0, 1].map((end) => ({ series: "Perfect", x: end, y: end })),
    ],
  };
}

function learningChart({ history }: ModelInfo): Chart {
  return {
    id: "learning",
    title: "Learning curve",
    kind: "lines",
    x: { label: "Epoch", years: true },
    y: { label: "Loss" },
    points: [
      ...history.map(({ epoch, trainLoss }) => ({ series: "Training", x: epoch, y: trainLoss })),
      ...history.map(({ epoch, validationLoss }) => ({ series: "Validation", x: epoch, y: validationLoss })),
    ],
  };
}

async function wordsTable(options: ModelOptions): Promise<Table> {
  const classes = await topWords({ ...options, top: 15 }).catch((error) => {
    if (error.code === "usage" || error.code === "input") return undefined;
    throw error;
  });
  if (!classes) return missingTable("words", "Top words", "This model has no weight for each word.");
  return {
    id: "words",
    title: "Top words",
    columns: [{ title: "Class" }, { title: "Words that speak most for it" }],
    rows: classes.map(({ label, words }) => [label, [...new Set(words.map(({ word }) => word))].join(", ")]),
  };
}

export async function modelReport(options: ModelOptions): Promise<Study> {
  const info = await describeModel(options);
  const evaluation =
    info.rows.test > 0 ? await orMissing(() => evaluate(options)) : { missing: "The model has no test part." };
  const { text, meta } = info.settings;
  return {
    kind: "model",
    title: `${info.name}: ${info.model} for ${info.task}`,
    cohort: describeCohort(info.cohort),
    generated: info.generated,
    tables: [
      ...(isMissing(evaluation)
        ? [missingTable("scores", "Scores on the test part", evaluation.missing)]
        : [scoresTable(evaluation), ...confusionTables(evaluation)]),
      await wordsTable(options),
    ],
    charts: drawable([...("calibration" in evaluation ? [calibrationChart(evaluation)] : []), learningChart(info)]),
    notes: [
      `It reads: ${[...text, ...meta].join(", ")}.`,
      ...(info.history.length === 0 ? ["It is not fitted by epochs, so it has no learning curve."] : []),
    ],
  };
}
