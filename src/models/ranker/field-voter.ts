// The classes' sizes, and how much likelier each class is given one field of metadata.
import { writeFile } from "node:fs/promises";
import { join } from "node:path";
import * as z from "zod";
import { groupRows } from "../../features/group-rows.js";
import {
  type Examples,
  FILING_FIELDS,
  type Filing,
  type Inputs,
  META_FIELDS,
  type MetaField,
} from "../../features/inputs.js";
import { compactClassCode } from "../../patent/classes.js";
import { readStored } from "../../workspace/stored.js";
import type { Contribution } from "../model.js";
import type { Ballot, Voter } from "./voter.js";

const FILE = "fields.json";
/** A value's counts are shrunk to those of the level above as if by this many rows. */
const PRIOR_ROWS = 5;

const stateSchema = z.object({
  version: z.literal(1),
  sizes: z.array(z.number()),
  /** For each value of each field, its classes with their counts. */
  fields: z.array(z.tuple([z.enum(META_FIELDS), z.array(z.tuple([z.string(), z.array(z.tuple([z.int(), z.int()]))]))])),
});

type State = z.infer<typeof stateSchema>;

/** A field's value at each of its levels, widest first. None where it is unknown. */
function levelsOf(filing: Filing, field: MetaField): string[] {
  const value = filing[FILING_FIELDS[field]]?.toString();
  if (value === undefined) return [];
  return field === "class" ? [...new Set([value.slice(0, 4), compactClassCode(value)])] : [value];
}

export class FieldVoter implements Voter {
  readonly votes: string[];
  readonly #state: State;
  readonly #counts: Map<string, [number, number][]>[];
  readonly #shares: Float64Array;

  private constructor(state: State) {
    const total = state.sizes.reduce((sum, size) => sum + size + 0.5, 0);
    this.votes = ["class size", ...state.fields.map(([field]) => field)];
    this.#state = state;
    this.#counts = state.fields.map(([, values]) => new Map(values));
    this.#shares = Float64Array.from(state.sizes, (size) => (size + 0.5) / total);
  }

  static fit({ filings, labels, classCount }: Examples, meta: readonly MetaField[]): FieldVoter {
    const sizes = Array.from({ length: classCount }, () => 0);
    for (const label of labels) sizes[label]!++;
    const fields = meta.map((field): State["fields"][number] => {
      const seen = filings.flatMap((filing, row) =>
        levelsOf(filing, field).map((value) => ({ value, label: labels[row]! })),
      );
      const tally = (rows: number[]): [number, number][] =>
        [...groupRows(rows, (row) => seen[row]!.label)].map(([label, { length }]) => [label, length]);
      return [field, [...groupRows(seen, ({ value }) => value)].map(([value, rows]) => [value, tally(rows)])];
    });
    return new FieldVoter({ version: 1, sizes, fields });
  }

  static async load(folder: string): Promise<FieldVoter> {
    return new FieldVoter(await readStored(join(folder, FILE), stateSchema));
  }

  save(folder: string): Promise<void> {
    return writeFile(join(folder, FILE), JSON.stringify(this.#state));
  }

  async scores({ filings }: Inputs): Promise<Float64Array[]> {
    const prior = this.#shares;
    const tableOf = (scoresOf: (filing: Filing) => Float64Array): Float64Array => {
      const table = new Float64Array(filings.length * prior.length);
      for (const [row, filing] of filings.entries()) table.set(scoresOf(filing), row * prior.length);
      return table;
    };
    const logPrior = prior.map(Math.log);
    const lifts = this.#state.fields.map(([field], j) =>
      tableOf((filing) => {
        let shares = prior;
        for (const value of levelsOf(filing, field)) {
          const counts = this.#counts[j]!.get(value) ?? [];
          const total = counts.reduce((sum, [, count]) => sum + count, PRIOR_ROWS);
          shares = shares.map((share) => (PRIOR_ROWS * share) / total);
          for (const [label, count] of counts) shares[label]! += count / total;
        }
        return shares.map((share, k) => Math.log(share / prior[k]!));
      }),
    );
    return [tableOf(() => logPrior), ...lifts];
  }

  async explain({ filings }: Inputs, { effects }: Ballot): Promise<Contribution[]> {
    return this.#state.fields.map(([name], j) => ({
      kind: "metadata",
      name,
      value: filings[0]![FILING_FIELDS[name]],
      effect: effects[j + 1]!,
    }));
  }
}
