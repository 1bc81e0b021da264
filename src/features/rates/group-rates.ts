// Grant rates of examiners, art units and classes as features. A training row's features never see its own label:
// they come from the other folds or, when only the past may be used, from the outcomes known before its filing year.
import * as z from "zod";
import { breathe, type Monitor } from "../../progress.js";
import { groupRows } from "../group-rows.js";
import type { Examples, Filing } from "../inputs.js";
import {
  type RateFeature,
  type RateField,
  RateFitter,
  RateLookup,
  rateFeatures,
  rateTableSchema,
} from "./rate-table.js";

export const groupRatesSchema = z.array(
  z.object({
    /** The table serves filings from this year on, and knows only earlier outcomes. Null where it serves any year. */
    from: z.int().nullable(),
    table: rateTableSchema,
  }),
);

export type RateColumns = Map<RateFeature, Float64Array>;

/** Rate tables, oldest first. */
export class GroupRates {
  readonly tables: z.infer<typeof groupRatesSchema>;
  readonly #fields: readonly RateField[];
  readonly #lookups: (RateLookup | undefined)[] = [];

  constructor(fields: readonly RateField[], tables: GroupRates["tables"]) {
    this.#fields = fields;
    this.tables = tables;
  }

  /** Each feature for each filing; NaN where it is unknown. A filing without a year gets the newest table. */
  lookUp(filings: readonly Filing[]): RateColumns {
    return columnsOf(this.#fields, filings, (row) => {
      const { year } = filings[row]!;
      const index = this.tables.findLastIndex(({ from }) => from === null || year === null || from <= year);
      if (index < 0) return undefined;
      this.#lookups[index] ??= new RateLookup(this.tables[index]!.table);
      return this.#lookups[index];
    });
  }
}

function columnsOf(
  fields: readonly RateField[],
  filings: readonly Filing[],
  lookupOf: (row: number) => RateLookup | undefined,
): RateColumns {
  return new Map(
    rateFeatures(fields).map((feature) => [
      feature,
      Float64Array.from(filings, (filing, row) => lookupOf(row)?.value(feature, filing) ?? Number.NaN),
    ]),
  );
}

export interface FittedRates {
  rates: GroupRates;
  /** The features of the rows that were fitted. */
  heldOut: RateColumns;
}

export async function crossFitGroupRates(
  examples: Examples,
  fields: readonly RateField[],
  folds: Uint8Array,
  monitor: Monitor,
): Promise<FittedRates> {
  const fitter = new RateFitter(examples, fields);
  const lookups = new Map<number, RateLookup>();
  for (const fold of new Set(folds)) {
    await breathe(monitor);
    lookups.set(fold, new RateLookup(fitter.fit((row) => folds[row] !== fold)));
  }
  return {
    rates: new GroupRates(fields, [{ from: null, table: fitter.fit(() => true) }]),
    heldOut: columnsOf(fields, examples.filings, (row) => lookups.get(folds[row]!)),
  };
}

export async function fitPastGroupRates(
  examples: Examples,
  fields: readonly RateField[],
  monitor: Monitor,
): Promise<FittedRates> {
  const fitter = new RateFitter(examples, fields);
  const known = yearsKnown(examples);
  const tables: GroupRates["tables"] = [];
  for (const year of [...groupRows(known, (year) => year).keys()].sort((a, b) => a - b)) {
    await breathe(monitor);
    tables.push({ from: year + 1, table: fitter.fit((row) => (known[row] ?? Number.POSITIVE_INFINITY) <= year) });
  }
  const rates = new GroupRates(fields, tables);
  // Without a year, nothing is known to lie in a row's past; the newest table would hold the row itself.
  const dated = examples.filings.map((filing) => (filing.year === null ? { ...filing, year: 0 } : filing));
  return { rates, heldOut: rates.lookUp(dated) };
}

/** The year in which each outcome became known. Without a date, it is taken to have come after the usual wait. */
function yearsKnown({ filings, decidedOn }: Examples): (number | null)[] {
  const waits = filings.map(({ year }, row) => {
    const date = decidedOn[row];
    return date && year !== null ? Math.max(0, Number(date.slice(0, 4)) - year) : null;
  });
  const measured = Int32Array.from(waits.filter((wait) => wait !== null)).sort();
  const usualWait = measured[measured.length >> 1] ?? 0;
  return filings.map(({ year }, row) => (year === null ? null : year + (waits[row] ?? usualWait)));
}
