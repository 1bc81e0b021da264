// What the label of acceptance is, and which applications have one that can be trusted.
import type { Cohort } from "../../corpus/cohort.js";
import type { Corpus } from "../../corpus/corpus.js";
import { DECISIONS, type Decision } from "../../patent/application.js";
import { type Monitor, warn } from "../../progress.js";
import type { Case, Cases, Labelling } from "../dataset/cases.js";
import { leaveOut } from "../dataset/left-out.js";
import type { Recipe } from "../train-options.js";

/** 1 for accepted, 0 for rejected. */
export type Granted = 0 | 1;

/** The label, or why there is none. */
export function labelOf(
  decision: Decision | null | undefined,
  continuations: boolean,
): Granted | "pending" | "unlabelled" | "continuation" {
  if (!decision) return "unlabelled";
  if (decision.startsWith("CONT-") && !continuations) return "continuation";
  if (decision.endsWith("PENDING")) return "pending";
  return decision.endsWith("ACCEPTED") ? 1 : 0;
}

export function acceptanceLabelling({ continuations = false }: Recipe): Labelling<Granted> {
  return {
    labelOf(application) {
      if (application.continuation && !continuations) return "continuation";
      const label = labelOf(application.decision, continuations);
      if (typeof label === "string") return label;
      const closed = label === 1 ? application.patent_issue_date : application.abandon_date;
      return { label, decidedOn: closed ?? application.appl_status_date ?? null };
    },
    narrow: (cohort) => ({
      ...cohort,
      decisions: cohort.decisions ?? DECISIONS.filter((one) => typeof labelOf(one, continuations) === "number"),
    }),
  };
}

/** A filing year is mature when at most this share of it is pending. */
export const MATURE_SHARE = 0.1;

/** The pending share of each filing year of a cohort, whatever decisions the cohort asks for. */
async function pendingShares(corpus: Corpus, cohort: Cohort): Promise<Map<number, number>> {
  const counts = new Map<number, { pending: number; all: number }>();
  for await (const rows of corpus.metadata({ ...cohort, decisions: [...DECISIONS] })) {
    for (const { filing_year: year, decision } of rows) {
      if (year === null) continue;
      const count = counts.get(year) ?? { pending: 0, all: 0 };
      count.all++;
      if (labelOf(decision, true) === "pending") count.pending++;
      counts.set(year, count);
    }
  }
  return new Map([...counts].sort(([a], [b]) => a - b).map(([year, { pending, all }]) => [year, pending / all]));
}

/** Grants close sooner than abandonments, so the decided cases of a year with many pending are not a fair sample. */
export async function dealWithCensoring(
  corpus: Corpus,
  recipe: Recipe,
  selected: Cases<Granted>,
  monitor: Monitor,
): Promise<Cases<Granted>> {
  const shares = await pendingShares(corpus, recipe.cohort ?? {});
  const isImmature = ({ filing }: Case<Granted>): boolean =>
    (shares.get(filing.year ?? 0) ?? 0) > (recipe.mature ?? MATURE_SHARE);
  const immature = selected.cases.filter(isImmature);
  if (recipe.mature !== undefined) {
    leaveOut(selected.leftOut, "immature", immature.length);
    return { ...selected, cases: selected.cases.filter((row) => !isImmature(row)) };
  }
  if (immature.length > 0) {
    const years = [...new Set(immature.map(({ filing }) => filing.year))].sort().join(", ");
    warn(
      monitor,
      `Over ${100 * MATURE_SHARE}% of the filings of ${years} are still pending, so their decided cases overstate the grant rate. --mature leaves those years out.`,
    );
  }
  return selected;
}
