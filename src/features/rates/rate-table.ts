// What one set of outcomes says about examiners, art units and classes, in log odds.
import * as z from "zod";
import { sigmoid } from "../../metrics/log-odds.js";
import { classLevels, compactClassCode } from "../../patent/classes.js";
import type { Examples, Filing } from "../inputs.js";
import { fitRandomEffects, type Level, levelOf } from "./random-effects.js";

export type RateField = "examiner" | "art-unit" | "class";

const FEATURES = {
  examiner: ["examiner", "examiner-recent", "examiner-cases"],
  "art-unit": ["art-unit"],
  class: ["class"],
} as const;

/**
 * - `art-unit`, `class`: the sum of the effects down the hierarchy.
 * - `examiner`: the examiner's distance from their art unit.
 * - `examiner-recent`: how far their cases of the two filing years before stood from all that.
 * - `examiner-cases`: the log of their case count, against the usual one. It stands in for seniority.
 */
export type RateFeature = (typeof FEATURES)[RateField][number];

export function rateFeatures(fields: readonly RateField[]): RateFeature[] {
  return fields.flatMap((field) => FEATURES[field]);
}

const RECENT_YEARS = 2;

type KeyOf = (filing: Filing) => string | null;

const artUnitPrefix =
  (length: number): KeyOf =>
  ({ artUnit }) =>
    artUnit?.slice(0, length) ?? null;

const classLevel =
  (depth: number): KeyOf =>
  ({ classCode }) =>
    classCode === null ? null : (classLevels(classCode)[depth] ?? null);

/** Each field's levels, widest first. Art unit 2161 lies in group 2160 and technology centre 2100. */
const LEVELS: Record<RateField, Record<string, KeyOf>> = {
  "art-unit": {
    "technology-centre": artUnitPrefix(2),
    group: artUnitPrefix(3),
    "art-unit": (filing) => filing.artUnit,
  },
  examiner: { examiner: (filing) => filing.examiner },
  class: {
    section: classLevel(0),
    class: classLevel(1),
    subclass: classLevel(2),
    "main-group": classLevel(3),
    subgroup: ({ classCode }) => classCode && compactClassCode(classCode),
  },
};

const numbersByKey = z.array(z.tuple([z.string(), z.number()]));

export const rateTableSchema = z.object({
  /** By level. */
  effects: z.record(z.string(), numbersByKey),
  /** Each examiner's case count and latest art unit. */
  examiners: z.array(z.tuple([z.string(), z.int(), z.string().nullable()])),
  meanLogCases: z.number(),
  /** By `YEAR EXAMINER`, for filings of that year. */
  recent: numbersByKey,
  lastYear: z.int(),
});

export type RateTable = z.infer<typeof rateTableSchema>;

interface Hierarchy {
  names: string[];
  levels: Level[];
  variances: number[];
}

/** Fits tables on subsets of one set of examples. The variances are estimated once, from all of them. */
export class RateFitter {
  readonly #examples: Examples;
  readonly #rows: Int32Array;
  readonly #hierarchies: Hierarchy[];

