import { type Cohort, type CohortOptions, describeCohort } from "../corpus/cohort.js";
import { fetchHupd } from "../corpus/fetch-hupd.js";
import { selectCohort } from "../corpus/select-cohort.js";
import { Snapshot } from "../corpus/snapshot.js";
import type { HubOptions } from "../download/hub.js";
import { PatentlabError } from "../errors.js";
import { formatBytes, formatCount, formatDuration, plural } from "../format.js";
import { type Monitor, note, warn } from "../progress.js";
import { MATURE_SHARE } from "../tasks/acceptance/labels.js";
import { ModelFolder } from "../tasks/saved/model-folder.js";
import { buildIndex } from "../tasks/similar/build-index.js";
import { train } from "../tasks/train.js";
import type { WorkspaceOptions } from "../workspace/paths.js";
import { isUnavailable, orUnavailable, type ReviewTask, setupName } from "./advisers.js";
import { MATURE_YEARS } from "./odds.js";

export interface SetupPlan {
  /** The cohort's decided applications with text that the corpus has now. */
  decided: number;
  /** Null where the corpus has enough. */
  fetch: { cohort: Cohort; downloadBytes: number; diskBytes: number } | null;
  /** A rough figure for all of it. */
  seconds: number;
  /** The same in words. */
  summary: string;
}

export interface SetupOptions extends CohortOptions, HubOptions {
  /** Only say what it would cost. */
  dryRun?: boolean;
  /** Asked before anything is downloaded. */
  confirm?: (plan: SetupPlan) => Promise<boolean>;
}

export interface SetupReport {
  plan: SetupPlan;
  /** Each task's model, or why the corpus cannot give one. */
  models: Partial<Record<ReviewTask, { name: string } | { unavailable: string }>>;
  /** How many applications the index has. Null for a dry run. */
  indexed: number | null;
}

/** With this many decided applications in mature years, nothing is fetched. */
const ENOUGH = 500;
/** For the estimate: a 100 Mbit/s line, the speed of import, a large subclass's filings in a year, and the work for each. */
const PACE = { downloadBytes: 12e6, importBytes: 15e6, filings: 15_000, seconds: 0.006 };

/** The cohort's decided applications with text, in all years and in the mature ones. */
async function countDecided(options: CohortOptions): Promise<{ decided: number; mature: number; all: number }> {
  const snapshot = await Snapshot.of(options.workspace);
  using session = await snapshot.connect(options);
  return await session.row(`
    SELECT coalesce(sum(decided), 0)::INTEGER AS decided, coalesce(sum(decided) FILTER (pending <= ${MATURE_SHARE} * filed), 0)::INTEGER AS mature,
      coalesce(sum(filed), 0)::INTEGER AS "all"
    FROM (SELECT count(*) FILTER (decision IN ('ACCEPTED', 'REJECTED')) AS decided, count(*) FILTER (ends_with(decision, 'PENDING')) AS pending, count(*) AS filed
      FROM ${await selectCohort(session, snapshot, options.cohort)} WHERE text_id IS NOT NULL GROUP BY filing_year)`);
}

async function planFor(options: SetupOptions): Promise<SetupPlan> {
  const { cohort = {} } = options;
  const { decided, mature, all } = await countDecided(options);
  const isField = Boolean(cohort.classes?.length || cohort.artUnits?.length);
  if (mature >= ENOUGH || (!isField && all > 0)) {
    const advice =
      mature < ENOUGH
        ? ` Only ${formatCount(mature)} are from years that are mostly decided, which is few for odds. Name your field, as in --class G06F, to fetch more.`
        : "";
    const seconds = 5 + PACE.seconds * all;
    const summary = `The corpus has ${plural(decided, "decided application")} with text in this cohort, so nothing is downloaded. Training and indexing take about ${formatDuration(seconds)}.${advice}`;
    return { decided, fetch: null, seconds, summary };
  }
  if (!isField)
    throw new PatentlabError(
      "usage",
      "Say which field to set up, such as --class G06F. A class, a subclass or several will do.",
    );

  const wanted = { ...cohort, filed: cohort.filed ?? MATURE_YEARS };
  const quiet = { ...options, onProgress: undefined, import: true, dryRun: true };
  const [text, metadata] = [
    await fetchHupd({ ...quiet, cohort: wanted }),
    await fetchHupd({ ...quiet, cohort: wanted, metadata: true }),
  ];
  const [downloadBytes, diskBytes] = [text.downloadBytes + metadata.downloadBytes, text.diskBytes + metadata.diskBytes];
  const seconds =
    downloadBytes / PACE.downloadBytes +
    downloadBytes / PACE.importBytes +
    PACE.seconds * PACE.filings * text.files.length;
  const summary = `This downloads ${formatBytes(downloadBytes)} of HUPD (${describeCohort(wanted)}), needs up to ${formatBytes(diskBytes)} of disk, and takes roughly ${formatDuration(seconds)} at 100 Mbit/s, training included.`;
  return { decided, fetch: { cohort: wanted, downloadBytes, diskBytes }, seconds, summary };
}

/** Trains the default model of each task, unless the one that is there learned from the same rows, and builds the index. */
export async function prepareReviews(
  tasks: readonly ReviewTask[],
  cohort: Cohort,
  context: WorkspaceOptions & Monitor,
): Promise<Omit<SetupReport, "plan">> {
  const { fingerprint } = await Snapshot.of(context.workspace);
  const models: SetupReport["models"] = {};
  for (const task of tasks) {
    const name = setupName(task);
    const old = await new ModelFolder(context.workspace, name).open().catch(() => undefined);
    const isCurrent = old?.corpusFingerprint === fingerprint && JSON.stringify(old.cohort) === JSON.stringify(cohort);
    const mature = task === "acceptance" ? MATURE_SHARE : undefined;
    const result = isCurrent
      ? old
      : await orUnavailable(() => train({ ...context, task, name, cohort, mature, force: true }));
    if (isUnavailable(result)) warn(context, `Reviews will have no new model for ${task}. ${result.unavailable}`);
    models[task] = isUnavailable(result) ? result : { name };
  }
  return { models, indexed: (await buildIndex(context)).applications };
}

/**
 * Makes a workspace ready for reviews in one field: fetches its mature years from HUPD unless the corpus has them,
 * trains the default models and builds the index. It first notes what that costs. Run again, it does what is left.
 *
 * @example
 * await setup({ cohort: { classes: ["G06F"] } });
 */
export async function setup(options: SetupOptions = {}): Promise<SetupReport> {
  const { workspace, onProgress, signal, cohort = {} } = options;
  const plan = await planFor(options);
  if (options.dryRun) return { plan, models: {}, indexed: null };
  note(options, plan.summary);
  if (plan.fetch) {
    if ((await options.confirm?.(plan)) === false)
      throw new PatentlabError("cancelled", "Stopped. Nothing was downloaded.");
    for (const metadata of [true, false])
      await fetchHupd({ ...options, cohort: plan.fetch.cohort, metadata, import: true });
  }
  return {
    plan,
    ...(await prepareReviews(["acceptance", "subject", "art-unit"], cohort, { workspace, onProgress, signal })),
  };
}
