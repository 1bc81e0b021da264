import { EXAMINER_NAME, LATEST_ART_UNIT } from "../corpus/columns.js";
import { Snapshot } from "../corpus/snapshot.js";
import { sqlString } from "../duckdb.js";
import { type Estimate, proportion } from "../metrics/intervals.js";
import type { Monitor } from "../progress.js";
import type { WorkspaceOptions } from "../workspace/paths.js";
import { MIN_ROWS } from "./study.js";

export interface ExaminerSearch extends WorkspaceOptions, Monitor {
  of: "examiner" | "art-unit";
  /** Words that must each stand in the name or the id. */
  query?: string;
  offset: number;
  limit: number;
}

export interface ListedExaminer {
  /** What `examinerProfile` takes. */
  id: string;
  name: string | null;
  /** That of an examiner's latest application. */
  artUnit: string | null;
  applications: number;
  /** Continuations are left out of this and of the rate. */
  decided: number;
  grantRate: Estimate | null;
}

/** A page of the corpus's examiners or art units, the busiest first. */
export async function findExaminers(
  options: ExaminerSearch,
): Promise<{ items: ListedExaminer[]; total: number; offset: number; limit: number; generated: boolean }> {
  const { of, query = "", offset, limit } = options;
  const snapshot = await Snapshot.of(options.workspace);
  using session = await snapshot.connect(options);
  const [key, name] = of === "examiner" ? ["examiner", EXAMINER_NAME] : ["examiner_art_unit", "NULL::VARCHAR"];
  const matches = query
    .toUpperCase()
    .split(/[\s,]+/)
    .map((word) => `contains(upper(concat_ws(' ', key, name)), ${sqlString(word)})`);
  await session.run(`CREATE TABLE found AS FROM (
    SELECT ${key} AS key, ${name} AS name, ${LATEST_ART_UNIT} AS "artUnit", count(*) AS applications,
      count(*) FILTER (decision IN ('ACCEPTED', 'REJECTED')) AS decided, count(*) FILTER (decision = 'ACCEPTED') AS granted
    FROM ${snapshot.applications()} WHERE ${key} IS NOT NULL GROUP BY 1) WHERE ${matches.join(" AND ")}`);
  const rows = await session.rows<Omit<ListedExaminer, "id" | "grantRate"> & { key: string; granted: number }>(
    `FROM found ORDER BY applications DESC, key LIMIT ${limit} OFFSET ${offset}`,
  );
  const items = rows.map(({ key, granted, ...row }) => ({
    id: key,
    ...row,
    grantRate: row.decided < MIN_ROWS ? null : proportion(granted, row.decided),
  }));
  return { items, total: await session.count("found"), offset, limit, generated: snapshot.generated > 0 };
}
