// Reads one cell or JSON value as one kind of thing. Each reader gives undefined for a missing value,
// and throws a PatentlabError that names the field for a value that it cannot read.
import { PatentlabError } from "../errors.js";
import type { Decision, EntitySize, Inventor } from "../patent/application.js";
import { parseClassCode } from "../patent/classes.js";
import { dateOfTime, isAmbiguousDate, parseDate, parseYear } from "../patent/dates.js";
import { parseDecision } from "../patent/labels.js";
import { parseList } from "./python-literal.js";

/** The most characters in a number, date, code or name. */
const MAX_SHORT_VALUE = 1000;

/** How pandas and HUPD write a missing value. These are exact, because NAN, Null and Na are people's names. */
const MISSING = new Set(["", "None", "nan", "NaN", "<NA>", "#N/A", "N/A"]);
const MISSING_CODE = /^(?:n\/?a|null|none|nan|nat|\\N|[-–—?.]|--)$/i;
/** What nearly every number, date and class looks like, and needs no more thought. */
const PLAIN_CODE = /^[A-Z]{0,2}\d[\w/-]{0,30}$/;
const SPREADSHEET_ERROR = /^(?:#[A-Z/0]+[!?]|#{3,}|-?inf(?:inity)?)$/i;

export function isMissing(value: unknown): boolean {
  if (typeof value !== "string") return value === null || value === undefined || Number.isNaN(value);
  const text = value.trim();
  return text.length <= 4 && MISSING.has(text);
}

/** A value as it is shown in a message: short, and with control characters escaped. */
export function quote(value: unknown): string {
  if (typeof value === "object") return Array.isArray(value) ? "a list" : "an object";
  const text = String(value);
  return JSON.stringify(text.length > 60 ? `${text.slice(0, 60)}…` : text);
}

export function badValue(field: string, value: unknown, problem: string): PatentlabError {
  return new PatentlabError("input", `${field} is ${quote(value)}, ${problem}`);
}

/** Prose, untouched. A list of paragraphs or claims becomes lines. */
export function readText(value: unknown, field: string): string | undefined {
  if (isMissing(value)) return undefined;
  if (typeof value !== "object") return String(value);
  if (!Array.isArray(value) || value.some((part) => typeof part !== "string")) {
    throw badValue(field, value, "which is not text; give a string or a list of strings");
  }
  return readText(value.join("\n"), field);
}

export function readName(value: unknown, field: string): string | undefined {
  const text = readText(value, field)?.trim();
  if (text && text.length > MAX_SHORT_VALUE) {
    throw badValue(field, text, `which is over ${MAX_SHORT_VALUE} characters long; check the row's columns`);
  }
  return text;
}

/** A number or code, without the `="…"` or apostrophe that keeps it as text in a spreadsheet. */
export function readCode(value: unknown, field: string): string | undefined {
  if (typeof value === "string" && PLAIN_CODE.test(value)) return value;
  const given = readName(value, field);
  if (given === undefined || (given.length <= 4 && MISSING_CODE.test(given))) return undefined;
  if (SPREADSHEET_ERROR.test(given))
    throw badValue(field, given, "the result of a failed calculation; correct or clear it");
  const text = /[^ -~]/.test(given) ? given.normalize("NFKC") : given;
  return text[0] === "=" || text[0] === "'" ? text.replace(/^="(.*)"$|^'(\d.*)$/, "$1$2") || undefined : text;
}

/** An identifier that may have passed through a numeric column: `95539.0`, `95,539`, `9.5539E4`. */
export function readDigits(value: unknown, field: string): string | undefined {
  const text = readCode(value, field);
  if (text === undefined || !/^\d+\D/.test(text)) return text;
  if (/^\d+[.,]00?$/.test(text)) return text.replace(/[.,]0+$/, "");
  if (/^\d{1,3}(?:[,.'\s]\d{3})+(?:[.,]00?)?$/.test(text)) return text.replace(/[.,]00?$|\D/g, "");
  const scientific = /^(\d)(?:[.,](\d+))?E(?:\+|(?<=[.,]\d+E))(\d\d?)$/i.exec(text);
  if (!scientific) return text;
  const [, first, rest = "", exponent] = scientific;
  if (rest.length >= Number(exponent)) return `${first}${rest.slice(0, Number(exponent))}`;
  throw badValue(field, text, "which a spreadsheet has rounded; format the column as text and export it again");
}

export function readInteger(value: unknown, field: string): number | undefined {
  const text = readDigits(value, field);
  if (text === undefined) return undefined;
  if (!/^\d{1,9}$/.test(text)) throw badValue(field, text, "which is not a whole number; correct or clear it");
  return Number(text);
}

export function readBoolean(value: unknown, field: string): boolean | undefined {
  const text = readDigits(value, field);
  if (text === undefined) return undefined;
  if (/^(?:1|true|t|yes|y)$/i.test(text)) return true;
  if (/^(?:0|false|f|no|n)$/i.test(text)) return false;
  throw badValue(field, text, "which is neither true nor false; use true, false, 1 or 0");
}

/** `YYYY-MM-DD`, or the year alone as a number where the value names no day. */
export function readDateOrYear(value: unknown, field: string): string | number | undefined {
  if (value instanceof Date) return dateOfTime(value.getTime());
  const text = readCode(value, field);
  if (text === undefined) return undefined;
  const date = parseDate(text) ?? parseYear(text);
  if (date !== undefined || /^[0-]+$/.test(text)) return date;
  const problem = isAmbiguousDate(text) ? "in which the day or the month may come first" : "which is not a date";
  throw badValue(field, text, `${problem}; write it as YYYY-MM-DD`);
}

export function readDate(value: unknown, field: string): string | undefined {
  const date = readDateOrYear(value, field);
  return typeof date === "string" ? date : undefined;
}

export function readYear(value: unknown, field: string): number | undefined {
  const text = readDigits(value instanceof Date ? value.getUTCFullYear() : value, field);
  if (text === undefined) return undefined;
  const year = parseYear(text) ?? (/^\d{5}/.test(text) ? undefined : parseDate(text)?.slice(0, 4));
  if (year === undefined) throw badValue(field, text, "which is not a year; write it with four digits");
  return Number(year);
}

export function readDecision(value: unknown, field: string): Decision | undefined {
  const text = readCode(value, field);
  if (text === undefined) return undefined;
  const decision = parseDecision(text);
  if (decision) return decision;
  throw badValue(field, text, "an unknown decision; use ACCEPTED, REJECTED or PENDING, with or without CONT-");
}

export function readEntitySize(value: unknown, field: string): EntitySize | undefined {
  const text = readDigits(value, field);
  if (text === undefined) return undefined;
  if (/^(?:0|false|no?|large|regular|(?:regular )?undiscounted)(?: entity)?$/i.test(text)) return "UNDISCOUNTED";
  if (/^(?:1|true|y|yes|small)(?: entity)?$/i.test(text)) return "SMALL";
  if (/^micro(?: entity)?$/i.test(text)) return "MICRO";
  throw badValue(field, text, "an unknown entity size; use UNDISCOUNTED, SMALL or MICRO");
}

/** Class codes from a list, a list literal, or text with commas, semicolons, bars or line breaks between them. */
export function readClassCodes(value: unknown, field: string): string[] | undefined {
  if (isMissing(value)) return undefined;
  const list = typeof value === "string" ? parseList(value.trim()) : value;
  const parts = Array.isArray(list) ? list : readText(value, field)!.split(/[,;|\n[\]]|(?<=\d) (?=[A-HY]\d\d[A-Z])/);
  const codes: string[] = [];
  for (const part of parts) {
    const text = readCode(part, field);
    if (text === undefined) continue;
    const code = parseClassCode(text);
    if (!code) throw badValue(field, text, "which is not an IPC or CPC code; write it like G06F17/30");
    codes.push(code);
  }
  if (codes.length === 0) return undefined;
  return Array.isArray(list) ? codes : [...new Set(codes)];
}

export function readInventors(value: unknown, field: string): Inventor[] | undefined {
  if (isMissing(value)) return undefined;
  const list = typeof value === "string" ? parseList(value.trim()) : value;
  if (!Array.isArray(list) || list.some((entry) => typeof entry !== "object" || !entry || Array.isArray(entry))) {
    throw badValue(field, value, "not a list of inventors; give objects with keys such as inventor_name_last");
  }
  if (list.length === 0) return undefined;
  return list.map((entry) => ({
    inventor_name_last: readName(entry.inventor_name_last, field) ?? null,
    inventor_name_first: readName(entry.inventor_name_first, field) ?? null,
    inventor_city: readName(entry.inventor_city, field) ?? null,
    inventor_state: readName(entry.inventor_state, field) ?? null,
    inventor_country: readName(entry.inventor_country, field) ?? null,
  }));
}
