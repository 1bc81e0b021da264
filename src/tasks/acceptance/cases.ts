// What the label of acceptance is, and which applications have one.
import type { Cohort } from "../../corpus/cohort.js";
import type { Corpus } from "../../corpus/corpus.js";
import type { Filing } from "../../features/inputs.js";
import { DECISIONS, type Decision } from "../../patent/application.js";
import { type Monitor, startStep, throwIfCancelled } from "../../progress.js";
import { examinerSpellings, filingOf, type KnownMetadata } from "../dataset/filing.js";
import { type LeftOut, leaveOut } from "../dataset/left-out.js";

/** A decided application. */
export interface Case {
  id: string;
  filing: Filing;
  /** 1 for accepted, 0 for rejected. */
  label: number;
  decidedOn: string | null;
  generated: boolean;
}

export interface Cases {
  cases: Case[];
  /** The cohort narrowed to decided applications. */
  cohort: Cohort;
  /** The ids and names of each examiner. */
  spellings: Map<string, Set<string>>;
  leftOut: LeftOut;
}

/** The label, or why there is none. */
export function labelOf(
  decision: Decision | null | undefined,
  continuations: boolean,
): 0 | 1 | "pending" | "unlabelled" | "continuation" {
  if (!decision) return "unlabelled";
  if (decision.startsWith("CONT-") && !continuations) return "continuation";
  if (decision.endsWith("PENDING")) return "pending";
  return decision.endsWith("ACCEPTED") ? 1 : 0;
}

function decidedOn(application: KnownMetadata, label: number): string | null {
  return (
    (label === 1 ? application.patent_issue_date : application.abandon_date) ?? application.appl_status_date ?? null
  );
}

export async function selectCases(
  corpus: Corpus,
  cohort: Cohort,
  continuations: boolean,
  monitor: Monitor,
): Promise<Cases> {
  const decisions =
    cohort.decisions ?? DECISIONS.filter((decision) => typeof labelOf(decision, continuations) === "number");
  const result: Cases = { cases: [], cohort: { ...cohort, decisions }, spellings: new Map(), leftOut: {} };
  const report = startStep(monitor, "Selecting the cohort", "applications");
  for await (const rows of corpus.metadata(cohort)) {
    throwIfCancelled(monitor);
    for (const row of rows) {
      const label = labelOf(row.decision, continuations);
      if (typeof label === "string") {
        leaveOut(result.leftOut, label);
        continue;
      }
      const { id, examiner, generated } = row;
      result.cases.push({
        id,
        filing: filingOf(row, examiner),
        label,
        decidedOn: decidedOn(row, label),
        generated: generated === true,
      });
      if (examiner !== null && !result.spellings.has(examiner))
        result.spellings.set(examiner, new Set(examinerSpellings(row)));
    }
    report(result.cases.length);
  }
  return result;
}

/** A filing year is mature when at most this share of it is pending. */
export const MATURE_SHARE = 0.1;

/** The pending share of each filing year of a cohort, whatever decisions the cohort asks for. */
export async function pendingShares(corpus: Corpus, cohort: Cohort): Promise<Map<number, number>> {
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
