import { existsSync } from "node:fs";
import { PatentlabError } from "../../errors.js";
import { plural } from "../../format.js";
import { type Monitor, note, warn } from "../../progress.js";
import { manifestPath } from "../../search/manifest.js";
import { type WorkspaceOptions, workspacePaths } from "../../workspace/paths.js";

/** Brings the search index up to date, if there is one. The corpus has been committed, so a failure here only warns. */
export async function updateAnyIndex(context: WorkspaceOptions & Monitor): Promise<void> {
  if (!existsSync(manifestPath(workspacePaths(context.workspace).index))) return;
  const { buildIndex } = await import("./build-index.js");
  try {
    const { applications } = await buildIndex(context);
    note(context, `The search index is up to date, with ${plural(applications, "application")}.`);
  } catch (error) {
    if (!(error instanceof PatentlabError) || error.code === "cancelled") throw error;
    warn(context, `The search index was not updated; \`patentlab index\` does that. ${error.message}`);
  }
}
