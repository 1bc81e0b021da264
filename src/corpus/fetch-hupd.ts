import { rm } from "node:fs/promises";
import { basename, join, posix } from "node:path";
import { isFinished } from "../download/download-file.js";
import { type HubOptions, openHub } from "../download/hub.js";
import { PatentlabError } from "../errors.js";
import { note } from "../progress.js";
import { HUPD_CARD, HUPD_METADATA, HUPD_SAMPLE, HUPD_YEARS, hupdDownload, hupdYearFile } from "../sources/fetch/hub.js";
import { workspacePaths } from "../workspace/paths.js";
import { type Cohort, filingRange } from "./cohort.js";
import {
  type FetchedFile,
  type FetchOptions,
  type FetchReport,
  type FetchStep,
  fetchFiles,
  lockDownloads,
  narrows,
  requireImportFor,
} from "./fetch-files.js";
import { readManifest } from "./manifest.js";
import { digestOf } from "./text-measures.js";

export interface FetchHupdOptions extends FetchOptions, HubOptions {
  /** The applications filed in January 2016, with their metadata file. */
  sample?: boolean;
  /** The metadata file alone: every application's labels, examiner and art unit, without text. */
  metadata?: boolean;
  /** Keep a cohort's year archives after importing from them. */
  keep?: boolean;
  /** Fetch a cohort's years even if the corpus has them already. */
  again?: boolean;
}

/**
 * Downloads the Harvard USPTO Patent Dataset from the Hugging Face hub: the years that `cohort.filed` names, the
 * sample, the metadata, or with none of these, everything. A narrower cohort is imported a year at a time, and each
 * archive is then deleted. A second call resumes where the first stopped.
 *
 * @example
 * const report = await fetchHupd({ cohort: { classes: ["G06F17/30"], filed: "2011..2016" }, import: true });
 * console.log(report.import?.applications);
 */
export async function fetchHupd(options: FetchHupdOptions = {}): Promise<FetchReport> {
  const { sample, metadata, cohort = {} } = options;
  if (sample && metadata) throw new PatentlabError("usage", "Choose --sample or --metadata, not both.");
  const byYear = !sample && !metadata;
  const beyondYears = byYear ? { ...cohort, filed: undefined } : cohort;
  requireImportFor(beyondYears, options);
  const years = byYear ? yearsOf(cohort.filed) : [];
  // Only the metadata file says which art unit an application is in.
  const withMetadata = metadata || (byYear && (!narrows(cohort) || cohort.artUnits !== undefined));

  const { downloads, corpus } = workspacePaths(options.workspace);
  const hub = openHub(options, options);
  await using _lock = await lockDownloads(options);
  const keptPath = (file: string): string => join(downloads, "hupd", posix.basename(file));
  const steps: FetchStep[] = [];
  const done: FetchedFile[] = [];
  for (const file of sample ? HUPD_SAMPLE : withMetadata ? [HUPD_METADATA] : []) {
    steps.push({ downloads: [await hupdDownload(hub, file, keptPath(file))], cohort });
  }
  const origins = (await readManifest(corpus)).batches.map(({ origin }) => basename(origin));
  for (const year of years) {
    const [file, ofYear] = [hupdYearFile(year), cohortOfYear(cohort, year)];
    const discard = narrows(beyondYears) && !options.keep && !isFinished({ path: keptPath(file) });
    const path = discard ? join(downloads, "hupd", "passing", posix.basename(file)) : keptPath(file);
    // The corpus's own record of its sources says what is done, so the two cannot disagree.
    if (discard && !options.again && origins.includes(`${basename(path)}#${digestOf(JSON.stringify(ofYear))}`)) {
      done.push({ path, size: null, state: "imported" });
      if (!options.dryRun) await rm(path, { force: true });
    } else steps.push({ downloads: [await hupdDownload(hub, file, path)], cohort: ofYear, discard });
  }

  if (steps.some((step) => !step.downloads.every(isFinished))) note(options, `HUPD's terms of use are at ${HUPD_CARD}`);
  // Without a cohort to look up in the metadata, one import does for all.
  const together = [{ downloads: steps.flatMap((step) => step.downloads) }];
  const report = await fetchFiles(hub, steps.some((step) => narrows(step.cohort)) ? steps : together, options);
  if (byYear && !withMetadata && report.import) {
    note(options, "The year archives lack art units and the latest labels. For those, run this again with --metadata.");
  }
  return { ...report, files: [...done, ...report.files] };
}

function yearsOf(filed: string | undefined): number[] {
  if (filed === undefined) return HUPD_YEARS;
  const { from, to } = filingRange(filed);
  const years = HUPD_YEARS.filter((year) => from <= `${year}-12-31` && to >= `${year}-01-01`);
  if (years.length > 0) return years;
  throw new PatentlabError(
    "usage",
    `HUPD has applications filed from ${HUPD_YEARS[0]} to ${HUPD_YEARS.at(-1)}, and none in ${filed}. For other years, use fetch uspto.`,
  );
}

/** Without `filed` where that holds the whole year, so that a wider range later finds this year done. */
function cohortOfYear(cohort: Cohort, year: number): Cohort {
  const { filed, ...rest } = cohort;
  const range = filed === undefined ? undefined : filingRange(filed);
  return !range || (range.from <= `${year}-01-01` && range.to >= `${year}-12-31`) ? rest : cohort;
}
