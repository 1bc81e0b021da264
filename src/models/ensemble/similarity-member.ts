// How like earlier filings an application is: a stand-in for the prior art that an examiner will find. No label is used.
//
// A later filing has more earlier ones to be like. That would let the year in by the back door, and carry its censored
// trend forward to drafts, so each measure is taken against its usual value for that many earlier filings.

import { join } from "node:path";
import * as z from "zod";
import type { Examples, Filing, Inputs } from "../../features/inputs.js";
import { mean } from "../../metrics/intervals.js";
import type { Section } from "../../patent/application.js";
import { type Monitor, startStep } from "../../progress.js";
import { Neighbours } from "../../search/neighbours.js";
import { evenSample, TermSpace, termSpaceSchema } from "../../search/term-space.js";
import { topScores } from "../../search/top-scores.js";
import { longList } from "../../workspace/stored.js";
import type { Contribution } from "../model.js";
import { pacer } from "../sparse/pacer.js";
import { explainByColumn, type FittedMember, type Member, type Term } from "./member.js";

const FILE = "earlier-filings.bin";
const READ_SECTIONS: readonly Section[] = ["title", "abstract", "claims"];
const MAX_FILINGS = 50_000;
const MAX_TERMS = 100_000;
/** With fewer earlier filings than this, the measures are unknown. */
const MIN_EARLIER = 20;
const MEASURES = [
  { name: "nearest earlier filing", count: 1 },
  { name: "ten nearest earlier filings", count: 10 },
] as const;

export const similarityStateSchema = z.object({
  space: termSpaceSchema,
  /** When each kept filing was made, as YYYYMMDD, rising. One known only by its year stands at the year's end. */
  days: longList.numbers,
  /** Each measure's line on the log of the number of earlier filings. */
  trends: z.array(z.object({ intercept: z.number(), slope: z.number() })).length(MEASURES.length),
});

type SimilarityState = z.infer<typeof similarityStateSchema>;

interface Measured {
  logCounts: Float64Array;
  columns: Float64Array[];
}

function dayOf({ date, year }: Filing, inYear: number): number {
  if (date) return Number(date.replaceAll("-", ""));
  return year === null ? Number.POSITIVE_INFINITY : 10_000 * year + inYear;
}

function countBelow(rising: readonly number[], limit: number): number {
  let [low, high] = [0, rising.length];
  while (low < high) {
    const middle = (low + high) >> 1;
    if (rising[middle]! < limit) low = middle + 1;
    else high = middle;
  }
  return low;
}

function fitTrend(logCounts: Float64Array, values: Float64Array): SimilarityState["trends"][number] {
  const rows = [...values.keys()].filter((row) => !Number.isNaN(values[row]));
  const [x, y] = [logCounts, values].map((column) => mean(rows.map((row) => column[row]!)) || 0) as [number, number];
  const spread = mean(rows.map((row) => (logCounts[row]! - x) ** 2));
  const slope = spread > 1e-9 ? mean(rows.map((row) => (logCounts[row]! - x) * (values[row]! - y))) / spread : 0;
  return { intercept: y - slope * x, slope };
}

export class SimilarityMember implements Member {
  readonly columns = MEASURES.map(() => ({ block: "similarity", nonNegative: false }));
  readonly state: SimilarityState;
  readonly #space: TermSpace;
  readonly #filings: Neighbours;

  constructor(state: SimilarityState, filings: Neighbours) {
    this.state = state;
    this.#space = new TermSpace(state.space);
    this.#filings = filings;
  }

  static async load(folder: string, state: SimilarityState): Promise<SimilarityMember> {
    return new SimilarityMember(
      state,
      await Neighbours.load(join(folder, FILE), state.days.length, state.space.words.length),
    );
  }

  save(folder: string): Promise<void> {
    return this.#filings.save(join(folder, FILE));
  }

  /** The mean cosines with the nearest earlier filings. A draft comes after them all. */
  async measure({ filings, texts }: Inputs, monitor: Monitor): Promise<Measured> {
    const logCounts = new Float64Array(filings.length);
    const columns = MEASURES.map(() => new Float64Array(filings.length).fill(Number.NaN));
    const report = startStep(monitor, "Comparing with earlier filings", "applications", filings.length);
    const pace = pacer(monitor);
    let row = 0;
    for (const vector of this.#space.vectors(texts)) {
      const earlier = countBelow(this.state.days, dayOf(filings[row]!, 0));
      if (earlier >= MIN_EARLIER && vector.columns.length > 0) {
        const cosines = this.#filings.cosines(vector, earlier);
        const nearest = topScores(cosines, MEASURES[1].count).map((place) => cosines[place]!);
        logCounts[row] = Math.log(earlier);
        for (const [j, { count }] of MEASURES.entries())
          columns[j]![row] = nearest.slice(0, count).reduce((sum, cosine) => sum + cosine, 0) / count;
      }
      row++;
      if (!pace.due()) continue;
      report(row);
      await pace.breathe();
    }
    return { logCounts, columns };
  }

  againstTrend({ logCounts, columns }: Measured): Float64Array[] {
    return this.state.trends.map(({ intercept, slope }, j) =>
      columns[j]!.map((value, row) => value - intercept - slope * logCounts[row]!),
    );
  }

  async values(inputs: Inputs, monitor: Monitor): Promise<Float64Array[]> {
    return this.againstTrend(await this.measure(inputs, monitor));
  }

  async explain(input: Inputs, terms: readonly (Term | undefined)[]): ReturnType<Member["explain"]> {
    const { columns } = await this.measure(input, {});
    const subjects = MEASURES.map(
      ({ name }, j): Omit<Contribution, "effect"> => ({
        kind: "similarity",
        name,
        value: Number(columns[j]![0]!.toFixed(2)),
      }),
    );
    return explainByColumn(subjects, terms);
  }
}

/** Returns nothing where the model reads no fitting section, or too few filings are dated. */
export async function fitSimilarityMember(
  examples: Examples,
  text: readonly Section[],
  monitor: Monitor,
): Promise<FittedMember<SimilarityMember> | undefined> {
  const sections = text.filter((section) => READ_SECTIONS.includes(section));
  const days = examples.filings.map((filing) => dayOf(filing, 1231));
  const dated = [...days.keys()].filter((row) => Number.isFinite(days[row])).sort((a, b) => days[a]! - days[b]!);
  if (sections.length === 0 || dated.length < 2 * MIN_EARLIER) return undefined;

  const kept = evenSample(dated.length, MAX_FILINGS).map((place) => dated[place]!);
  const space = await TermSpace.fit(examples.texts, sections, MAX_TERMS, monitor);
  const state: SimilarityState = { space: space.state, days: kept.map((row) => days[row]!), trends: [] };
  const member = new SimilarityMember(state, Neighbours.of(space.vectors(examples.texts, kept), space.size));
  const measured = await member.measure(examples, monitor);
  state.trends = measured.columns.map((values) => fitTrend(measured.logCounts, values));
  return { member, heldOut: member.againstTrend(measured) };
}
