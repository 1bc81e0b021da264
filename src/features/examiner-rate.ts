// The examiner rate of Kearns, Khosla and Wittenbrink: the share of an examiner's cases that were accepted, or the
// overall share under ten cases. A training row gets the rate of the other four of five folds. Unlike theirs, it is
// fitted on the training part alone.
import * as z from "zod";
import { assignFolds } from "./folds.js";
import type { Examples, Filing } from "./inputs.js";

const FOLDS = 5;
const MIN_CASES = 10;

export const examinerRatesSchema = z.object({
  overall: z.number(),
  examiners: z.array(z.tuple([z.string(), z.number()])),
});

export type ExaminerRates = z.infer<typeof examinerRatesSchema>;

/** Rates from all of `examples`, or from the rows that `include` accepts. */
export function fitExaminerRates(examples: Examples, include: (row: number) => boolean = () => true): ExaminerRates {
  const all = { cases: 0, accepted: 0 };
  const byExaminer = new Map<string, typeof all>();
  examples.filings.forEach(({ examiner }, row) => {
    if (!include(row)) return;
    const own = (examiner !== null && byExaminer.get(examiner)) || { cases: 0, accepted: 0 };
    if (examiner !== null) byExaminer.set(examiner, own);
    for (const tally of [all, own]) {
      tally.cases++;
      tally.accepted += examples.labels[row]!;
    }
  });
  return {
    overall: all.cases > 0 ? all.accepted / all.cases : 0.5,
    examiners: [...byExaminer]
      .filter(([, { cases }]) => cases >= MIN_CASES)
      .map(([examiner, { cases, accepted }]) => [examiner, accepted / cases]),
  };
}

/** The rates of applications that `rates` was not fitted on. */
export function lookUpExaminerRates(rates: ExaminerRates, filings: readonly Filing[]): Float64Array {
  const known = new Map<string | null, number>(rates.examiners);
  return Float64Array.from(filings, ({ examiner }) => known.get(examiner) ?? rates.overall);
}

/** The rates of training rows, each computed without the row's own fold. */
export function outOfFoldExaminerRates(examples: Examples, seed: number): Float64Array {
  const folds = assignFolds(examples.groups, FOLDS, seed);
  const byFold = Array.from({ length: FOLDS }, (_, fold) =>
    lookUpExaminerRates(
      fitExaminerRates(examples, (row) => folds[row] !== fold),
      examples.filings,
    ),
  );
  return Float64Array.from(folds, (fold, row) => byFold[fold]![row]!);
}
