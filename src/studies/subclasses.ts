// The subclasses that a study sets side by side.
import type { Cohort, CohortOptions } from "../corpus/cohort.js";
import { mainClass } from "../corpus/cohort-conditions.js";
import { selectCohort } from "../corpus/select-cohort.js";
import { Snapshot } from "../corpus/snapshot.js";
import { sqlString } from "../duckdb.js";
import { PatentlabError } from "../errors.js";
import { parseClassCode } from "../patent/classes.js";
import { narrowed } from "./experiments.js";

/** As in the HUPD paper. It is also as many as a chart can tell apart. */
const USUAL_COUNT = 9;

export const subclassSql = ({ scheme }: Cohort): string => `${mainClass(scheme)}[:4]`;

export function inSubclasses(cohort: Cohort, subclasses: readonly string[]): Cohort {
  return narrowed(cohort, `${subclassSql(cohort)} IN (${subclasses.map(sqlString).join(", ")})`);
}

/** Those that were `asked` for, or else the cohort's largest among the rows that meet `condition`. */
export async function chooseSubclasses(
  options: CohortOptions,
  asked: readonly string[] | undefined,
  condition: string,
): Promise<string[]> {
  if (asked) {
    const wrong = asked.find((code) => parseClassCode(code)?.length !== 4);
    if (wrong === undefined && asked.length > 0) return [...new Set(asked.map((code) => parseClassCode(code)!))];
    throw new PatentlabError("usage", `--subclasses "${wrong ?? ""}" is not a subclass. Write it like G06F.`);
  }
  const { cohort = {} } = options;
  const snapshot = await Snapshot.of(options.workspace);
  using session = await snapshot.connect(options);
  const rows = await session.rows<{ subclass: string }>(`
    SELECT ${subclassSql(cohort)} AS subclass FROM ${await selectCohort(session, snapshot, cohort)}
    WHERE length(subclass) = 4 AND ${condition} GROUP BY ALL ORDER BY count(*) DESC, subclass LIMIT ${USUAL_COUNT}`);
  if (rows.length > 0) return rows.map(({ subclass }) => subclass);
  throw new PatentlabError(
    "input",
    "No application that this study can use has a class code. `patentlab audit` shows how full each field is.",
  );
}
