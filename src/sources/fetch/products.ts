// Which of a bulk product's files to take. Only names that match these patterns become paths on disk.
import { PatentlabError } from "../../errors.js";
import type { ProductFile } from "./portal.js";

/** The weekly zips published from one day to another, oldest first. A reissued week (`_r1`) replaces the original. */
export function weeklyFiles(files: readonly ProductFile[], from: string, to: string): ProductFile[] {
  const weeks = new Map<string, { issue: number; file: ProductFile }>();
  for (const file of files) {
    const match = /^i?pa(\d\d)(\d\d)(\d\d)(?:_r(\d+))?\.zip$/i.exec(file.fileName);
    if (!match) continue;
    const [day, issue] = [`20${match[1]}-${match[2]}-${match[3]}`, Number(match[4] ?? 0)];
    if (day >= from && day <= to && issue > (weeks.get(day)?.issue ?? -1)) weeks.set(day, { issue, file });
  }
  return [...weeks.keys()].sort().map((day) => weeks.get(day)!.file);
}

/** A release is named for the year folder that holds it. */
function releaseOf(file: ProductFile): number {
  return Number(/\/(\d{4})\/[^/]+$/.exec(file.fileDownloadURI)?.[1] ?? file.fileDataToDate?.slice(0, 4));
}

/** These tables of one PatEx release, as zipped CSV. Without `wanted`, of the newest release. */
export function patexFiles(
  files: readonly ProductFile[],
  tables: readonly string[],
  wanted?: number,
): { release: number; files: ProductFile[] } {
  const named = (table: string): ProductFile[] =>
    files.filter((file) => file.fileName.toLowerCase() === `${table}.csv.zip`);
  const releases = named("application_data")
    .map(releaseOf)
    .filter(Number.isInteger)
    .sort((a, b) => a - b);
  const release = wanted ?? releases.at(-1);
  if (release === undefined) {
    throw new PatentlabError(
      "network",
      "The USPTO's portal lists no application_data.csv.zip for PatEx. Download PatEx from https://data.uspto.gov and import it.",
    );
  }
  const chosen = tables.map((table) => {
    const file = named(table).find((candidate) => releaseOf(candidate) === release);
    if (file) return file;
    throw new PatentlabError(
      "not-found",
      `The USPTO's portal has no ${table}.csv.zip for PatEx ${release}. Choose a --release from: ${releases.join(", ")}.`,
    );
  });
  return { release, files: chosen };
}
