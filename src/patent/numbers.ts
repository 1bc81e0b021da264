// One document has many spellings. Each parser takes the usual ones and gives the corpus's form, or undefined.
import type { ApplicationRecord } from "./application.js";

const LONGEST_SPELLING = 48;

/** Upper case, without the punctuation that spellings differ in, and without the `.0` of a float column. */
function squeeze(text: string): string {
  if (text.length > LONGEST_SPELLING) return "";
  return text
    .trim()
    .replace(/\.00?$/, "")
    .replace(/[\s,./'’\u2010-\u2015-]/g, "")
    .toUpperCase();
}

/**
 * `14/123,456`, `US14123456` or DOCDB's `US 201414123456 A` as `14123456`; international ones as `PCT/US99/13050`.
 * Seven digits have lost their leading zero. DOCDB's older `US 65784810 A` is a serial number and a year without
 * the series code, so it names no one application.
 */
export function parseApplicationNumber(text: string): string | undefined {
  const squeezed = squeeze(text);
  const domestic = /^(?:US)?(\d{7,8})$/.exec(squeezed) ?? /^(?:US)?(?:19|20)\d\d(\d{8})[APF]?$/.exec(squeezed);
  if (domestic) return domestic[1]!.padStart(8, "0");
  const international = /^PCT([A-Z]{2})(?:(?:19|20)(\d\d)0?|(\d\d)0?)(\d{5,6})$/.exec(squeezed);
  if (!international) return undefined;
  const [, office, fullYear, shortYear, serial] = international;
  return `PCT/${office}${fullYear ?? shortYear}/${serial}`;
}

/**
 * `US 2011/0002889 A1`, DOCDB's `US-2011002889-A1` or HUPD's `US20110002889A1-20110106` as `US20110002889A1`.
 * A number without a kind code is the first publication, A1.
 */
export function parsePublicationNumber(text: string): string | undefined {
  const match = /^(?:US)?(20\d\d)(\d{6,7})(?:([AP]\d)(?:\d{8})?|A)?$/.exec(squeeze(text));
  return match ? `US${match[1]}${match[2]!.padStart(7, "0")}${match[3] ?? "A1"}` : undefined;
}

/** `US 10,918,535 B2` as `10918535`. Design, plant and reissue patents keep their letters: `D654321`, `RE45123`. */
export function parsePatentNumber(text: string): string | undefined {
  const match = /^(?:US)?(D|PP|RE|H|T|X)?0*([1-9]\d{0,7})(?:[ABCEHPS]\d?)?$/.exec(squeeze(text));
  return match ? `${match[1] ?? ""}${match[2]}` : undefined;
}

/** Whether a number opens with the code of one of the other large offices, as `EP 2278034 A1` does. */
export function isForeignNumber(text: string): boolean {
  return /^(?:AT|AU|BR|CA|CH|CN|DE|DK|EA|EP|ES|FR|GB|HK|IL|IN|IT|JP[HS]?|KR|MX|NL|NZ|RU|SE|SG|TWI?|WO|ZA)\d{5}/.test(
    squeeze(text),
  );
}

/** The application number, else the publication number, else `US` and the patent number, else a table's own id. */
export function recordId(record: ApplicationRecord): string | undefined {
  const { application_number, publication_number, patent_number, id } = record;
  return application_number ?? publication_number ?? (patent_number === undefined ? id : `US${patent_number}`);
}

/**
 * The ids that something a user typed may mean, likeliest first. Eight bare digits may be an application or a patent;
 * `14123456.json` is HUPD's file for an application.
 */
export function idCandidates(text: string): string[] {
  const typed = text.trim();
  const number = typed.replace(/\.(?:json|xml)$/i, "");
  const patent = /^\d{1,4}$|\/|\.json$/i.test(typed) ? undefined : parsePatentNumber(number);
  const candidates = [typed, parseApplicationNumber(number), parsePublicationNumber(number), patent && `US${patent}`];
  return [...new Set(candidates.filter((id) => id !== undefined && id !== ""))] as string[];
}
