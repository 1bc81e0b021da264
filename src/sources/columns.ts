// Which field a column or JSON key holds, by its name.
import type { Application } from "../patent/application.js";

/** Fields that a source may have and that the corpus keeps in another form. */
type SourceField = "examiner_full_name" | "disposal_type" | "decision_as_of_2020" | "granted";

export type Field = keyof Application | SourceField;

/** Each field's other names, best first. */
const ALIASES: Record<Field, string[]> = {
  id: ["record id"],
  application_number: ["application no", "application num", "application id", "appl id", "app number", "app no"],
  publication_number: [
    "publication no",
    "pub number",
    "pub no",
    "earliest pgpub number",
    "pgpub number",
    "display key",
  ],
  patent_number: ["patent no", "patent num", "grant number"],
  title: ["old title", "invention title", "patent title"],
  decision: ["outcome"],
  published_decision: [],
  decision_as_of_2020: [],
  granted: [],
  appl_status_desc: ["application status", "app status", "status description", "status"],
  appl_status_code: ["status code"],
  appl_status_date: ["status date"],
  disposal_type: [],
  continuation: [],
  foreign: [],
  filing_date: ["application date", "date filed", "filed", "app filing date"],
  filing_year: ["application year", "year filed", "year"],
  date_produced: ["date application produced"],
  date_published: ["date application published", "publication date", "earliest pgpub date"],
  patent_issue_date: ["issue date", "grant date"],
  abandon_date: ["old abandon date", "abandonment date"],
  main_cpc_label: ["cpc label", "main cpc"],
  cpc_labels: ["cpc classifications", "cpc codes", "cpc"],
  main_ipcr_label: ["ipc label", "main ipc label", "main ipc"],
  ipcr_labels: ["ipcr classifications", "ipc labels", "ipc codes", "ipcr", "ipc"],
  uspc_class: [],
  uspc_subclass: [],
  examiner_id: [],
  examiner_name_last: ["examiner last name"],
  examiner_name_first: ["examiner first name"],
  examiner_name_middle: ["examiner middle name"],
  examiner_full_name: ["examiner name", "examiner"],
  examiner_art_unit: ["art unit", "group art unit"],
  entity_size: ["small entity indicator", "entity status", "entity"],
  inventor_list: [],
  generated: [],
  abstract: ["patent abstract"],
  claims: ["claims text"],
  background: [],
  summary: [],
  full_description: ["description"],
};

export const FIELDS = Object.keys(ALIASES) as Field[];

/** A name without its letter case, spacing and punctuation, so that `Filing Date` and `filing_date` are one. */
export function columnKey(name: string): string {
  return name.toLowerCase().replace(/[^\p{L}\p{N}]/gu, "") || name.trim();
}

const KNOWN = new Map(
  FIELDS.flatMap((field) => [field, ...ALIASES[field]].map((name, rank) => [columnKey(name), { field, rank }])),
);

/** The field that a name means, if any. */
export function fieldNamed(name: string): Field | undefined {
  return KNOWN.get(columnKey(name))?.field;
}

/** A column, by its place among the names, and the field that it holds. */
export interface Column {
  index: number;
  field: Field;
}

/** The columns that hold fields. Where several hold one field, the one with the better name comes first. */
export function recogniseColumns(names: readonly string[]): Column[] {
  const keys = names.map(columnKey);
  // HUPD's loader, the only source of `ipc_label` and `cpc_label`, calls the application number `patent_number`.
  const fromLoader =
    keys.some((key) => key === "ipclabel" || key === "cpclabel") &&
    !keys.some((key) => KNOWN.get(key)?.field === "application_number");
  return keys
    .flatMap((key, index) => {
      const known = KNOWN.get(fromLoader && key === "patentnumber" ? "applicationnumber" : key);
      return known ? [{ index, ...known }] : [];
    })
    .sort((a, b) => a.rank - b.rank);
}
