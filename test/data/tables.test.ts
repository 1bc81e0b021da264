// The table readers on real files. Expected values are read from the files by other means: JSON.parse and DuckDB.
import { readdirSync, readFileSync } from "node:fs";
import { gunzipSync } from "node:zlib";
import { expect, test } from "vitest";
import { openDatabase, sqlString } from "../../src/duckdb.js";
import { outcomeOfStatus } from "../../src/patent/labels.js";
import { cleanRecord } from "../../src/sources/clean-record.js";
import { jsonLines } from "../support/command.js";
import { dataPath } from "../support/folders.js";
import { readWhole } from "../support/tables.js";

async function recordsOf(name) {
  const { records, bad } = await readWhole(dataPath(name));
  expect(bad).toEqual([]);
  return records;
}

/** The rows of a CSV file by DuckDB, with `columns` as the select list. */
async function selectFrom(name, columns) {
  using database = await openDatabase();
  const query = `SELECT ${columns} FROM read_csv(${sqlString(dataPath(name))}, all_varchar = true, nullstr = ['', 'None'])`;
  return (await database.connection.runAndReadAll(query)).getRowObjectsJS();
}

/** Compares the fields that the expected rows have, with null for a field that is not known. */
function expectFields(records, rows) {
  const fields = Object.keys(rows[0]);
  expect(records.map((record) => Object.fromEntries(fields.map((field) => [field, record[field] ?? null])))).toEqual(
    rows,
  );
}

test.each(["energy.jsonl", "claims-abstracts.jsonl", "subjects.jsonl.gz", "full-text.jsonl.gz"])("%s", async (name) => {
  const bytes = readFileSync(dataPath(name));
  const expected = jsonLines((name.endsWith(".gz") ? gunzipSync(bytes) : bytes).toString()).map(
    ({ decision, description, ...row }) => ({
      full_description: description,
      ...row,
      title: row.title?.trim(),
      published_decision: decision,
      filing_year: row.filing_date && Number(row.filing_date.slice(0, 4)),
      main_ipcr_label: row.main_ipcr_label?.replace(/ 0*(?=\d)/, ""),
      ipcr_labels: row.ipcr_labels?.map((code) => code.replace(/ 0*(?=\d)/, "")),
    }),
  );
  const records = await recordsOf(name);
  expect(records).toHaveLength(expected.length);
  for (const [row, record] of records.entries()) expect(record).toEqual(expected[row]);
});

test("examiners.csv", async () => {
  const columns =
    "id, examiner_id, examiner_art_unit, filing_year::INTEGER AS filing_year, decision AS published_decision";
  expectFields(await recordsOf("examiners.csv"), await selectFrom("examiners.csv", columns));
});

test("peds.csv has 1,745 accepted and 606 rejected", async () => {
  const records = await recordsOf("peds.csv");
  const count = (decision) => records.filter((record) => record.decision === decision).length;
  expect(["ACCEPTED", "REJECTED", "PENDING", undefined].map(count)).toEqual([1745, 606, 665, 14]);
  const columns = `application_number, filing_date, uspc_class, appl_status_desc, appl_status_date, patent_number,
    earliest_pgpub_number AS publication_number, trim(invention_title) AS title,
    nullif(examiner_art_unit, 'OPAP') AS examiner_art_unit,
    replace(split_part(nullif(examiner_full_name, 'CENTRAL, DOCKET'), ',', 1), '  ', ' ') AS examiner_name_last`;
  expectFields(records, await selectFrom("peds.csv", columns));
});

test("PatEx's old layout", async () => {
  const name = "formats/patex/application_data-2015-pct.csv";
  const columns = `application_number, filing_date, examiner_id, examiner_name_last, examiner_name_first, examiner_art_unit,
    uspc_class, uspc_subclass, appl_status_code::INTEGER AS appl_status_code, 'PENDING' AS decision,
    strftime(strptime(appl_status_date, '%d%b%Y %H:%M:%S'), '%Y-%m-%d') AS appl_status_date, trim(invention_title) AS title,
    ['UNDISCOUNTED', 'SMALL'][small_entity_indicator::INTEGER + 1] AS entity_size`;
  expectFields(await recordsOf(name), await selectFrom(name, columns));
});

