import { writeFileSync } from "node:fs";
import { join } from "node:path";
import { importFiles } from "../../src/corpus/import-files.js";
import { generateApplications } from "../../src/sources/generator/generate-applications.js";
import { temporaryFolder } from "./folders.js";

export const generated = (options) => [...generateApplications({ seed: 1, ...options })];

export function writeJsonLines(records, name = "records.jsonl") {
  const path = join(temporaryFolder(), name);
  writeFileSync(path, records.map((record) => `${JSON.stringify(record)}\n`).join(""));
  return path;
}

/** A new workspace that holds these records. */
export async function workspaceWith(records) {
  const workspace = temporaryFolder();
  await importFiles({ workspace, paths: [writeJsonLines(records)], strict: true });
  return workspace;
}

/** An application with a new label, and without the fields from which the old one could be derived. */
export function relabelled(application, decision) {
  const {
    appl_status_desc,
    appl_status_code,
    published_decision,
    patent_number,
    patent_issue_date,
    abandon_date,
    ...rest
  } = application;
  return { ...rest, decision };
}

export async function collect(results) {
  const all = [];
  for await (const result of results) all.push(result);
  return all;
}
