// The length of the first claim against others in its field. Kuhn and Thompson found that this, and not the raw word
// count, tracks the scope of a claim: what is long for a chemical compound is short for a program.
import * as z from "zod";
import { mean } from "../metrics/intervals.js";
import { groupRows } from "./group-rows.js";
import type { Filing } from "./inputs.js";

const normSchema = z.object({ mean: z.number(), spread: z.number().positive() });

/** The mean and standard deviation of log claim length, overall and by subclass. */
export const claimNormsSchema = z.object({ overall: normSchema, subclasses: z.record(z.string(), normSchema) });

export type ClaimNorms = z.infer<typeof claimNormsSchema>;

/** A subclass's norm is shrunk to the overall one as if by this many cases. */
const PRIOR_CASES = 20;

function subclassOf({ classCode }: Filing): string | null {
  return classCode?.slice(0, 4) ?? null;
}

/** `words` is each first claim's length, NaN where there is none. */
export function fitClaimNorms(filings: readonly Filing[], words: Float64Array): ClaimNorms {
  const logs = words.map(Math.log1p);
  const known = logs.filter((value) => !Number.isNaN(value));
  const centre = mean(known) || 0;
  const overall = { mean: centre, spread: Math.sqrt(mean(known.map((value) => (value - centre) ** 2))) || 1 };
  const subclasses = [...groupRows(filings, subclassOf)].map(([subclass, rows]) => {
    const values = rows.map((row) => logs[row]!).filter((value) => !Number.isNaN(value));
    const cases = values.length + PRIOR_CASES;
    const own = values.reduce((sum, value) => sum + value, PRIOR_CASES * centre) / cases;
    const squares = values.reduce((sum, value) => sum + (value - own) ** 2, PRIOR_CASES * overall.spread ** 2);
    return [subclass, { mean: own, spread: Math.sqrt(squares / cases) }];
  });
  return { overall, subclasses: Object.fromEntries(subclasses) };
}

/** How many standard deviations longer than its field's usual one a first claim of `words` words is. */
export function claimStanding(norms: ClaimNorms, filing: Filing, words: number): number {
  const norm = norms.subclasses[subclassOf(filing) ?? ""] ?? norms.overall;
  return (Math.log1p(words) - norm.mean) / norm.spread;
}
