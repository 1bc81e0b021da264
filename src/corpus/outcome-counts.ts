// Outcomes counted by several groupings in one pass over the metadata.
import type { Decision } from "../patent/application.js";
import { DECISIONS } from "../patent/application.js";
import type { Session } from "./session.js";

export type LabelCounts = Record<Decision, number>;

export interface GroupCounts extends LabelCounts {
  /** Null for the applications that lack the value. */
  key: string | null;
  /** Whether these are the applications that meet the condition. */
  chosen: boolean;
  generated: number;
}

/** SQL for the day on which an application was granted or abandoned. */
export const CLOSED_ON = `CASE WHEN ends_with(decision, 'ACCEPTED') THEN coalesce(patent_issue_date, appl_status_date)
  WHEN ends_with(decision, 'REJECTED') THEN coalesce(abandon_date, appl_status_date) END`;

/** `groupings` are SQL expressions by name. The groups of each come in the order of their keys. */
export async function countOutcomes<Name extends string>(
  session: Session,
  rows: string,
  condition: string,
  groupings: Record<Name, string>,
): Promise<Record<Name, GroupCounts[]>> {
  const names = Object.keys(groupings) as Name[];
  const keys = names.map((_, index) => `key${index}`);
  const found = await session.rows<{
    grouping: number;
    key: string | null;
    chosen: boolean;
    decision: Decision | null;
    count: number;
    generated: number;
  }>(`
    SELECT CASE ${keys.map((key, index) => `WHEN grouping(${key}) = 0 THEN ${index}`).join(" ")} END AS grouping,
      coalesce(${keys.map((key) => `${key}::VARCHAR`).join(", ")}) AS key, chosen, decision, count(*) AS count, count("generated") AS "generated"
    FROM (SELECT ${names.map((name, index) => `${groupings[name]} AS ${keys[index]}`).join(", ")},
      coalesce(${condition}, false) AS chosen, decision, nullif("generated", false) AS "generated" FROM ${rows})
    GROUP BY GROUPING SETS (${keys.map((key) => `(${key}, chosen, decision)`).join(", ")}) ORDER BY 1, 2, 3`);
  const result = Object.fromEntries(names.map((name) => [name, [] as GroupCounts[]])) as Record<Name, GroupCounts[]>;
  for (const { grouping, key, chosen, decision, count, generated } of found) {
    const groups = result[names[grouping]!];
    if (groups.at(-1)?.key !== key || groups.at(-1)?.chosen !== chosen)
      groups.push({ key, chosen, generated: 0, ...sumCounts([]) });
    groups.at(-1)!.generated += generated;
    if (decision) groups.at(-1)![decision] += count;
  }
  return result;
}

export function sumCounts(groups: readonly LabelCounts[]): LabelCounts {
  return Object.fromEntries(
    DECISIONS.map((label) => [label, groups.reduce((sum, group) => sum + group[label], 0)]),
  ) as LabelCounts;
}
