// Which record is believed when those of one application disagree. Each field comes from the best record that has it,
// and "best" depends on the records' content alone, so the order of imports does not matter. The one exception is a
// file that was changed and imported again: what it says now outranks what it said before.
import { sqlName } from "../duckdb.js";
import { deriveDecision } from "../patent/labels.js";
import type { SourceKind } from "../sources/source.js";
import { CONTENT_COLUMNS, METADATA_FIELDS, nameList, TEXT_FIELDS } from "./columns.js";
import { PATENT_ID } from "./identity.js";

function bySource(...sources: SourceKind[]): string {
  return `list_position(['${sources.join("', '")}'], source)`;
}

const OFFICE_FIRST = bySource("uspto-api", "patex", "hupd-metadata", "hupd", "uspto-xml", "table");

/** SQL orders, best first. Nulls sort last. */
const ORDERS = {
  // As filed: the first publication, and not a republication (A2) or a correction (A9).
  filed: [
    "coalesce(regexp_matches(publication_number, '(A2|A9|P4|P9)$'), false)",
    "publication_number",
    bySource("uspto-xml", "hupd", "hupd-metadata", "uspto-api", "patex", "table"),
  ],
  // The newest status. Without dates to go by, an end is later than PENDING.
  status: [
    "coalesce(decision, appl_status_desc, appl_status_code::VARCHAR) IS NULL",
    "appl_status_date DESC",
    "decision LIKE '%PENDING'",
    OFFICE_FIRST,
  ],
  // HUPD's metadata file is the published label; its JSON files can be stale.
  published: ["source <> 'hupd-metadata'", "published_decision LIKE '%PENDING'", "appl_status_date DESC", OFFICE_FIRST],
};

const STATUS = ["appl_status_desc", "appl_status_code", "appl_status_date"];
const FOLLOWS_STATUS = [
  "decision",
  "patent_number",
  "patent_issue_date",
  "abandon_date",
  "examiner_art_unit",
  "entity_size",
];
const NAME = ["examiner_name_last", "examiner_name_first", "examiner_name_middle", "examiner_name_key"];

/** SQL for a name's key without its middle initial. */
export const SHORT_NAME = "regexp_replace(examiner_name_key, '^([^ ]+ [^ ]+) .+$', '\\1')";

function aggregate(field: string): string {
  const name = sqlName(field);
  if (field === "generated" || field === "continuation")
    return `coalesce(bool_or(${name}) FILTER (age = 0), bool_or(${name}))`;
  if (field === "published_decision") return `arg_min(${name}, published_rank)`;
  // The parts of a status, and of a name, are taken together from one record.
  if (STATUS.includes(field)) return `arg_min_null(${name}, status_rank)`;
  if (NAME.includes(field))
    return `arg_min_null(${name}, name_rank) FILTER (same_examiner AND examiner_name_key IS NOT NULL)`;
  if (field === "examiner_id") return `arg_min(${name}, status_rank) FILTER (same_examiner)`;
  return `arg_min(${name}, ${FOLLOWS_STATUS.includes(field) ? "status_rank" : "filed_rank"})`;
}

/**
 * SQL for one row of metadata for each `application` among `records`, which also have their history's
 * `has_parent` and `had_rejection`. In place of `text_id`, each section has the `_text_id` of its best record.
 */
export function mergedRows(records: string): string {
  const ranks = Object.entries(ORDERS).map(
    ([name, order]) =>
      `row_number() OVER (PARTITION BY application ORDER BY age, ${order.join(", ")}, tiebreak) AS ${name}_rank`,
  );
  const measures = CONTENT_COLUMNS.slice(METADATA_FIELDS.length);
  const fields = [...CONTENT_COLUMNS.filter((field) => field !== "id"), "examiner_name_key"];
  const hasExaminer = "coalesce(examiner_id, examiner_name_key) IS NOT NULL";
  return `
    WITH aged AS (
      SELECT *, max(batch) OVER (PARTITION BY application, file) - batch AS age FROM ${records}
    ), ranked AS (
      SELECT *, ${ranks.join(", ")}, ${SHORT_NAME} AS short_name FROM aged
    ), examiner AS (
      SELECT application, arg_min_null(examiner_id, status_rank) AS newest_id, arg_min_null(short_name, status_rank) AS newest_name
      FROM ranked WHERE ${hasExaminer} GROUP BY application
    ), compared AS (
      SELECT *, coalesce(examiner_id = newest_id, short_name = newest_name, true) AS same_examiner,
        status_rank + if(examiner_name_middle IS NULL, 1e9::BIGINT, 0) AS name_rank
      FROM ranked LEFT JOIN examiner USING (application)
    ), best AS (
      SELECT application AS id, ${fields.map((field) => `${aggregate(field)} AS ${sqlName(field)}`).join(", ")},
        ${TEXT_FIELDS.map((field) => `arg_min(text_id, filed_rank) FILTER (${field}_digest IS NOT NULL) AS ${field}_text_id`).join(", ")},
        bool_or(has_parent) AS has_parent, bool_or(had_rejection) AS had_rejection,
        list([compared.id, publication_number, ${PATENT_ID}]) AS numbers, list(source) AS sources,
        bool_or(coalesce(decision, published_decision) LIKE '%ACCEPTED') FILTER (age = 0)
          AND bool_or(coalesce(decision, published_decision) LIKE '%REJECTED') FILTER (age = 0) AS disputed
      FROM compared GROUP BY application
    )
    SELECT ${METADATA_FIELDS.map((field) => `${DERIVED[field] ?? sqlName(field)} AS ${sqlName(field)}`).join(", ")},
      ${nameList([...measures, "examiner_name_key", ...TEXT_FIELDS.map((field) => `${field}_text_id`)])},
      nullif(list_sort(list_filter(list_distinct(flatten(numbers)),
        lambda number: NOT list_contains([id, publication_number, ${PATENT_ID}], number))), []) AS other_numbers,
      list_sort(list_distinct(sources)) AS sources, coalesce(disputed, false) AS disputed
    FROM best`;
}

const CONTINUATION = "coalesce(best.continuation OR has_parent, best.continuation, has_parent)";

/** The status decides the outcome, unless it is PENDING and from before the end that the published label records. */
const OUTCOME = `CASE
  WHEN best.decision IS NULL THEN published_decision
  WHEN best.decision LIKE '%PENDING' AND coalesce(patent_issue_date, abandon_date) > appl_status_date
    THEN coalesce(published_decision, best.decision)
  WHEN best.decision LIKE '%REJECTED' AND NOT had_rejection THEN '${deriveDecision("abandoned", false, false)}'
  ELSE best.decision END`;

/** Fields that are worked out from the best values of others. */
const DERIVED: Readonly<Record<string, string>> = {
  continuation: CONTINUATION,
  filing_year: "coalesce(year(filing_date), best.filing_year)::INTEGER",
  decision: `if(${CONTINUATION} OR best.decision LIKE 'CONT-%' OR published_decision LIKE 'CONT-%', 'CONT-', '')
    || replace(${OUTCOME}, 'CONT-', '')`,
};
