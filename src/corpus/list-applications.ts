import { PatentlabError } from "../errors.js";
import { type WorkspaceOptions, workspacePaths } from "../workspace/paths.js";
import type { CohortOptions } from "./cohort.js";
import { type CohortRow, type FoundApplication, openCorpus, readMetadata } from "./corpus.js";
import { selectCohort } from "./select-cohort.js";
import type { Session } from "./session.js";
import { Snapshot } from "./snapshot.js";

export interface ApplicationCount {
  applications: number;
  /** Of those, how many come from the generator. */
  generatedApplications: number;
}

/**
 * A cohort's metadata, in id order.
 *
 * @example
 * for await (const { id, title } of listApplications({ cohort: { filed: "2016" }, limit: 10 })) console.log(id, title);
 */
export async function* listApplications(options: CohortOptions & { limit?: number } = {}): AsyncGenerator<CohortRow> {
  const { workspace, cohort = {}, limit } = options;
  if (limit !== undefined && !(Number.isSafeInteger(limit) && limit >= 0)) {
    throw new PatentlabError("usage", `--limit is ${limit}. Give a whole number, 0 or more.`);
  }
  for await (const rows of readMetadata(await Snapshot.of(workspace), cohort, options, limit)) yield* rows;
}

/**
 * The size of a cohort.
 *
 * @example
 * const { applications } = await countApplications({ cohort: { classes: ["G06F17/30"] } });
 */
export async function countApplications(options: CohortOptions = {}): Promise<ApplicationCount> {
  const snapshot = await Snapshot.of(options.workspace);
  using session = await snapshot.connect(options);
  return await countRows(session, await selectCohort(session, snapshot, options.cohort));
}

export function countRows(session: Session, rows: string): Promise<ApplicationCount> {
  return session.row(
    `SELECT count(*) AS applications, count(*) FILTER ("generated") AS "generatedApplications" FROM ${rows}`,
  );
}

/**
 * One application with its text, by any of its numbers in any usual spelling. Fails with `not-found` if there is none.
 *
 * @example
 * const { claims } = await getApplication({ id: "14/123,456" });
 */
export async function getApplication({ workspace, id }: WorkspaceOptions & { id: string }): Promise<FoundApplication> {
  const corpus = await openCorpus(workspace);
  const application = await corpus.find(id);
  if (application) return application;
  const remedy = corpus.size > 0 ? "patentlab list shows what it has" : "It is empty; fill it with patentlab import";
  throw new PatentlabError("not-found", `${workspacePaths(workspace).corpus} has no application "${id}". ${remedy}.`);
}
