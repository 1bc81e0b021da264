// What tasks read: a cohort's metadata, its text, and one application by any of its numbers.
import { sqlName, sqlString } from "../duckdb.js";
import { type Application, type ApplicationMetadata, SECTION_FIELDS, type Section } from "../patent/application.js";
import { idCandidates } from "../patent/numbers.js";
import type { Monitor } from "../progress.js";
import type { Cohort } from "./cohort.js";
import { IDS_PER_FILE, METADATA_FIELDS, nameList, TEXT_FIELDS } from "./columns.js";
import { cohortCondition, listedIds, loadNumbers, selectCohort } from "./select-cohort.js";
import type { Session } from "./session.js";
import { filesHolding, Snapshot } from "./snapshot.js";

interface Examined {
  /** One key for each examiner: the id, where a source gives it or the name belongs to only one, else the name. */
  examiner: string | null;
}

export type CohortRow = Omit<ApplicationMetadata, "inventor_list"> & Examined;
export type FoundApplication = Application & Examined;

/** The corpus as it was when it was opened. Imports may run meanwhile, and its methods may be called at once. */
export interface Corpus {
  /** The same for the same applications, however and in whatever order they were imported. */
  readonly fingerprint: string;
  /** The number of applications. */
  readonly size: number;
  /** In id order. */
  metadata(cohort: Cohort): AsyncIterable<CohortRow[]>;
  /** In any order, with `""` for a missing section. A row with none of the sections is left out. */
  texts(cohort: Cohort, sections: readonly Section[]): AsyncIterable<{ id: string; texts: string[] }[]>;
  /** By any of its numbers, in any usual spelling. */
  find(id: string): Promise<FoundApplication | undefined>;
}

const COHORT_ROW_FIELDS = [...METADATA_FIELDS.filter((field) => field !== "inventor_list"), "examiner"];

/** Nothing is locked. Each call has a session of its own, which ends with it, so there is nothing to release. */
export async function openCorpus(workspace: string | undefined): Promise<Corpus> {
  const snapshot = await Snapshot.of(workspace);
  return {
    fingerprint: snapshot.fingerprint,
    size: snapshot.size,
    metadata: (cohort) => readMetadata(snapshot, cohort),
    texts: (cohort, sections) => readTexts(snapshot, cohort, sections),
    find: (id) => findApplication(snapshot, id),
  };
}

/** SQL for these columns as one JSON object, which is the quickest way to bring wide rows into JavaScript. */
export function jsonObject(columns: readonly string[]): string {
  return `to_json(struct_pack(${nameList(columns)}))::VARCHAR`;
}

export async function* readMetadata(
  snapshot: Snapshot,
  cohort: Cohort,
  monitor: Monitor = {},
  limit: number = snapshot.size,
): AsyncGenerator<CohortRow[]> {
  using session = await snapshot.connect(monitor);
  const condition = await cohortCondition(session, snapshot, cohort);
  let left = limit;
  for (const { file } of snapshot.manifest.metadata) {
    if (left === 0) return;
    const rows = snapshot.applications(cohort.labels, snapshot.scan("metadata", [file]));
    const sql = `SELECT ${jsonObject(COHORT_ROW_FIELDS)} FROM (FROM ${rows} WHERE ${condition} ORDER BY id LIMIT ${left})`;
    for await (const lines of session.strings(sql)) {
      left -= lines.length;
      yield lines.map((line) => JSON.parse(line));
    }
  }
}

async function* readTexts(
  snapshot: Snapshot,
  cohort: Cohort,
  sections: readonly Section[],
): AsyncGenerator<{ id: string; texts: string[] }[]> {
  using session = await snapshot.connect();
  const fields = sections.map((section) => SECTION_FIELDS[section]);
  const long = fields.filter((field) => field !== "title");
  const title = fields.includes("title") ? "title" : "NULL::VARCHAR";
  const hasLong = ["false", ...long.map((field) => `${field}_words IS NOT NULL`)].join(" OR ");
  await session.run(`CREATE TABLE selection AS
    SELECT id, ${title} AS title, if(${hasLong}, text_id, NULL) AS text_id FROM ${await selectCohort(session, snapshot, cohort)}
    WHERE ${hasLong} OR ${title} IS NOT NULL`);
  const rows = await snapshot.withText(session, "selection", await filesHolding(session, "text_id", "selection"));
  const columns = ["id", ...fields.map((field) => `coalesce(${sqlName(field)}, '')`)];
  for await (const chunk of session.chunks(`SELECT ${columns.join(", ")} FROM ${rows}`)) {
    yield (chunk.getRows() as string[][]).map(([id, ...texts]) => ({ id: id!, texts }));
  }
}

async function findApplication(snapshot: Snapshot, typed: string): Promise<FoundApplication | undefined> {
  using session = await snapshot.connect();
  // Most lookups are by application number, which needs one shard and no search of the other numbers.
  let row: StoredRow | undefined;
  for (const id of idCandidates(typed).filter((id, rank) => rank === 0 || !id.startsWith("US"))) {
    row ??= await readRow(session, snapshot, id);
  }
  if (!row) {
    await loadNumbers(session, [typed]);
    const [found] = await session.rows<{ id: string }>(`${listedIds(snapshot.scan("metadata"))} ORDER BY id LIMIT 1`);
    row = found && (await readRow(session, snapshot, found.id));
  }
  if (!row) return undefined;
  const { text_id, ...metadata } = row;
  const text = snapshot.scan("text", text_id === null ? [] : [Math.floor(text_id / IDS_PER_FILE)]);
  const [sections] = await session.rows<object>(
    `SELECT ${nameList(TEXT_FIELDS)} FROM ${text} WHERE text_id = ${text_id}`,
  );
  return {
    ...metadata,
    ...Object.fromEntries(TEXT_FIELDS.map((field) => [field, null])),
    ...sections,
  } as FoundApplication;
}

type StoredRow = ApplicationMetadata & Examined & { text_id: number | null };

async function readRow(session: Session, snapshot: Snapshot, id: string): Promise<StoredRow | undefined> {
  const shard = snapshot.manifest.metadata.findLast(({ from }) => Buffer.from(from).compare(Buffer.from(id)) <= 0);
  if (!shard || id.includes("\0")) return undefined;
  const rows = snapshot.applications("status", snapshot.scan("metadata", [shard.file]));
  const columns = jsonObject([...METADATA_FIELDS, "examiner", "text_id"]);
  const [row] = await session.rows<{ json: string }>(
    `SELECT ${columns} AS json FROM ${rows} WHERE id = ${sqlString(id)}`,
  );
  return row && JSON.parse(row.json);
}
