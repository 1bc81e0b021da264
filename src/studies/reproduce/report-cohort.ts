// The report's balanced sample of G06F17/30: by its authors' own list where that can be had, and else by its rule.
import { readFile } from "node:fs/promises";
import { join } from "node:path";
import type { Cohort } from "../../corpus/cohort.js";
import { countApplications, listApplications } from "../../corpus/list-applications.js";
import { downloadFile } from "../../download/download-file.js";
import { type Connection, Service } from "../../download/service.js";
import { groupRows } from "../../features/group-rows.js";
import { formatCount } from "../../format.js";
import { type Monitor, note } from "../../progress.js";
import { hashToUnit } from "../../random.js";
import { DEFAULT_SEED } from "../../tasks/train-options.js";
import { type WorkspaceOptions, workspacePaths } from "../../workspace/paths.js";
import { orMissing } from "../experiments.js";

const HOST = "https://raw.githubusercontent.com";
const LIST = "RyanOthnielKearns/hupd/afeb0a5803781e7b5220581651dff45bd21a55b8/data/bal_data_files.txt";

export const REPORT_RULE: Cohort = {
  classes: ["G06F17/30"],
  filed: "2005..2017",
  decisions: ["ACCEPTED", "REJECTED"],
  labels: "published",
};

export interface ReportCohortOptions extends WorkspaceOptions, Monitor, Connection {
  /** Apply the report's rule without trying to download its list. */
  offline?: boolean;
  /** The list, if you have it. */
  ids?: string[];
}

async function download({
  workspace,
  baseUrl = HOST,
  fetch,
  wait,
  onProgress,
  signal,
}: ReportCohortOptions): Promise<string[]> {
  const service = new Service(
    { name: "GitHub", baseUrl, fetch, wait, patienceMs: 15_000, retryMs: 1000 },
    { onProgress, signal },
  );
  const path = join(workspacePaths(workspace).downloads, "report", "bal_data_files.txt");
  await downloadFile(service, { url: `${service.baseUrl}/${LIST}`, path });
  return (await readFile(path, "utf8")).match(/\d{8}\.json/g) ?? [];
}

async function byRule(options: ReportCohortOptions): Promise<string[]> {
  const rows: { id: string; decision: string | null; draw: number }[] = [];
  for await (const { id, decision } of listApplications({ ...options, cohort: REPORT_RULE }))
    rows.push({ id, decision, draw: hashToUnit(DEFAULT_SEED, id) });
  rows.sort((a, b) => a.draw - b.draw);
  const classes = [...groupRows(rows, ({ decision }) => decision).values()];
  const size = Math.min(...classes.map(({ length }) => length));
  return classes.flatMap((own) => own.slice(0, size).map((row) => rows[row]!.id)).sort();
}

/** The cohort, and a sentence on how it was chosen. The list serves only if the corpus has most of it. */
export async function reportCohort(options: ReportCohortOptions): Promise<{ cohort: Cohort; origin: string }> {
  const list = options.ids ?? (options.offline ? [] : await orMissing(() => download(options)));
  if ("missing" in list)
    note(options, `The report's list of applications cannot be had, so its rule is applied. ${list.missing}`);
  else if (list.length > 0) {
    const cohort: Cohort = { ids: list, labels: "published" };
    const { applications } = await countApplications({ ...options, cohort });
    const share = `the corpus has ${formatCount(applications)} of the ${formatCount(list.length)} applications in the report's list`;
    if (applications >= list.length / 2) return { cohort, origin: `The cohort is the report's own: ${share}.` };
    note(options, `The report's rule is applied, since ${share}.`);
  }
  const ids = await byRule(options);
  return {
    cohort: ids.length > 0 ? { ids, labels: "published" } : REPORT_RULE,
    origin:
      "The cohort follows the report's rule, not its list: G06F17/30, filed 2005 to 2017, with the larger class cut at random.",
  };
}
