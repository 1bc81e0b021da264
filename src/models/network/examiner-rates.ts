// The report's examiner rate as a network's input: its distance from the overall rate, so that 0 means unknown. With
// more than two classes there is a rate for each class but the first.
import * as z from "zod";
import {
  type ExaminerRates,
  examinerRatesSchema,
  fitExaminerRates,
  lookUpExaminerRates,
  outOfFoldExaminerRates,
} from "../../features/examiner-rate.js";
import type { Examples, Filing } from "../../features/inputs.js";

// Examiners' rates have a standard deviation of about 0.2.
const SCALE = 5;

/** Oldest first. A table serves filings from its year on, or of any year where that is null. */
export const rateTablesSchema = z.array(z.object({ from: z.int().nullable(), rates: examinerRatesSchema }));

export type RateTables = z.infer<typeof rateTablesSchema>;

const centre = (values: Float64Array, { overall }: ExaminerRates): Float64Array =>
  values.map((rate) => SCALE * (rate - overall));

/** A filing without a year gets the newest table. */
export function lookUpRateColumn(tables: RateTables, filings: readonly Filing[]): Float64Array {
  const columns: Float64Array[] = [];
  return Float64Array.from(filings, ({ year }, row) => {
    const index = tables.findLastIndex(({ from }) => from === null || year === null || from <= year);
    if (index < 0) return 0;
    const { rates } = tables[index]!;
    columns[index] ??= centre(lookUpExaminerRates(rates, filings), rates);
    return columns[index][row]!;
  });
}

/** The tables of one class, and the column of the fitted rows, in which no row sees its own label. */
export function fitRateColumn(
  examples: Examples,
  label: number,
  { seed, pastOnly }: { seed: number; pastOnly: boolean },
): { tables: RateTables; column: Float64Array } {
  const binary = { ...examples, labels: examples.labels.map((own) => Number(own === label)) };
  if (!pastOnly) {
    const rates = fitExaminerRates(binary);
    return { tables: [{ from: null, rates }], column: centre(outOfFoldExaminerRates(binary, seed), rates) };
  }
  // An outcome without a date counts from the year after its filing.
  const known = examples.filings.map(({ year }, row) =>
    year === null ? Number.POSITIVE_INFINITY : Math.max(year, Number(examples.decidedOn[row]?.slice(0, 4) ?? 0)),
  );
  const tables = [...new Set(known.filter(Number.isFinite))]
    .sort((a, b) => a - b)
    .map((year) => ({ from: year + 1, rates: fitExaminerRates(binary, (row) => known[row]! <= year) }));
  return { tables, column: lookUpRateColumn(tables, examples.filings) };
}
