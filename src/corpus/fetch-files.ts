// What every fetch shares: say the sizes, check the disk, download, and import.
import { existsSync } from "node:fs";
import { rm, statfs } from "node:fs/promises";
import { dirname, join } from "node:path";
import { bytesToFetch, type Download, downloadFile, isFinished } from "../download/download-file.js";
import type { Service } from "../download/service.js";
import { PatentlabError } from "../errors.js";
import { formatBytes, plural } from "../format.js";
import { type Monitor, note, warn } from "../progress.js";
import { acquireLock } from "../workspace/lock.js";
import { type WorkspaceOptions, workspacePaths } from "../workspace/paths.js";
import type { Cohort } from "./cohort.js";
import { cohortConditions } from "./cohort-conditions.js";
import { type ImportReport, importFiles } from "./import-files.js";
import { addTally } from "./import-tally.js";

export interface FetchOptions extends WorkspaceOptions, Monitor {
  /** Import what was fetched. */
  import?: boolean;
  /** Import only these applications. */
  cohort?: Cohort;
  /** Only look up the files and their sizes. */
  dryRun?: boolean;
}

export interface FetchedFile {
  path: string;
  /** Null where the service does not say. */
  size: number | null;
  /**
   * - `planned`: a dry run would fetch it.
   * - `downloaded`: by this run.
   * - `present`: an earlier run downloaded it.
   * - `discarded`: this run downloaded it, imported the cohort, and deleted it.
   * - `imported`: an earlier run did that, so it was not fetched.
   */
  state: "planned" | "downloaded" | "present" | "discarded" | "imported";
}

export interface FetchReport {
  files: FetchedFile[];
  /** What remained to be downloaded when the run began. */
  downloadBytes: number;
  /** The disk that this needs at most, with an estimate for the corpus if it imports. */
  diskBytes: number;
  import: ImportReport | null;
}

/** Files that are downloaded and then imported together. */
export interface FetchStep {
  downloads: Download[];
  /** Files that were already written from the service's replies. */
  written?: string[];
  cohort?: Cohort;
  /** Delete them once they are imported. */
  discard?: boolean;
}

/** Whether a cohort leaves anything out. Throws if it cannot be meant, so that this is known before a long download. */
export function narrows(cohort: Cohort = {}): boolean {
  return cohortConditions(cohort).length > 0 || cohort.ids !== undefined || cohort.where !== undefined;
}

export function requireImportFor(cohort: Cohort | undefined, options: FetchOptions): void {
  if (narrows(cohort) && !options.import) {
    throw new PatentlabError("usage", "Files are downloaded whole, and a cohort is chosen on import. Add --import.");
  }
}

/** Two fetches at once could write to one file, and the portal allows a key one request at a time. */
export function lockDownloads(options: FetchOptions): Promise<AsyncDisposable> | undefined {
  return options.dryRun
    ? undefined
    : acquireLock(join(workspacePaths(options.workspace).downloads, ".lock"), "a fetch");
}

const sum = (values: number[]): number => values.reduce((total, value) => total + value, 0);

export async function fetchFiles(
  service: Service,
  steps: readonly FetchStep[],
  options: FetchOptions,
): Promise<FetchReport> {
  const report: FetchReport = { files: [], ...(await announce(steps, options)), import: null };
  for (const { downloads, written = [], cohort, discard } of steps) {
    const paths = [...written];
    for (const download of downloads) {
      const fetched = options.dryRun ? "planned" : discard ? "discarded" : "downloaded";
      const state = isFinished(download) && fetched !== "discarded" ? "present" : fetched;
      if (!options.dryRun) await downloadFile(service, download);
      if (!options.dryRun && !isFinished(download)) continue;
      paths.push(download.path);
      report.files.push({ path: download.path, size: download.size ?? null, state });
    }
    for (const path of written) report.files.push({ path, size: null, state: "downloaded" });
    if (options.dryRun || !options.import || paths.length === 0) continue;
    const { workspace, onProgress, signal } = options;
    report.import = combined(report.import, await importFiles({ workspace, onProgress, signal, paths, cohort }));
    if (discard) await Promise.all(paths.map((path) => rm(path)));
  }
  return report;
}

async function announce(
  steps: readonly FetchStep[],
  options: FetchOptions,
): Promise<{ downloadBytes: number; diskBytes: number }> {
  const bytesOf = ({ downloads }: FetchStep): number => sum(downloads.map(bytesToFetch));
  const downloadBytes = sum(steps.map(bytesOf));
  const kept = sum(steps.filter((step) => !step.discard).map(bytesOf));
  const forFiles = kept + Math.max(0, ...steps.filter((step) => step.discard).map(bytesOf));
  // The corpus is compressed text too, so it is taken to be as large as its sources. A cohort's share is unknown.
  const forCorpus = options.import ? kept : 0;
  const sizes = { downloadBytes, diskBytes: forFiles + forCorpus };
  const wanted = steps.flatMap(({ downloads }) => downloads).filter((download) => !isFinished(download));
  if (wanted.length === 0) return sizes;

  const folder = workspacePaths(options.workspace).downloads;
  const free = await freeBytes(folder);
  const besides = options.import && kept < downloadBytes ? " besides the cohort itself" : "";
  if (downloadBytes > 0) {
    note(
      options,
      `${plural(wanted.length, "file")} to download, ${formatBytes(downloadBytes)}. That needs about ${formatBytes(sizes.diskBytes)} of disk${besides}, and ${formatBytes(free)} is free.`,
    );
  }
  if (forFiles > free && !options.dryRun) {
    throw new PatentlabError(
      "storage",
      `${folder}: the download needs ${formatBytes(forFiles)}, and only ${formatBytes(free)} is free. Free some space, fetch less, or choose another disk with -w.`,
    );
  }
  if (sizes.diskBytes > free) warn(options, "the disk may fill up. What is finished by then is kept.");
  return sizes;
}

async function freeBytes(folder: string): Promise<number> {
  if (!existsSync(folder) && dirname(folder) !== folder) return freeBytes(dirname(folder));
  const { bavail, bsize } = await statfs(folder);
  return bavail * bsize;
}

function combined(earlier: ImportReport | null, latest: ImportReport): ImportReport {
  if (!earlier) return latest;
  const { applications, generatedApplications, fingerprint } = latest;
  const total = { ...earlier, applications, generatedApplications, fingerprint };
  addTally(total, latest);
  for (const key of ["files", "unchangedFiles", "added"] as const) total[key] += latest[key];
  return total;
}
