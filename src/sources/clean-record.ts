// Turns what a source wrote into an ApplicationRecord. Long text is passed on without being read.
import type { ApplicationRecord } from "../patent/application.js";
import { isUnassigned, parseExaminerName } from "../patent/examiners.js";
import { deriveDecision, type Outcome, outcomeOfStatus } from "../patent/labels.js";
import { parseApplicationNumber, parsePatentNumber, parsePublicationNumber, recordId } from "../patent/numbers.js";
import {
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
  readYear,
} from "./cells.js";
import { type Column, FIELDS, type Field, recogniseColumns } from "./columns.js";

/** A row's values by field. A field is null where its column is empty, and undefined where there is no such column. */
export type Cells = { [Name in Field]?: unknown };

// Objects that gain their keys one by one become hash tables, which doubles the time for HUPD's 4.5 million rows.
const NO_CELLS: Cells = Object.fromEntries(FIELDS.map((field) => [field, undefined]));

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
  const cells = { ...NO_CELLS };
  for (const { field, index } of columns) cells[field] ??= isMissing(values[index]) ? null : values[index];
  return cells;
}

/** What the cells do not say is undefined in the record. */
export function cleanCells(cells: Cells): ApplicationRecord {
  const record: ApplicationRecord = {
    title: readText(cells.title, "title")?.trim(),
    abstract: readText(cells.abstract, "abstract"),
    claims: readText(cells.claims, "claims"),
    background: readText(cells.background, "background"),
    summary: readText(cells.summary, "summary"),
    full_description: readText(cells.full_description, "full_description"),
    appl_status_desc: readName(cells.appl_status_desc, "appl_status_desc"),
    appl_status_code: readInteger(cells.appl_status_code, "appl_status_code"),
    appl_status_date: readDate(cells.appl_status_date, "appl_status_date"),
    date_produced: readDate(cells.date_produced, "date_produced"),
    date_published: readDate(cells.date_published, "date_published"),
    patent_issue_date: readDate(cells.patent_issue_date, "patent_issue_date"),
    abandon_date: readDate(cells.abandon_date, "abandon_date"),
    continuation: readBoolean(cells.continuation, "continuation"),
    foreign: readBoolean(cells.foreign, "foreign"),
    generated: readBoolean(cells.generated, "generated"),
    entity_size: readEntitySize(cells.entity_size, "entity_size"),
    inventor_list: readInventors(cells.inventor_list, "inventor_list"),
  };
  addNumbers(record, cells);
  addFilingDate(record, cells);
  addLabels(record, cells);
  addClasses(record, cells);
  addExaminer(record, cells);
  return record;
}

/** A number that is not the USPTO's still names its row, so it serves as the table's own id. */
function addNumbers(record: ApplicationRecord, cells: Cells): void {
  const application = readDigits(cells.application_number, "application_number");
  const publication = readDigits(cells.publication_number, "publication_number") ?? "";
  const patent = readDigits(cells.patent_number, "patent_number") ?? "";
  record.application_number = application && parseApplicationNumber(application);
  // Patent databases put publications and patents in one column, whatever they call it.
  record.publication_number = parsePublicationNumber(publication) ?? parsePublicationNumber(patent);
  record.patent_number =
    parsePatentNumber(patent) ?? (/^US/i.test(publication) ? parsePatentNumber(publication) : undefined);
  const other = record.application_number ? undefined : application;
  const document = recordId(record) || /^0*$/.test(publication + patent) ? undefined : publication || patent;
  const id = readName(cells.id, "id") ?? other ?? document;
  record.id = id === recordId(record) ? undefined : id;
}

function addFilingDate(record: ApplicationRecord, cells: Cells): void {
  const filed = readDateOrYear(cells.filing_date, "filing_date");
  record.filing_date = typeof filed === "string" ? filed : undefined;
  record.filing_year =
    typeof filed === "string" ? Number(filed.slice(0, 4)) : (filed ?? readYear(cells.filing_year, "filing_year"));
}

/**
 * A source's `decision` is its published label. Only our own exports have `published_decision` too, and there
 * `decision` is the label in force, which already reflects the status and the prosecution history.
 */
function addLabels(record: ApplicationRecord, cells: Cells): void {
  const granted = readBoolean(cells.granted, "granted");
  const stated =
    readDecision(cells.decision, "decision") ?? (granted === undefined ? undefined : granted ? "ACCEPTED" : "REJECTED");
  const exported = cells.published_decision !== undefined;
  const published = exported ? readDecision(cells.published_decision, "published_decision") : stated;
  record.published_decision = published;

  const outcome = outcomeOf(record, readCode(cells.disposal_type, "disposal_type"));
  const later = readDecision(cells.decision_as_of_2020, "decision_as_of_2020");
  const continuation = record.continuation ?? (later ?? published)?.startsWith("CONT-");
  if (exported && stated && (outcome || stated !== published)) record.decision = stated;
  else record.decision = outcome ? deriveDecision(outcome, continuation) : later;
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
  [record.main_cpc_label, record.cpc_labels] = classesOf(cells, "main_cpc_label", "cpc_labels");
  [record.main_ipcr_label, record.ipcr_labels] = classesOf(cells, "main_ipcr_label", "ipcr_labels");
  // A class has three characters and PatEx's subclass six; a numeric column drops their leading zeros.
  const uspcClass = readDigits(cells.uspc_class, "uspc_class");
  record.uspc_class = uspcClass && /^\d+$/.test(uspcClass) ? uspcClass.padStart(3, "0") : uspcClass;
  const subclass = readCode(cells.uspc_subclass, "uspc_subclass");
  const digits = subclass && /^(\d{4,6}|0)(?:\.0)?$/.exec(subclass)?.[1];
  record.uspc_subclass = digits ? digits.padStart(6, "0") : subclass;
}

/** Where a source has no column for the main code, it is the first in the list. */
function classesOf(cells: Cells, main: Field, all: Field): [string | undefined, string[] | undefined] {
  const mainCodes = readClassCodes(cells[main], main);
  const codes = readClassCodes(cells[all], all) ?? (mainCodes && mainCodes.length > 1 ? mainCodes : undefined);
  return [(cells[main] === undefined ? codes : mainCodes)?.[0], codes];
}

function addExaminer(record: ApplicationRecord, cells: Cells): void {
  const artUnit = readDigits(cells.examiner_art_unit, "examiner_art_unit")?.toUpperCase();
  record.examiner_art_unit = artUnit === "OPAP" ? undefined : artUnit;

  const last = readName(cells.examiner_name_last, "examiner_name_last");
  const full = readDigits(cells.examiner_full_name, "examiner_full_name") ?? "";
  // A column called just "examiner" may hold ids.
  const isId = /\d/.test(full) && !full.includes(",");
  const name =
    last === undefined
      ? parseExaminerName(isId ? "" : full)
      : {
          last,
          first: readName(cells.examiner_name_first, "examiner_name_first"),
          middle: readName(cells.examiner_name_middle, "examiner_name_middle"),
        };
  if (name ? isUnassigned(name) : full !== "" && !isId) return;
  record.examiner_id = readDigits(cells.examiner_id, "examiner_id") ?? (isId ? full : undefined);
  record.examiner_name_last = name?.last;
  record.examiner_name_first = name?.first ?? undefined;
  record.examiner_name_middle = name?.middle ?? undefined;
}
