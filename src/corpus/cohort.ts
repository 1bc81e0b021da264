import * as z from "zod";
import { PatentlabError } from "../errors.js";
import { plural } from "../format.js";
import { parseDate } from "../patent/dates.js";
import type { Monitor } from "../progress.js";
import type { WorkspaceOptions } from "../workspace/paths.js";

/** A selection of applications. Every given condition must hold; within a list, any value may match. */
export interface Cohort {
  /** Prefixes of the main class code (IPC, or CPC where there is none), such as `G06F` or `G06F17/30`. */
  classes?: string[];
  /** Match `classes` against all of an application's codes, not the main one alone. */
  anyClass?: boolean;
  /** Match `classes` in this scheme only. */
  scheme?: "ipc" | "cpc";
  /** A year or date, or a range of them with either end open: `2014`, `2011..2016`, `2014-06-19..`. */
  filed?: string;
  decisions?: string[];
  /** Examiners' ids or names (`LAST, FIRST`). */
  examiners?: string[];
  artUnits?: string[];
  /** Application, publication or patent numbers, in any usual spelling, or tables' own ids. */
  ids?: string[];
  /** An SQL condition on the corpus's columns. */
  where?: string;
  /** Which label `decision` holds: the one the status implies where known (the default), or the published one. */
  labels?: "status" | "published";
}

/** What every operation on a selection of a workspace's corpus takes. */
export interface CohortOptions extends WorkspaceOptions, Monitor {
  /** Default: all applications. */
  cohort?: Cohort;
}

// An empty list could mean no application or all of them.
const strings = z.array(z.string()).min(1, "Give at least one value, or leave it out").optional();

export const cohortSchema: z.ZodType<Cohort> = z.strictObject({
  classes: strings,
  anyClass: z.boolean().optional(),
  scheme: z.enum(["ipc", "cpc"]).optional(),
  filed: z.string().optional(),
  decisions: strings,
  examiners: strings,
  artUnits: strings,
  ids: z.array(z.string()).optional(),
  where: z.string().optional(),
  labels: z.enum(["status", "published"]).optional(),
});

/** The cohort in words: `class G06F17/30, filed 2011..2016`, or `all applications`. */
export function describeCohort(cohort: Cohort): string {
  const any = (values: string[] | undefined, name: string): string | undefined =>
    values?.length ? `${name} ${values.join(" or ")}` : undefined;
  const scheme = cohort.scheme ? `${cohort.scheme.toUpperCase()} ` : "";
  const conditions = [
    any(cohort.classes, `${cohort.anyClass ? "any " : ""}${scheme}class`),
    cohort.filed && `filed ${cohort.filed}`,
    any(cohort.decisions, "decision"),
    any(cohort.examiners, "examiner"),
    any(cohort.artUnits, "art unit"),
    cohort.ids && `${plural(cohort.ids.length, "listed number")}`,
    cohort.where && `where ${cohort.where}`,
  ].filter(Boolean);
  const labels = cohort.labels === "published" ? ", with the published labels" : "";
  return `${conditions.join(", ") || "all applications"}${labels}`;
}

/** The first and last day of a `filed` range, as `YYYY-MM-DD`. An open end is the first or last day there is. */
export function filingRange(filed: string): { from: string; to: string } {
  const ends = filed.split(/\.\.|^(?=$)|(?<=^\d{4})[-–](?=\d{4}$)/).map((end) => end.trim());
  const day = (end: string, open: string, inYear: string): string | undefined =>
    end === ""
      ? `${open}-${inYear}`
      : /^\d{4}$/.test(end)
        ? `${end}-${inYear}`
        : /^\d{5}$/.test(end)
          ? undefined
          : parseDate(end);
  const from = day(ends[0] ?? "", "0001", "01-01");
  const to = day(ends.at(-1) ?? "", "9999", "12-31");
  if (from && to && from <= to && ends.length <= 2 && ends.some(Boolean)) return { from, to };
  throw new PatentlabError(
    "usage",
    `--filed "${filed}" is not a year, a date or a rising range. Write it like 2014, 2011..2016 or 2014-06-19..`,
  );
}
