// One application as a line of CSV, or as a file in HUPD's layout. The import reads both back to the same values.
import type { Application } from "../patent/application.js";
import { APPLICATION_FIELDS } from "./columns.js";
import { digestOf } from "./text-measures.js";

export const CSV_HEADER = `${APPLICATION_FIELDS.join(",")}\n`;

export function csvLine(application: Application): string {
  return `${APPLICATION_FIELDS.map((field) => csvCell(application[field])).join(",")}\n`;
}

/** An apostrophe keeps a spreadsheet from running text as a formula. Text that already starts so gets one more. */
export function csvCell(value: Application[keyof Application]): string {
  if (value === null) return "";
  const text = typeof value === "object" ? JSON.stringify(value) : String(value);
  const guarded = /^'*[=+\-@\t\r]/.test(text) ? `'${text}` : text;
  // Where the separator is a semicolon or a tab, a spreadsheet would start a new cell there unless it is in quotes.
  return /[",;\t\r\n]|^\s|\s$/.test(guarded) ? `"${guarded.replaceAll('"', '""')}"` : guarded;
}

/** `2016/14123456.json`. An id that is not plainly a number is cut to safe characters and told apart by its digest. */
export function hupdPath({ id, filing_year }: Application): string {
  const name = /^(?:US)?\d[\dA-Z]{0,20}$/.test(id) ? id : `${id.replace(/[^\w-]/g, "_").slice(0, 60)}-${digestOf(id)}`;
  return `${filing_year ?? "unknown"}/${name}.json`;
}

/** HUPD's keys in HUPD's order and spelling, but class codes keep a slash that they have, since it cannot be put back. */
export function hupdJson(application: Application): string {
  const { id, application_number, publication_number, date_published, inventor_list, filing_date, filing_year } =
    application;
  const text = (field: keyof Application): [string, unknown] => [field, application[field] ?? ""];
  const date = (field: keyof Application): [string, unknown] => [
    field,
    String(application[field] ?? "").replaceAll("-", ""),
  ];
  const published = date_published ? `-${date_published.replaceAll("-", "")}` : "";
  const inventors = inventor_list?.map((inventor) =>
    Object.fromEntries(Object.entries(inventor).map(([key, value]) => [key, value ?? ""])),
  );
  const record = Object.fromEntries([
    text("application_number"),
    ["publication_number", publication_number ? `${publication_number}${published}` : ""],
    text("title"),
    text("decision"),
    date("date_produced"),
    date("date_published"),
    text("main_cpc_label"),
    ["cpc_labels", application.cpc_labels ?? []],
    text("main_ipcr_label"),
    ["ipcr_labels", application.ipcr_labels ?? []],
    text("patent_number"),
    ...(["filing_date", "patent_issue_date", "abandon_date"] as const).map(date),
    ...(["uspc_class", "uspc_subclass", "examiner_id"] as const).map(text),
    ...(["examiner_name_last", "examiner_name_first", "examiner_name_middle"] as const).map(text),
    ["inventor_list", inventors ?? []],
    ...(["abstract", "claims", "background", "summary", "full_description"] as const).map(text),
  ]);
  // Keys that HUPD lacks appear only where a record would otherwise lose its name or year, or pass for a real one.
  if (!(application_number ?? publication_number ?? application.patent_number)) record.id = id;
  if (!filing_date && filing_year) record.filing_year = filing_year;
  if (application.generated) record.generated = true;
  return JSON.stringify(record, null, 4);
}