  constructor(examples: Examples, fields: readonly RateField[]) {
    this.#examples = examples;
    this.#rows = Int32Array.from(examples.labels.keys());
    // Classes are fitted apart from the office's units, so that their rates stand alone for a draft, which has no unit.
    const families: RateField[][] = [["art-unit", "examiner"], ["class"]];
    this.#hierarchies = families.flatMap((family) => {
      const keys = family.filter((field) => fields.includes(field)).flatMap((field) => Object.entries(LEVELS[field]));
      if (keys.length === 0) return [];
      // The year is fitted too, and then dropped, so that a unit is not credited with the years in which it worked.
      keys.unshift(["year", ({ year }) => year?.toString() ?? null]);
      const levels = keys.map(([, keyOf]) => levelOf(examples.filings.map(keyOf)));
      const { variances } = fitRandomEffects(levels, examples.labels, this.#rows);
      return { names: keys.map(([name]) => name), levels, variances };
    });
  }

  fit(include: (row: number) => boolean): RateTable {
    const rows = this.#rows.filter(include);
    const table: RateTable = { effects: {}, examiners: [], meanLogCases: 0, recent: [], lastYear: 0 };
    for (const { names, levels, variances } of this.#hierarchies) {
      const { effects, fitted } = fitRandomEffects(levels, this.#examples.labels, rows, variances);
      names.forEach((name, level) => {
        if (name === "year") return;
        const pairs = levels[level]!.names.map((key, group): [string, number] => [key, effects[level]![group]!]);
        table.effects[name] = pairs.filter(([, effect]) => effect !== 0);
        if (name !== "examiner") return;
        Object.assign(table, this.#caseloads(rows), this.#recentEffects(rows, fitted, variances[level]!));
      });
    }
    return table;
  }

  #caseloads(rows: Int32Array): Pick<RateTable, "examiners" | "meanLogCases"> {
    const loads = new Map<string, { cases: number; artUnit: string | null; year: number }>();
    for (const row of rows) {
      const { examiner, artUnit, year } = this.#examples.filings[row]!;
      if (examiner === null) continue;
      const load = loads.get(examiner) ?? { cases: 0, artUnit: null, year: 0 };
      load.cases++;
      if (artUnit !== null && (year ?? 0) >= load.year) Object.assign(load, { artUnit, year: year ?? 0 });
      loads.set(examiner, load);
    }
    const examiners: RateTable["examiners"] = [...loads].map(([name, { cases, artUnit }]) => [name, cases, artUnit]);
    const total = examiners.reduce((sum, [, cases]) => sum + cases, 0);
    return {
      examiners,
      meanLogCases: examiners.reduce((sum, [, cases]) => sum + (cases * Math.log1p(cases)) / total, 0),
    };
  }

  #recentEffects(rows: Int32Array, fitted: Float64Array, variance: number): Pick<RateTable, "recent" | "lastYear"> {
    const sums = new Map<string, { residual: number; information: number }>();
    let lastYear = 0;
    rows.forEach((row, i) => {
      const { examiner, year } = this.#examples.filings[row]!;
      if (examiner === null || year === null) return;
      lastYear = Math.max(lastYear, year);
      const p = sigmoid(fitted[i]!);
      for (let later = year + 1; later <= year + RECENT_YEARS; later++) {
        const key = `${later} ${examiner}`;
        const sum = sums.get(key) ?? { residual: 0, information: 1 / variance };
        sum.residual += this.#examples.labels[row]! - p;
        sum.information += p * (1 - p);
        sums.set(key, sum);
      }
    });
    return { recent: [...sums].map(([key, sum]) => [key, sum.residual / sum.information]), lastYear };
  }
}

export class RateLookup {
  readonly #table: RateTable;
  readonly #effects: Map<string, Map<string | null, number>>;
  readonly #examiners: Map<string | null, RateTable["examiners"][number]>;
  readonly #recent: Map<string, number>;

  constructor(table: RateTable) {
    this.#table = table;
    this.#effects = new Map(Object.entries(table.effects).map(([level, pairs]) => [level, new Map(pairs)]));
    this.#examiners = new Map(table.examiners.map((entry) => [entry[0], entry]));
    this.#recent = new Map(table.recent);
  }

  /** NaN where the filing does not say which group it is in. A group without cases has its parent's rate. */
  value(feature: RateFeature, filing: Filing): number {
    if (feature === "class") return filing.classCode === null ? Number.NaN : this.#sum("class", filing);
    const [, cases = 0, usualArtUnit = null] = this.#examiners.get(filing.examiner) ?? [];
    if (feature === "art-unit") {
      const artUnit = filing.artUnit ?? usualArtUnit;
      return artUnit === null ? Number.NaN : this.#sum("art-unit", { ...filing, artUnit });
    }
    if (filing.examiner === null) return Number.NaN;
    if (feature === "examiner") return this.#sum("examiner", filing);
    if (feature === "examiner-cases") return Math.log1p(cases) - this.#table.meanLogCases;
    const year = Math.min(filing.year ?? Number.POSITIVE_INFINITY, this.#table.lastYear + 1);
    return this.#recent.get(`${year} ${filing.examiner}`) ?? 0;
  }

  #sum(field: RateField, filing: Filing): number {
    let sum = 0;
    for (const [level, keyOf] of Object.entries(LEVELS[field]))
      sum += this.#effects.get(level)?.get(keyOf(filing)) ?? 0;
    return sum;
  }
}
