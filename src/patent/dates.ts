// Dates as the USPTO, Stata, pandas and spreadsheets write them. A time of day is dropped, and no time zone is applied.

/** Which comes first in a date such as 03/04/2016: the day or the month. */
export type DateOrder = "dmy" | "mdy";

const LONGEST_SPELLING = 64;
const DAY_MS = 86_400_000;
const SPREADSHEET_EPOCH = Date.UTC(1899, 11, 30);
const MONTHS = "january february march april may june july august september october november december".split(" ");
const TIME = /(?:T|,? +)\d\d?:\d\d(?::\d\d(?:[.,]\d+)?)? ?(?:[AP]M)? ?(?:Z|UTC|GMT|[+-]\d\d(?::?\d\d)?)?$/i;
const WEEKDAY = /^(?:mon|tue|wed|thu|fri|sat|sun)[a-z]*\.?,? +/i;
const YEAR_LAST = /^(\d\d?) ?([/.-]) ?(\d\d?) ?\2 ?(\d{4}|\d\d)$/;

function calendarDate(year: number, month: number, day: number): string | undefined {
  const leap = year % 4 === 0 && (year % 100 !== 0 || year % 400 === 0);
  const days = month === 2 ? (leap ? 29 : 28) : 30 + ((month + (month >> 3)) & 1);
  if (!(year >= 1 && month >= 1 && month <= 12 && day >= 1 && day <= days)) return undefined;
  return `${String(year).padStart(4, "0")}-${month < 10 ? "0" : ""}${month}-${day < 10 ? "0" : ""}${day}`;
}

/** Two digits mean 1950 to 2049. */
function fullYear(digits: string): number {
  const year = Number(digits);
  return digits.length > 2 ? year : year + (year < 50 ? 2000 : 1900);
}

function monthNumber(name: string): number {
  return MONTHS.findIndex((month) => month.startsWith(name.toLowerCase())) + 1;
}

function withoutTime(text: string): string {
  return text.length > LONGEST_SPELLING ? "" : text.trim().replace(WEEKDAY, "").replace(TIME, "");
}

/** The day, in UTC, of a time in milliseconds since 1970. */
export function dateOfTime(milliseconds: number): string | undefined {
  const date = new Date(milliseconds);
  return calendarDate(date.getUTCFullYear(), date.getUTCMonth() + 1, date.getUTCDate());
}

/** What a date with the year last, such as 03/04/2016, means in each order. Undefined for any other text. */
export function dateReadings(text: string): Record<DateOrder, string | undefined> | undefined {
  const match = YEAR_LAST.exec(withoutTime(text));
  if (!match) return undefined;
  const [first, second, year] = [Number(match[1]), Number(match[3]), fullYear(match[4]!)];
  return { dmy: calendarDate(year, second, first), mdy: calendarDate(year, first, second) };
}

/** Whether `text` is two different dates, by whether the day or the month comes first. */
export function isAmbiguousDate(text: string): boolean {
  const readings = dateReadings(text);
  return readings?.dmy !== undefined && readings.mdy !== undefined && readings.dmy !== readings.mdy;
}

/**
 * A whole date as `YYYY-MM-DD`: `20160104`, `2016-01-04T00:00:00`, `04jan2016 19:50:37`, `January 4, 2016`,
 * a spreadsheet's day number `42373`, or pandas' milliseconds. `01/04/2016` is read only when `order` is given.
 */
export function parseDate(text: string, order?: DateOrder): string | undefined {
  const date = text.length <= 10 && text[0] !== " " ? text.trimEnd() : withoutTime(text);
  let match = /^(\d{4})(\d\d)(\d\d)(?:\.0)?$/.exec(date) ?? /^(\d{4})[/.-](\d\d?)[/.-](\d\d?)$/.exec(date);
  if (match) return calendarDate(Number(match[1]), Number(match[2]), Number(match[3]));

  const readings = dateReadings(date);
  if (readings) return order ? readings[order] : isAmbiguousDate(date) ? undefined : (readings.mdy ?? readings.dmy);

  match = /^(\d\d?)(?:st|nd|rd|th|\.)?[ /-]?([a-z]{3,9})\.?,?[ /-]?(\d{4}|\d\d)$/i.exec(date);
  if (match) return calendarDate(fullYear(match[3]!), monthNumber(match[2]!), Number(match[1]));
  match = /^([a-z]{3,9})\.?[ /-]?(\d\d?)(?:st|nd|rd|th)?(?:, ?|[ /-])(\d{4}|\d\d)$/i.exec(date);
  if (match) return calendarDate(fullYear(match[3]!), monthNumber(match[1]!), Number(match[2]));
  match = /^(\d{4})[ /-]([a-z]{3,9})[ /-](\d\d?)$/i.exec(date);
  if (match) return calendarDate(Number(match[1]), monthNumber(match[2]!), Number(match[3]));

  if (/^[1-5]\d{4}(?:\.\d+)?$/.test(date)) return dateOfTime(SPREADSHEET_EPOCH + Math.floor(Number(date)) * DAY_MS);
  return /^\d{11,13}$/.test(date) && Number(date) % DAY_MS === 0 ? dateOfTime(Number(date)) : undefined;
}

/** The year of a date that names no day: `2016`, `2016-01`, `01/2016`, `Jan 2016`. */
export function parseYear(text: string): number | undefined {
  const date = withoutTime(text);
  const match =
    /^([12])[, ]?(\d{3})(?:\.00?|[/-](?:0?[1-9]|1[0-2]))?$/.exec(date) ??
    /^(?:0?[1-9]|1[0-2]|[a-z]{3,9}\.?)[ /.-]([12])(\d{3})$/i.exec(date);
  return match ? Number(`${match[1]}${match[2]}`) : undefined;
}
