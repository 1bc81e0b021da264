// From records to applications. The metadata is kept in shards by ranges of ids. A shard is merged again only when its
// records or their history changed, and one at a time, which is what bounds memory.
import { availableParallelism } from "node:os";
import { join } from "node:path";
import { sqlString } from "../duckdb.js";
import { type Monitor, startStep } from "../progress.js";
import { CONTENT_COLUMNS, FOLDER_COLUMNS, nameList, rowDigest } from "./columns.js";
import { combineText } from "./combine-text.js";
import { linkRecords } from "./identity.js";
import type { Manifest, Shard } from "./manifest.js";
import { mergedRows, SHORT_NAME } from "./precedence.js";
import { type Session, sqlPath } from "./session.js";
import { filesHolding, Snapshot } from "./snapshot.js";
import type { Store } from "./store.js";

/** A shard that grows past twice this many records is cut into shards of this many. */
const SHARD_RECORDS = 60_000;

interface Range {
  shard: number;
  from: string;
  records: number;
  evidence: string;
}

/** Returns `manifest` with metadata that reflects all of its batches. */
export async function mergeRecords(
  session: Session,
  store: Store,
  manifest: Manifest,
  monitor: Monitor,
  shardRecords: number = SHARD_RECORDS,
): Promise<Manifest> {
  const report = startStep(monitor, "Merging", "records");
  report(0);
  // Each thread needs buffers of its own, so their number is part of the bound on memory.
  await session.run(`SET threads = ${Math.min(4, availableParallelism())}`);
  const snapshot = new Snapshot(store.root, manifest);
  await linkRecords(session, snapshot.scan("records"));
  const ranges = await assignShards(session, snapshot, shardRecords);
  const held = new Map(manifest.metadata.map((shard) => [shard.from, shard]));
  const changed = ranges.filter(({ from, evidence }) => held.get(from)?.evidence !== evidence);
  if (changed.length === 0 && ranges.length === held.size) return manifest;

  const recordsOf = await gatherRecords(session, store, snapshot, changed);
  const combinedText = [...manifest.combinedText];
  let done = 0;
  for (const range of changed) {
    const records = recordsOf(range);
    await session.run(`CREATE OR REPLACE TABLE merged AS ${mergedRows(records)}`);
    const known = [`(SELECT * REPLACE (application AS id) FROM ${records})`];
    if (manifest.combinedText.length > 0) known.push(snapshot.scan("metadata"));
    combinedText.push(...(await combineText(session, store, known)));
    held.set(range.from, await writeShard(session, store, range));
    done += range.records;
    report(done);
  }
  const metadata = ranges.map(({ from }) => held.get(from)!);
  const applications = snapshot.scan(
    "metadata",
    metadata.map(({ file }) => file),
  );
  const examiners = [await store.write(session, "examiners", examinerDirectory(applications))];
  return { ...manifest, metadata, examiners, combinedText };
}

/** Makes the table `placed` from `links`, with each record's shard and history, and returns the shards that have any. */
async function assignShards(session: Session, snapshot: Snapshot, shardRecords: number): Promise<Range[]> {
  const starts = ["", ...snapshot.manifest.metadata.map(({ from }) => from)].map(sqlString);
  const placed = "links ASOF JOIN starts ON links.id >= starts.start";
  await session.run(`
    CREATE OR REPLACE TABLE starts AS SELECT DISTINCT unnest([${starts}]) AS start;
    CREATE OR REPLACE TABLE starts AS FROM starts UNION
      SELECT id FROM ${placed}
      WHERE start IN (SELECT start FROM ${placed} GROUP BY start HAVING count(*) > ${2 * shardRecords})
      QUALIFY row_number() OVER (PARTITION BY start ORDER BY id) % ${shardRecords} = 0;
    CREATE OR REPLACE TABLE starts AS SELECT start, row_number() OVER (ORDER BY start)::INTEGER AS shard FROM starts;
    CREATE OR REPLACE TABLE placed AS
      SELECT record_id, id AS application, shard, has_parent, had_rejection FROM ${placed} LEFT JOIN (
        SELECT application_number, bool_or(continuation) AS has_parent, bool_or(had_rejection) AS had_rejection
        FROM ${snapshot.scan("history")} GROUP BY application_number
      ) ON application_number = id;
    DROP TABLE links`);
  return session.rows<Range>(`
    SELECT shard, start AS "from", records, evidence FROM starts JOIN (
      SELECT shard, count(*) AS records,
        sum(hash(concat_ws(' ', record_id, application, has_parent::VARCHAR || 'p', had_rejection::VARCHAR || 'r')))::VARCHAR AS evidence
      FROM placed GROUP BY shard
    ) USING (shard) ORDER BY shard`);
}

/** Sorts the records of these shards into scratch files, in one pass, and returns SQL for each shard's. */
async function gatherRecords(
  session: Session,
  store: Store,
  snapshot: Snapshot,
  ranges: readonly Range[],
): Promise<(range: Range) => string> {
  const folder = join(store.scratch, "shards");
  const wanted = `(FROM placed WHERE shard IN (${[0, ...ranges.map(({ shard }) => shard)]}))`;
  const records = snapshot.scan("records", await filesHolding(session, "record_id", wanted));
  await session.run(`
    SET partitioned_write_flush_threshold = 50000;
    COPY (SELECT *, ${rowDigest(CONTENT_COLUMNS)} AS tiebreak FROM ${records} JOIN ${wanted} USING (record_id))
    TO ${sqlString(folder)} (FORMAT parquet, PARTITION_BY shard, ROW_GROUP_SIZE 2048, WRITE_BLOOM_FILTER false);
    DROP TABLE placed`);
  return ({ shard }) =>
    `read_parquet(${sqlPath(join(folder, `shard=${shard}`))} || '/*.parquet', hive_partitioning = false)`;
}

async function writeShard(session: Session, store: Store, { from, evidence }: Range): Promise<Shard> {
  const columns = nameList(Object.keys(FOLDER_COLUMNS.metadata));
  const file = await store.write(
    session,
    "metadata",
    `SELECT ${columns} FROM merged LEFT JOIN text_ids USING (id) ORDER BY id`,
  );
  const totals = await session.row<Pick<Shard, "rows" | "generated" | "digest">>(`
    SELECT count(*) AS rows, count(*) FILTER ("generated") AS "generated",
      sum(${rowDigest(CONTENT_COLUMNS)})::VARCHAR AS digest
    FROM merged`);
  return { from, file, evidence, ...totals };
}

/**
 * SQL for the id behind each name that has only one. A name never seen with an id takes that of the same first and last
 * name, unless several ids or several middle initials share those.
 */
function examinerDirectory(applications: string): string {
  return `
    WITH pairs AS (
      SELECT *, ${SHORT_NAME} AS short_name
      FROM (SELECT DISTINCT examiner_name_key, examiner_id FROM ${applications} WHERE examiner_name_key IS NOT NULL)
    ), namesakes AS (
      SELECT short_name, min(examiner_id) AS only_id FROM pairs GROUP BY short_name
      HAVING count(DISTINCT examiner_id) = 1 AND count(DISTINCT nullif(examiner_name_key, short_name)) <= 1
    )
    SELECT examiner_name_key, coalesce(min(examiner_id), min(only_id)) AS examiner_id
    FROM pairs LEFT JOIN namesakes USING (short_name) GROUP BY examiner_name_key
    HAVING count(examiner_id) = 1 OR count(only_id) > 0 ORDER BY examiner_name_key`;
}
