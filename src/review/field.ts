// What the corpus knows of the subclass that a draft belongs to.
import { mainClass } from "../corpus/cohort-conditions.js";
import { Snapshot } from "../corpus/snapshot.js";
import { textsOfIds } from "../corpus/text-versions.js";
import { sqlString } from "../duckdb.js";
import { measureClaims } from "../features/claim-measures.js";
import { type Estimate, proportion } from "../metrics/intervals.js";
import type { Monitor } from "../progress.js";
import type { WorkspaceOptions } from "../workspace/paths.js";

const CLAIM_SAMPLE = 200;

export interface Field {
  /** Null where the draft's is unknown. The figures are then those of all the corpus's applications with text. */
  subclass: string | null;
  /** The counts are of new filings with text, in the years that the acceptance model learned from. */
  decided: number;
  pending: number;
  grantRate: Estimate | null;
}

/** With the lengths, in words, of the first claims of the field's latest imports. */
export async function readField(
  subclass: string | null,
  years: readonly number[],
  options: WorkspaceOptions & Monitor,
): Promise<Field & { firstClaims: number[]; generated: boolean }> {
  const snapshot = await Snapshot.of(options.workspace);
  using session = await snapshot.connect(options);
  const rows = `${snapshot.scan("metadata")} WHERE text_id IS NOT NULL AND ${subclass ? `starts_with(${mainClass(undefined)}, ${sqlString(subclass)})` : "true"}`;
  const { accepted, decided, pending, generated } = await session.row<{
    accepted: number;
    decided: number;
    pending: number;
    generated: number;
  }>(`
    SELECT count(*) FILTER (decision = 'ACCEPTED') AS accepted, count(*) FILTER (decision IN ('ACCEPTED', 'REJECTED')) AS decided,
      count(*) FILTER (decision = 'PENDING') AS pending, count(*) FILTER ("generated") AS "generated"
    FROM ${rows} ${years.length > 0 ? `AND filing_year IN (${years.join(", ")})` : ""}`);
  const sample = await session.rows<{ id: string }>(
    `SELECT id FROM ${rows} AND claims_words > 0 ORDER BY text_id DESC LIMIT ${CLAIM_SAMPLE}`,
  );
  const firstClaims: number[] = [];
  for await (const chunk of sample.length > 0
    ? textsOfIds(
        snapshot,
        sample.map(({ id }) => id),
        ["claims"],
        options,
      )
    : [])
    firstClaims.push(...chunk.flatMap(([, , claims]) => measureClaims(claims!)?.firstClaimWords ?? []));
  return {
    subclass,
    decided,
    pending,
    grantRate: proportion(accepted, decided),
    firstClaims,
    generated: generated > 0,
  };
}