test("each of the USPTO's statuses implies the same by its words as by its code", async () => {
  const statuses = await selectFrom(
    "formats/patex/status-codes.csv",
    "appl_status_code::INTEGER AS code, status_description AS words",
  );
  expect(statuses.filter(({ code, words }) => outcomeOfStatus(code) !== outcomeOfStatus(words))).toEqual([]);
});

test("a Lens export", async () => {
  const columns = `"Title" AS title, "Abstract" AS abstract, "Application Date" AS filing_date,
    nullif(regexp_extract("Application Number", '^US \\d{4}(\\d{8}) A$', 1), '') AS application_number,
    if("Kind" = 'A1', regexp_replace("Display Key", '[ /]', '', 'g'), NULL) AS publication_number,
    if("Kind" = 'B2', split_part("Display Key", ' ', 2), NULL) AS patent_number,
    if("Kind" = 'A1', "Publication Date", NULL) AS date_published,
    if("Kind" = 'B2', "Publication Date", NULL) AS patent_issue_date,
    split_part("CPC Classifications", ';;', 1) AS main_cpc_label, split_part("IPCR Classifications", ';;', 1) AS main_ipcr_label,
    CASE "Legal Status" WHEN 'PENDING' THEN 'PENDING' WHEN 'DISCONTINUED' THEN 'REJECTED' ELSE 'ACCEPTED' END AS published_decision`;
  expectFields(await recordsOf("formats/lens-export.csv"), await selectFrom("formats/lens-export.csv", columns));
});

test("a table from the hub's loader", async () => {
  expect(await recordsOf("formats/hupd/loader-columns.csv")).toMatchObject([
    {
      application_number: "13144833",
      patent_number: undefined,
      title: "ROSACEA TREATMENTS AND KITS FOR PERFORMING THEM",
      published_decision: "REJECTED",
      filing_date: "2016-01-22",
      main_ipcr_label: "A61K3334",
      examiner_id: "75390",
      full_description: expect.stringMatching(/^CROSS REFERENCE .* embodiments\.$/),
    },
  ]);
});

test("HUPD's Feather metadata agrees with its JSON files", async () => {
  const files = readdirSync(dataPath("formats/hupd")).filter((name) => name.endsWith(".json"));
  const fields = `application_number publication_number patent_number title filing_date date_produced date_published
    patent_issue_date abandon_date uspc_class uspc_subclass examiner_id examiner_name_last main_ipcr_label ipcr_labels`.split(
    /\s+/,
  );
  const expected = files.sort().map((name) => {
    const record = cleanRecord(JSON.parse(readFileSync(dataPath("formats/hupd", name), "utf8")));
    return Object.fromEntries(fields.map((field) => [field, record[field] ?? null]));
  });
  const records = await recordsOf("formats/hupd/sample_metadata.feather");
  expectFields(records, expected);
  expect(records[0]).toMatchObject({
    decision: "CONT-ACCEPTED",
    examiner_art_unit: "1755",
    entity_size: "UNDISCOUNTED",
  });
});

test.each(["cpc-titles.tsv.gz", "formats/cpc-section-G_20250501.txt.gz"])("%s", async (name) => {
  const lines = gunzipSync(readFileSync(dataPath(name)))
    .toString()
    .trim()
    .split(/\r?\n/);
  const expected = lines.map((line) => line.split("\t")).map((cells) => [cells[0], cells.at(-1).trim()]);
  const { items } = await readWhole(dataPath(name));
  expect(items.map(({ symbol, title }) => [symbol, title])).toEqual(expected.filter(([, title]) => title !== ""));
});
