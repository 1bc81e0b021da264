// Counts what an import read, and sets aside what it cannot store.
import { PatentlabError } from "../errors.js";
import { recordId } from "../patent/numbers.js";
import type { SourceItem } from "../sources/source.js";
import type { Storable } from "./batch-writer.js";
import type { Tally } from "./manifest.js";

/** Bad records past this many are counted, and not listed. */
const MAX_PROBLEMS = 100;

export type Problem = Tally["problems"][number];

export function emptyTally(): Tally {
  return { records: 0, historyRows: 0, classTitles: 0, outsideCohort: 0, skipped: {}, bad: 0, problems: [] };
}

export function describeProblem({ file, position, reason, id }: Problem): string {
  const place = [file, position].filter(Boolean).join(", ");
  return `${place}${id && !place.includes(id) ? ` (${id})` : ""}: ${reason.replace(/\.?$/, ".")}`;
}

/** Counts `items` in `tally`, and returns those to store. With `strict`, a bad one is thrown. */
export function sift(items: readonly SourceItem[], file: string, tally: Tally, strict: boolean): Storable[] {
  const storable: Storable[] = [];
  const reject = (problem: Problem): void => {
    if (strict)
      throw new PatentlabError(
        "input",
        `${describeProblem(problem)} Nothing was imported; without --strict it is skipped.`,
      );
    if (tally.bad++ < MAX_PROBLEMS) tally.problems.push(problem);
  };
  for (const item of items) {
    if (item.type === "skipped") tally.skipped[item.reason] = (tally.skipped[item.reason] ?? 0) + 1;
    else if (item.type === "bad") reject({ file, position: item.position, reason: item.reason, id: item.id });
    else if (item.type === "record" && recordId(item.record) === undefined) {
      const reason =
        "it has no application, publication or patent number and no id. Add one, or name its column with --map COLUMN=id";
      reject({ file, position: item.position, reason });
    } else {
      tally[item.type === "record" ? "records" : item.type === "history" ? "historyRows" : "classTitles"]++;
      storable.push(item);
    }
  }
  return storable;
}

export function addTally(total: Tally, part: Tally): void {
  for (const key of ["records", "historyRows", "classTitles", "outsideCohort", "bad"] as const) total[key] += part[key];
  for (const [reason, count] of Object.entries(part.skipped))
    total.skipped[reason] = (total.skipped[reason] ?? 0) + count;
  total.problems.push(...part.problems.slice(0, MAX_PROBLEMS - total.problems.length));
}
