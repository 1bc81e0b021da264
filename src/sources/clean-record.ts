// Turns what a source wrote into an ApplicationRecord. Long text is passed on without being read.
import type { Application, ApplicationRecord } from "../patent/application.js";
import { isUnassigned, parseExaminerName } from "../patent/examiners.js";
import { deriveDecision, type Outcome, outcomeOfStatus } from "../patent/labels.js";
import { parseApplicationNumber, parsePatentNumber, parsePublicationNumber, recordId } from "../patent/numbers.js";
import {
  badValue,
  isMissing,
  readBoolean,
  readClassCodes,
  readCode,
  readDate,
  readDateOrYear,
  readDecision,
  readDigits,
  readEntitySize,
  readInteger,
  readInventors,
  readName,
  readText,
} from "./cells.js";
import { type Column, type Field, recogniseColumns } from "./columns.js";

/** A row's values by field. A field is present, perhaps as null, whenever the source has a column for it. */
export type Cells = { [Name in Field]?: unknown };

let last: { keys: string[]; columns: Column[] } = { keys: [], columns: [] };

/**
 * Reads an object with HUPD's keys, our own, or their usual other names. Other keys are ignored.
 * Throws a `PatentlabError` with the field, the value and the remedy when a value cannot be read.
 */
export function cleanRecord(raw: Record<string, unknown>): ApplicationRecord {
  const keys = Object.keys(raw);
  if (keys.length !== last.keys.length || keys.some((key, index) => key !== last.keys[index])) {
    last = { keys, columns: recogniseColumns(keys) };
  }
  return cleanCells(pickCells(last.columns, Object.values(raw)));
}

/** Each field's value, from the first of its columns that has one. */
export function pickCells(columns: readonly Column[], values: readonly unknown[]): Cells {
  const cells: Cells = {};
  for (const { field, index } of columns) if (isMissing(cells[field])) cells[field] = values[index] ?? null;
  return cells;
}

export function cleanCells(cells: Cells): ApplicationRecord {
  const record: ApplicationRecord = {};
  addNumbers(record, cells);
  set(record, "title", readText(cells.title, "title")?.trim());
  for (const field of TEXT_FIELDS) set(record, field, readText(cells[field], field));
  for (const field of FLAGS) set(record, field, readBoolean(cells[field], field));
  addDates(record, cells);
  addLabels(record, cells);
  addClasses(record, cells);
  addExaminer(record, cells);
  set(record, "entity_size", readEntitySize(cells.entity_size, "entity_size"));
  set(record, "inventor_list", readInventors(cells.inventor_list, "inventor_list"));
  return record;
}

const TEXT_FIELDS = ["abstract", "claims", "background", "summary", "full_description"] as const;
const FLAGS = ["continuation", "foreign", "generated"] as const;
const DATES = ["date_produced", "date_published", "patent_issue_date", "abandon_date", "appl_status_date"] as const;
const CLASS_FIELDS = [
  ["main_cpc_label", "cpc_labels"],
  ["main_ipcr_label", "ipcr_labels"],
] as const;

function set<Name extends keyof Application>(
  record: ApplicationRecord,
  field: Name,
  value: ApplicationRecord[Name] | null,
): void {
  if (value !== undefined && value !== null) record[field] = value;
}

/** A number that is not the USPTO's still names its row, so it serves as the table's own id. */
function addNumbers(record: ApplicationRecord, cells: Cells): void {
  const application = readDigits(cells.application_number, "application_number");
  const publication = readDigits(cells.publication_number, "publication_number");
  const patent = readDigits(cells.patent_number, "patent_number");
  let other: string | undefined;
  if (patent !== undefined && !/^0+$/.test(patent) && !addDocumentNumber(record, patent)) other = patent;
  if (publication !== undefined && !addDocumentNumber(record, publication, /^US/i.test(publication))) {
    other = publication;
  }
  if (application !== undefined) {
    set(record, "application_number", parseApplicationNumber(application));
    if (record.application_number === undefined) other = application;
  }
  const id = readName(cells.id, "id") ?? other;
  if (id !== recordId(record)) set(record, "id", id);
}

/** Patent databases put publications and patents in one column, whatever they call it. */
function addDocumentNumber(record: ApplicationRecord, text: string, mayBePatent = true): boolean {
  const publication = parsePublicationNumber(text);
  const patent = publication === undefined && mayBePatent ? parsePatentNumber(text) : undefined;
  set(record, "publication_number", publication);
  set(record, "patent_number", patent);
  return (publication ?? patent) !== undefined;
}

