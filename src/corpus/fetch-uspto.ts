import { mkdir } from "node:fs/promises";
import { dirname, join } from "node:path";
import type { Download } from "../download/download-file.js";
import type { Service } from "../download/service.js";
import { PatentlabError } from "../errors.js";
import { formatBytes, plural } from "../format.js";
import { parseDate } from "../patent/dates.js";
import { parseApplicationNumber } from "../patent/numbers.js";
import { note, startStep, warn } from "../progress.js";
import { listProduct, openPortal, type PortalOptions, productDownload } from "../sources/fetch/portal.js";
import { lookUpApplication, type PortalApplication } from "../sources/fetch/portal-application.js";
import { weeklyFiles } from "../sources/fetch/products.js";
import { replaceFile } from "../workspace/durable.js";
import { workspacePaths } from "../workspace/paths.js";
import { type FetchOptions, type FetchReport, fetchFiles, lockDownloads, requireImportFor } from "./fetch-files.js";
import { digestOf } from "./text-measures.js";

const USUAL_APPLICATION_BYTES = 150_000;

export interface FetchUsptoOptions extends FetchOptions, PortalOptions {
  /** The first year, month or day of publication: `2024`, `2024-03`, `2024-03-07`. */
  from?: string;
  /** The last. Default: the newest week. */
  to?: string;
  /** Application numbers, in place of dates. Without either, `cohort.ids` are taken for these. */
  applications?: readonly string[];
}

export interface FetchUsptoReport extends FetchReport {
  /** The application numbers that the portal does not have. */
  notFound: string[];
}

/**
 * Downloads published applications from the USPTO's Open Data Portal, which needs a key: the weekly files of a range
 * of publication dates, or single applications with their current status.
 *
 * @example
 * await fetchUspto({ from: "2024-01", to: "2024-03", cohort: { classes: ["G06N"] }, import: true });
 * await fetchUspto({ applications: ["17/248,024"], import: true });
 */
export async function fetchUspto(options: FetchUsptoOptions): Promise<FetchUsptoReport> {
  const { from, to, applications = [] } = options;
  const idsAreApplications = from === undefined && applications.length === 0;
  const { ids = [], ...withoutIds } = options.cohort ?? {};
  const numbers = [...new Set((idsAreApplications ? ids : applications).map(applicationNumber))];
  if (numbers.length > 0 ? (from ?? to) !== undefined : from === undefined) {
    throw new PatentlabError("usage", "Give either application numbers, or publication dates with --from and --to.");
  }
  const cohort = idsAreApplications ? withoutIds : options.cohort;
  requireImportFor(cohort, options);
  const days = from === undefined ? undefined : publicationDays(from, to);

  const portal = openPortal(options, options);
  await using _lock = await lockDownloads(options);
  const folder = join(workspacePaths(options.workspace).downloads, "uspto");
  const { notFound, ...step } = days
    ? { downloads: await weeks(portal, days, folder), notFound: [] }
    : await singleApplications(portal, numbers, folder, options.dryRun);
  return { ...(await fetchFiles(portal, [{ ...step, cohort }], options)), notFound };
}

function applicationNumber(typed: string): string {
  const number = parseApplicationNumber(typed);
  if (number && /^\d+$/.test(number)) return number;
  throw new PatentlabError("usage", `"${typed}" is not a US application number. Write it like 17248024 or 17/248,024.`);
}

function publicationDays(from: string, to: string | undefined): [string, string] {
  const first = dayOf("--from", from, "first");
  const last = to === undefined ? new Date().toISOString().slice(0, 10) : dayOf("--to", to, "last");
  if (first <= last) return [first, last];
  throw new PatentlabError(
    "usage",
    `--from ${from} is after ${to === undefined ? "today" : `--to ${to}`}. Give an earlier date.`,
  );
}

function dayOf(flag: string, typed: string, end: "first" | "last"): string {
  const [, year, month] = /^(\d{4})(?:-(0?[1-9]|1[0-2]))?$/.exec(typed.trim()) ?? [];
  if (year) {
    const time = end === "first" ? Date.UTC(+year, +(month ?? 1) - 1, 1) : Date.UTC(+year, +(month ?? 12), 0);
    return new Date(time).toISOString().slice(0, 10);
  }
  const day = /^\d{5}$/.test(typed) ? undefined : parseDate(typed);
  if (day) return day;
  throw new PatentlabError(
    "usage",
    `${flag} "${typed}" is not a year, a month or a day. Write it like 2024, 2024-03 or 2024-03-07.`,
  );
}

async function weeks(portal: Service, [from, to]: [string, string], folder: string): Promise<Download[]> {
  const files = weeklyFiles(
    await listProduct(portal, "APPXML", { fileDataFromDate: from, fileDataToDate: to }),
    from,
    to,
  );
  if (files.length > 0) return files.map((file) => productDownload(portal, file, join(folder, file.fileName)));
  throw new PatentlabError(
    "not-found",
    `The USPTO's portal has no weekly file from ${from} to ${to}. They appear on Thursdays, since 2001-03-15; widen the range.`,
  );
}

async function singleApplications(
  portal: Service,
  numbers: readonly string[],
  folder: string,
  dryRun = false,
): Promise<{ downloads: Download[]; written: string[]; notFound: string[] }> {
  const { monitor } = portal;
  const size = formatBytes(numbers.length * USUAL_APPLICATION_BYTES);
  note(
    monitor,
    `${plural(numbers.length, "application")} to look up. At their usual size, that is ${size} to download and to store.`,
  );
  const report = startStep(monitor, "Looking up", "applications", numbers.length);
  const found: PortalApplication[] = [];
  const downloads: Download[] = [];
  const written: string[] = [];
  const notFound: string[] = [];
  for (const [index, number] of numbers.entries()) {
    const application = await lookUpApplication(portal, number);
    if (application) found.push(application);
    else notFound.push(number);
    if (application?.xmlUrl)
      downloads.push({ url: application.xmlUrl, path: join(folder, "applications", `${number}.xml`), optional: true });
    else
      warn(
        monitor,
        `${number}: ${application ? "it was not published, so it has a status and no text" : "the portal does not have it"}.`,
      );
    report(index + 1);
  }
  if (found.length === 0) {
    throw new PatentlabError(
      "not-found",
      "The USPTO's portal has none of these. Check that they are application numbers, and public.",
    );
  }
  // A status changes, so it is asked for every time. Its file is named for its content, and so is never replaced.
  const events = found.flatMap(({ transactions }) => transactions);
  const tables = {
    "status.jsonl": found.map(({ status }) => `${JSON.stringify(status)}\n`).join(""),
    "transactions.csv": events.length > 0 ? `application_number,event_code\n${events.join("")}` : "",
  };
  for (const [name, lines] of Object.entries(tables)) {
    if (lines === "" || dryRun) continue;
    const path = join(folder, "status", name.replace(".", `-${digestOf(lines)}.`));
    await mkdir(dirname(path), { recursive: true });
    await replaceFile(path, lines);
    written.push(path);
  }
  return { downloads, written, notFound };
}
