// Rates from counts of labels. Continuations are left out of every rate, as in both papers.
import { type Cohort, describeCohort } from "../corpus/cohort.js";
import type { LabelCounts } from "../corpus/outcome-counts.js";
import { PatentlabError } from "../errors.js";
import { type Cell, type Column, type Measured, type Missing, rateOf } from "./study.js";

export const decidedOf = (counts: LabelCounts): number => counts.ACCEPTED + counts.REJECTED;
export const filedOf = (counts: LabelCounts): number => decidedOf(counts) + counts.PENDING;

export const grantRateOf = (counts: LabelCounts): Measured | Missing => rateOf(counts.ACCEPTED, decidedOf(counts));

export const OUTCOME_COLUMNS: Column[] = [
  { title: "Granted", format: "count" },
  { title: "Abandoned", format: "count" },
  { title: "Pending", format: "count" },
  { title: "Granted, of decided", format: "percent" },
];

export const outcomeCells = (counts: LabelCounts): Cell[] => [
  counts.ACCEPTED,
  counts.REJECTED,
  counts.PENDING,
  grantRateOf(counts),
];

export const RATE_NOTE =
  "Rates leave continuations out. Grants close sooner than abandonments, so where many are pending, the rate among decided applications is too high.";

export function emptyCohort(cohort: Cohort): PatentlabError {
  return new PatentlabError(
    "input",
    `The cohort (${describeCohort(cohort)}) is empty. Widen it, or add applications with \`patentlab import\`.`,
  );
}