function addDates(record: ApplicationRecord, cells: Cells): void {
  const filed = readDateOrYear(cells.filing_date, "filing_date") ?? readDateOrYear(cells.filing_year, "filing_year");
  if (typeof filed === "string") {
    if (isMissing(cells.filing_date) && /^\d{5}/.test(String(cells.filing_year))) {
      throw badValue("filing_year", cells.filing_year, "which is not a year; write it with four digits");
    }
    record.filing_date = filed;
  }
  set(record, "filing_year", typeof filed === "string" ? Number(filed.slice(0, 4)) : filed);
  for (const field of DATES) set(record, field, readDate(cells[field], field));
}

/**
 * A source's `decision` is its published label. Only our own exports have `published_decision` too, and there
 * `decision` is the label in force, which already reflects the status and the prosecution history.
 */
function addLabels(record: ApplicationRecord, cells: Cells): void {
  set(record, "appl_status_desc", readName(cells.appl_status_desc, "appl_status_desc"));
  set(record, "appl_status_code", readInteger(cells.appl_status_code, "appl_status_code"));
  const granted = readBoolean(cells.granted, "granted");
  const stated =
    readDecision(cells.decision, "decision") ?? (granted === undefined ? undefined : granted ? "ACCEPTED" : "REJECTED");
  const exported = "published_decision" in cells;
  const published = exported ? readDecision(cells.published_decision, "published_decision") : stated;
  set(record, "published_decision", published);

  const outcome = outcomeOf(record, readCode(cells.disposal_type, "disposal_type"));
  const later = readDecision(cells.decision_as_of_2020, "decision_as_of_2020");
  const continuation = record.continuation ?? (later ?? published)?.startsWith("CONT-");
  if (exported && stated && (outcome || stated !== published)) record.decision = stated;
  else set(record, "decision", outcome ? deriveDecision(outcome, continuation) : later);
}

/** A case that is over can have a status that says neither how nor whether, so any sign of an end counts. */
function outcomeOf(record: ApplicationRecord, disposal: string | undefined): Outcome | undefined {
  let known: Outcome | undefined;
  for (const status of [record.appl_status_code, record.appl_status_desc, disposal]) {
    if (status !== undefined) known = outcomeOfStatus(status) ?? known;
    if (known && known !== "pending") break;
  }
  return known;
}

function addClasses(record: ApplicationRecord, cells: Cells): void {
  for (const [main, all] of CLASS_FIELDS) {
    const mainCodes = readClassCodes(cells[main], main);
    const codes = readClassCodes(cells[all], all) ?? (mainCodes && mainCodes.length > 1 ? mainCodes : undefined);
    set(record, main, (main in cells ? mainCodes : codes)?.[0]);
    set(record, all, codes);
  }
  // A class has three characters and PatEx's subclass six; a numeric column drops their leading zeros.
  const uspcClass = readDigits(cells.uspc_class, "uspc_class");
  set(record, "uspc_class", uspcClass && /^\d+$/.test(uspcClass) ? uspcClass.padStart(3, "0") : uspcClass);
  const subclass = readCode(cells.uspc_subclass, "uspc_subclass");
  const digits = subclass && /^(\d{4,6}|0)(?:\.0)?$/.exec(subclass)?.[1];
  set(record, "uspc_subclass", digits ? digits.padStart(6, "0") : subclass);
}

function addExaminer(record: ApplicationRecord, cells: Cells): void {
  const artUnit = readDigits(cells.examiner_art_unit, "examiner_art_unit")?.toUpperCase();
  if (artUnit !== "OPAP") set(record, "examiner_art_unit", artUnit);

  const last = readName(cells.examiner_name_last, "examiner_name_last");
  const full = readDigits(cells.examiner_full_name, "examiner_full_name");
  const isId = full !== undefined && /\d/.test(full) && !full.includes(",");
  const name =
    last === undefined
      ? parseExaminerName(isId ? "" : (full ?? ""))
      : {
          last,
          first: readName(cells.examiner_name_first, "examiner_name_first"),
          middle: readName(cells.examiner_name_middle, "examiner_name_middle"),
        };
  if (name && isUnassigned(name)) return;
  set(record, "examiner_id", readDigits(cells.examiner_id, "examiner_id") ?? (isId ? full : undefined));
  set(record, "examiner_name_last", name?.last);
  set(record, "examiner_name_first", name?.first);
  set(record, "examiner_name_middle", name?.middle);
}
