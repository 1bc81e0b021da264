import { existsSync } from "node:fs";
import { Option } from "commander";
import { PatentlabError } from "../errors.js";
import { note, plural, warn } from "../progress.js";
import { manifestPath } from "../search/manifest.js";
import { workspacePaths } from "../workspace/paths.js";
import type { Environment } from "./run.js";

export function noIndexOption(): Option {
  return new Option("--no-index", "leave the search index as it is, to update it later");
}

/** Brings the search index up to date, if there is one. The import has been committed, so a failure here only warns. */
export async function followCorpus(environment: Environment): Promise<void> {
  if (!existsSync(manifestPath(workspacePaths(environment.workspace).index))) return;
  const { buildIndex } = await import("../tasks/similar/build-index.js");
  try {
    const { applications } = await buildIndex(environment);
    note(environment, `The search index is up to date, with ${plural(applications, "application")}.`);
  } catch (error) {
    if (!(error instanceof PatentlabError) || error.code === "cancelled") throw error;
    warn(environment, `The search index was not updated; \`patentlab index\` does that. ${error.message}`);
  }
}
