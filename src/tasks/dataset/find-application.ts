import { existsSync } from "node:fs";
import { PatentlabError } from "../../errors.js";
import type { Monitor } from "../../progress.js";
import type { WorkspaceOptions } from "../../workspace/paths.js";
import { readSubmissions, type Submission, type SubmissionOptions, type Submitted } from "./submissions.js";

export interface ApplicationOptions extends WorkspaceOptions, Monitor, Pick<SubmissionOptions, "map"> {
  /** The path of a file that holds one application, the number of one in the corpus, or a record. */
  application: string | object;
}

async function fromCorpus(workspace: string | undefined, id: string): Promise<Submitted> {
  const { openCorpus } = await import("../../corpus/corpus.js");
  const corpus = await openCorpus(workspace);
  const application = await corpus.find(id);
  if (application) return { id: application.id, application };
  throw new PatentlabError(
    "not-found",
    `"${id}" is neither a file nor an application in the corpus. Check the path or the number.`,
  );
}

export async function findApplication(options: ApplicationOptions): Promise<Submitted> {
  const { application, map } = options;
  if (typeof application === "string" && !existsSync(application)) return fromCorpus(options.workspace, application);
  const found: Submission[] = [];
  const source = typeof application === "string" ? { paths: [application], map } : { records: [application] };
  for await (const batch of readSubmissions(source, options)) if (found.push(...batch) > 1) break;
  const [only] = found;
  if (!only || found.length > 1) {
    const count = only ? "more than one application" : "no application";
    throw new PatentlabError(
      "input",
      `${application} holds ${count}. Give a file with one, or import it and give a number.`,
    );
  }
  if ("error" in only) throw new PatentlabError("input", only.error);
  return only;
}
