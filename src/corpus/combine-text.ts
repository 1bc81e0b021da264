// Every application points to one row of text. That is nearly always a row that one of its records brought. Only when
// its best sections come from different records are they copied, once, into a row of their own.
import { CHUNK_BYTES, CHUNK_ROWS } from "./chunk.js";
import { IDS_PER_FILE, TEXT_FIELDS, TOTAL_WORDS } from "./columns.js";
import { type Session, scan } from "./session.js";
import { filesHolding } from "./snapshot.js";
import type { Store } from "./store.js";

const BYTES_PER_WORD = 7;
const DIGESTS = TEXT_FIELDS.map((field) => `${field}_digest`);
const SOURCE_IDS = TEXT_FIELDS.map((field) => `${field}_text_id`);

/**
 * Makes the table `text_ids (id, text_id)` for the table `merged`. `known` are rows with `id`, `text_id` and digests
 * whose text can be used again. Returns the text files that it wrote.
 */
export async function combineText(session: Session, store: Store, known: readonly string[]): Promise<number[]> {
  const rows = known.map((from) => `SELECT id, text_id, ${DIGESTS} FROM ${from} WHERE text_id IS NOT NULL`);
  const same = DIGESTS.map((digest) => `known.${digest} IS NOT DISTINCT FROM merged.${digest}`);
  const weight = `greatest((${TOTAL_WORDS}) * ${BYTES_PER_WORD}, ${CHUNK_BYTES / CHUNK_ROWS})`;
  await session.run(`
    CREATE OR REPLACE TABLE text_ids AS
      SELECT merged.id, min(text_id) AS text_id
      FROM (${rows.join(" UNION ALL ")}) AS known JOIN merged ON known.id = merged.id AND ${same.join(" AND ")}
      GROUP BY merged.id;
    CREATE OR REPLACE TABLE mixed AS
      SELECT id, ${SOURCE_IDS},
        (sum(${weight}) OVER (ORDER BY coalesce(${SOURCE_IDS.toReversed()}), id) // ${CHUNK_BYTES})::INTEGER AS page
      FROM merged ANTI JOIN text_ids USING (id) WHERE coalesce(${SOURCE_IDS}) IS NOT NULL`);
  const files: number[] = [];
  for (const { page } of await session.rows<{ page: number }>("SELECT DISTINCT page FROM mixed ORDER BY page")) {
    const file = store.newFile();
    await session.run(`
      CREATE OR REPLACE TABLE page AS
        SELECT *, ${file * IDS_PER_FILE}::BIGINT + row_number() OVER (ORDER BY id) AS text_id FROM mixed WHERE page = ${page};
      INSERT INTO text_ids SELECT id, text_id FROM page`);
    const joins: string[] = [];
    for (const field of TEXT_FIELDS) {
      const text = scan(store.root, "text", await filesHolding(session, `${field}_text_id`, "page"));
      joins.push(`LEFT JOIN (
        SELECT text_id AS ${field}_text_id, ${field} FROM ${text} WHERE text_id IN (SELECT ${field}_text_id FROM page)
      ) USING (${field}_text_id)`);
    }
    files.push(await store.write(session, "text", `SELECT text_id, ${TEXT_FIELDS} FROM page ${joins.join(" ")}`, file));
  }
  return files;
}
