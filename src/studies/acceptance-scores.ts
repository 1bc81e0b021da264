// The two scores by which studies compare acceptance models. Neither depends on a cohort's grant rate.
import type { AcceptanceScores } from "../tasks/acceptance/assess.js";
import { type Column, type Measured, type Missing, measured } from "./study.js";

export const MEASURES = {
  auc: { title: "AUC", format: "figure" },
  "balanced-accuracy": { title: "Balanced accuracy", format: "percent" },
} as const satisfies Record<string, Column>;

export type Measure = keyof typeof MEASURES;
export type Scores = Record<Measure, Measured | Missing>;

export const MEASURE_NAMES = Object.keys(MEASURES) as Measure[];

export const BALANCED_NOTE =
  "Balanced accuracy cuts at the training grant rate, so it can stand beside the papers' accuracy on balanced data.";

export function scoresOf({ auc, balancedAccuracyAtBaseRate, rows }: AcceptanceScores): Scores {
  return { auc: measured(auc, rows), "balanced-accuracy": measured(balancedAccuracyAtBaseRate, rows) };
}

export const pick = (scores: Scores | Missing, measure: Measure): Measured | Missing =>
  "missing" in scores ? scores : scores[measure];
