// What the corpus knows of a class code, an art unit or an examiner, to be shown beside a predicted label.

import { type Estimate, proportion } from "../metrics/intervals.js";
import type { Monitor } from "../progress.js";
import { EXAMINER_NAME } from "./columns.js";
import { Snapshot } from "./snapshot.js";

export interface LabelFacts {
  /** A class's official title, or an examiner's name. */
  name?: string;
  /** The accepted share of all its decided applications in the corpus, continuations apart. */
  grantRate?: Estimate | null;
  decided?: number;
}

/** Down to subclasses. It is empty until a CPC title list is imported. */
export async function classTitles(workspace: string | undefined, monitor: Monitor): Promise<Map<string, LabelFacts>> {
  using session = await (await Snapshot.of(workspace)).connect(monitor);
  const rows = await session.rows<{ symbol: string; title: string }>("FROM class_titles WHERE length(symbol) <= 4");
  return new Map(rows.map(({ symbol, title }) => [symbol, { name: title }]));
}

export async function unitFacts(
  workspace: string | undefined,
  unit: "examiner" | "examiner_art_unit",
  monitor: Monitor,
): Promise<Map<string, LabelFacts>> {
  const snapshot = await Snapshot.of(workspace);
  using session = await snapshot.connect(monitor);
  const name = unit === "examiner" ? EXAMINER_NAME : "NULL";
  const rows = await session.rows<{ label: string; name: string | null; accepted: number; decided: number }>(`
    SELECT ${unit} AS label, ${name} AS name, count(*) FILTER (decision = 'ACCEPTED') AS accepted,
      count(*) FILTER (decision IN ('ACCEPTED', 'REJECTED')) AS decided
    FROM ${snapshot.applications()} WHERE ${unit} IS NOT NULL GROUP BY ALL`);
  return new Map(
    rows.map(({ label, name, accepted, decided }) => [
      label,
      { ...(name && { name }), grantRate: proportion(accepted, decided), decided },
    ]),
  );
}
