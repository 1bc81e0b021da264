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

// Bits of a row's kind, above the three of its label.
const CHOSEN = 8;
const GENERATED = 16;

/** `groupings` are SQL expressions by name. The groups of each come in the order of their keys. */
export async function countOutcomes<Name extends string>(
  session: Session,
  rows: string,
  condition: string,
  groupings: Record<Name, string>,
): Promise<Record<Name, GroupCounts[]>> {
  const names = Object.keys(groupings) as Name[];
  const keys = names.map((_, index) => `key${index}`);
  // Grouping by one small number takes half the time of grouping by the label, the condition and the mark.
  const label = `CASE decision ${DECISIONS.map((name, index) => `WHEN '${name}' THEN ${index}`).join(" ")} ELSE 7 END`;
  const kind = `(${label} + if(${condition}, ${CHOSEN}, 0) + if("generated", ${GENERATED}, 0))::UTINYINT`;
  const total = (filter: string, name: string): string =>
    `coalesce(sum(count) FILTER (${filter}), 0)::INTEGER AS "${name}"`;
  const totals = [
    ...DECISIONS.map((name, index) => total(`kind & 7 = ${index}`, name)),
    total(`kind >= ${GENERATED}`, "generated"),
  ];
  const found = await session.rows<GroupCounts & { grouping: number }>(`
    SELECT grouping, key, kind & ${CHOSEN} > 0 AS chosen, ${totals.join(", ")} FROM (
      SELECT CASE ${keys.map((key, index) => `WHEN grouping(${key}) = 0 THEN ${index}`).join(" ")} END AS grouping,
        coalesce(${keys.map((key) => `${key}::VARCHAR`).join(", ")}) AS key, kind, count(*) AS count
      FROM (SELECT ${names.map((name, index) => `${groupings[name]} AS ${keys[index]}`).join(", ")}, ${kind} AS kind FROM ${rows})
      GROUP BY GROUPING SETS (${keys.map((key) => `(${key}, kind)`).join(", ")})
    ) GROUP BY 1, 2, 3 ORDER BY 1, 2, 3`);
  const result = Object.fromEntries(names.map((name) => [name, [] as GroupCounts[]])) as Record<Name, GroupCounts[]>;
  for (const { grouping, ...counts } of found) result[names[grouping]!].push(counts);
  return result;
}

export function sumCounts(groups: readonly LabelCounts[]): LabelCounts {
  return Object.fromEntries(
    DECISIONS.map((label) => [label, groups.reduce((sum, group) => sum + group[label], 0)]),
  ) as LabelCounts;
}
