import * as z from "zod";
import { assignFolds } from "../../features/folds.js";
import type { Examples, Filing, Inputs, MetaField } from "../../features/inputs.js";
import {
  crossFitGroupRates,
  fitPastGroupRates,
  GroupRates,
  groupRatesSchema,
  type RateColumns,
} from "../../features/rates/group-rates.js";
import { type RateFeature, type RateField, rateFeatures } from "../../features/rates/rate-table.js";
import type { Monitor } from "../../progress.js";
import type { Contribution, ModelSettings } from "../model.js";
import type { Column } from "../stack/stack.js";
import { explainByColumn, type FittedMember, type Member, type Term } from "./member.js";

export const metadataStateSchema = z.object({ rates: groupRatesSchema, years: z.array(z.int()) });

type MetadataState = z.infer<typeof metadataStateSchema>;

/** Rates are cheap to refit, and with more folds a training row's rates are more like a new row's. */
const RATE_FOLDS = 10;

const FIELD_OF_RATE = {
  examiner: "examiner",
  "examiner-recent": "examiner",
  "examiner-cases": "examiner",
  "art-unit": "artUnit",
  class: "classCode",
} as const satisfies Record<RateFeature, keyof Filing>;

interface Feature extends Omit<Column, "values"> {
  name: string;
  field: keyof Filing;
  values(filings: readonly Filing[], rates: RateColumns): Float64Array;
}

function rateFields(meta: readonly MetaField[]): RateField[] {
  const asked = new Set(meta.map((field) => (field === "examiner-rate" ? "examiner" : field)));
  return (["examiner", "art-unit", "class"] as const).filter((field) => asked.has(field));
}

function indicator(name: string, field: keyof Filing, test: (filing: Filing) => boolean | null): Feature {
  const values: Feature["values"] = (filings) =>
    Float64Array.from(filings, (filing) => Number(test(filing) ?? Number.NaN));
  return { name, field, block: name, nonNegative: false, indicator: true, values };
}

/** Group rates, the filing year and the entity size. */
export class MetadataMember implements Member {
  readonly columns: readonly Feature[];
  readonly state: MetadataState;
  readonly #rates: GroupRates;

  constructor(meta: readonly MetaField[], state: MetadataState) {
    this.state = state;
    this.#rates = new GroupRates(rateFields(meta), state.rates);
    const rates = rateFeatures(rateFields(meta)).map(
      (name): Feature => ({
        name,
        field: FIELD_OF_RATE[name],
        block: name,
        nonNegative: name !== "examiner-cases",
        values: (_, columns) => columns.get(name)!,
      }),
    );
    // One step a year, so that the ridge penalty keeps neighbouring years alike. A year outside those of training is
    // unknown: the last years' rates are bent by cases still pending, and must not be carried forward.
    const [first = 0, last = 0] = [state.years[0], state.years.at(-1)];
    const years = state.years
      .slice(1)
      .map((step) =>
        indicator("year", "year", ({ year }) => (year === null || year < first || year > last ? null : year >= step)),
      );
    const entities = [
      indicator("entity", "entity", ({ entity }) => entity && entity !== "UNDISCOUNTED"),
      indicator("entity", "entity", ({ entity }) => entity && entity === "MICRO"),
    ];
    this.columns = [...rates, ...years, ...(meta.includes("entity") ? entities : [])];
  }

  async values({ filings }: Inputs): Promise<Float64Array[]> {
    return this.valuesWith(filings, this.#rates.lookUp(filings));
  }

  valuesWith(filings: readonly Filing[], rates: RateColumns): Float64Array[] {
    return this.columns.map((feature) => feature.values(filings, rates));
  }

  async explain({ filings }: Inputs, terms: readonly (Term | undefined)[]): ReturnType<Member["explain"]> {
    const subjects = this.columns.map(
      ({ name, field }): Omit<Contribution, "effect"> => ({ kind: "metadata", name, value: filings[0]![field] }),
    );
    return explainByColumn(subjects, terms);
  }
}

export async function fitMetadataMember(
  examples: Examples,
  { meta, seed, pastOnly }: ModelSettings,
  monitor: Monitor,
): Promise<FittedMember<MetadataMember>> {
  const fields = rateFields(meta);
  const { rates, heldOut } = pastOnly
    ? await fitPastGroupRates(examples, fields, monitor)
    : await crossFitGroupRates(examples, fields, assignFolds(examples.groups, RATE_FOLDS, seed), monitor);
  const years = meta.includes("year") ? new Set(examples.filings.flatMap(({ year }) => year ?? [])) : [];
  const member = new MetadataMember(meta, { rates: rates.tables, years: [...years].sort((a, b) => a - b) });
  return { member, heldOut: member.valuesWith(examples.filings, heldOut) };
}
