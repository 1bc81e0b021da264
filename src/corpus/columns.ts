// The columns of the stored files. docs/formats.md describes them.
import { sqlName } from "../duckdb.js";
import type { Application, ApplicationMetadata, ApplicationText } from "../patent/application.js";

/** Column names, each with its DuckDB type. */
export type Columns = Readonly<Record<string, string>>;

const METADATA_TYPES = {
  id: "VARCHAR",
  application_number: "VARCHAR",
  publication_number: "VARCHAR",
  patent_number: "VARCHAR",
  title: "VARCHAR",
  decision: "VARCHAR",
  published_decision: "VARCHAR",
  appl_status_desc: "VARCHAR",
  appl_status_code: "INTEGER",
  appl_status_date: "DATE",
  continuation: "BOOLEAN",
  foreign: "BOOLEAN",
  filing_date: "DATE",
  filing_year: "INTEGER",
  date_produced: "DATE",
  date_published: "DATE",
  patent_issue_date: "DATE",
  abandon_date: "DATE",
  main_cpc_label: "VARCHAR",
  cpc_labels: "VARCHAR[]",
  main_ipcr_label: "VARCHAR",
  ipcr_labels: "VARCHAR[]",
  uspc_class: "VARCHAR",
  uspc_subclass: "VARCHAR",
  examiner_id: "VARCHAR",
  examiner_name_last: "VARCHAR",
  examiner_name_first: "VARCHAR",
  examiner_name_middle: "VARCHAR",
  examiner_art_unit: "VARCHAR",
  entity_size: "VARCHAR",
  inventor_list:
    "STRUCT(inventor_name_last VARCHAR, inventor_name_first VARCHAR, inventor_city VARCHAR, inventor_state VARCHAR, inventor_country VARCHAR)[]",
  generated: "BOOLEAN",
} as const satisfies Record<keyof ApplicationMetadata, string>;

export const METADATA_FIELDS = Object.keys(METADATA_TYPES) as (keyof ApplicationMetadata)[];

export type TextField = keyof ApplicationText;

export const TEXT_FIELDS: readonly TextField[] = ["abstract", "claims", "background", "summary", "full_description"];

export const APPLICATION_FIELDS: readonly (keyof Application)[] = [...METADATA_FIELDS, ...TEXT_FIELDS];

/** Each section's length and digest are kept with the metadata, so that counting and merging never read the text. */
const MEASURE_TYPES: Columns = Object.fromEntries(
  TEXT_FIELDS.flatMap((field) => [
    [`${field}_words`, "INTEGER"],
    [`${field}_digest`, "VARCHAR"],
  ]),
);

/** The columns that say what a row holds, as against where it came from or is kept. */
export const CONTENT_COLUMNS: readonly string[] = [...METADATA_FIELDS, ...Object.keys(MEASURE_TYPES)];

const COMMON_TYPES: Columns = { ...METADATA_TYPES, ...MEASURE_TYPES, text_id: "BIGINT", examiner_name_key: "VARCHAR" };

/** The store's folders, each with the columns of its files. */
export const FOLDER_COLUMNS = {
  records: { record_id: "BIGINT", batch: "INTEGER", file: "VARCHAR", source: "VARCHAR", ...COMMON_TYPES },
  history: { application_number: "VARCHAR", continuation: "BOOLEAN", had_rejection: "BOOLEAN" },
  titles: { symbol: "VARCHAR", title: "VARCHAR", batch: "INTEGER" },
  text: { text_id: "BIGINT", ...Object.fromEntries(TEXT_FIELDS.map((field) => [field, "VARCHAR"])) },
  metadata: { ...COMMON_TYPES, other_numbers: "VARCHAR[]", sources: "VARCHAR[]", disputed: "BOOLEAN" },
  examiners: { examiner_name_key: "VARCHAR", examiner_id: "VARCHAR" },
} as const satisfies Record<string, Columns>;

export type Folder = keyof typeof FOLDER_COLUMNS;

export const FOLDERS = Object.keys(FOLDER_COLUMNS) as Folder[];

/** A row's `text_id` or `record_id` is its file's number times this, plus its place in the file. */
export const IDS_PER_FILE = 1_000_000;

/** SQL for the number of words in all of a row's long text. */
export const TOTAL_WORDS = TEXT_FIELDS.map((field) => `coalesce(${field}_words, 0)`).join(" + ");

/** SQL aggregates over one examiner's rows. */
export const EXAMINER_NAME = "max(nullif(concat_ws(', ', examiner_name_last, examiner_name_first), ''))";
export const LATEST_ART_UNIT = "arg_max(examiner_art_unit, (coalesce(filing_year, 0), id))";

export function nameList(columns: readonly string[]): string {
  return columns.map(sqlName).join(", ");
}

/** SQL for a digest of these columns of a row. Summed over rows, it depends on their content and not on their order. */
export function rowDigest(columns: readonly string[]): string {
  return `md5_number_lower(json_array(${nameList(columns)})::VARCHAR)`;
}
