// The studies that `study` and `reproduce` left in a workspace.
import { existsSync } from "node:fs";
import { readdir } from "node:fs/promises";
import { join } from "node:path";
import * as z from "zod";
import { PatentlabError } from "../../errors.js";
import { type WorkspaceOptions, workspacePaths } from "../../workspace/paths.js";
import { readStored } from "../../workspace/stored.js";
import type { Study } from "../study.js";
import { STUDY_FILE } from "./write-study.js";

const studySchema = z.object({
  version: z.literal(1),
  kind: z.string(),
  title: z.string(),
  cohort: z.string(),
  generated: z.boolean(),
  tables: z.array(
    z.looseObject({
      id: z.string(),
      title: z.string(),
      columns: z.array(z.looseObject({})),
      rows: z.array(z.array(z.unknown())),
    }),
  ),
  charts: z.array(z.looseObject({ id: z.string(), title: z.string(), kind: z.string() })),
  notes: z.array(z.string()),
});

async function savedFiles({ workspace }: WorkspaceOptions): Promise<Map<string, string>> {
  const { studies } = workspacePaths(workspace);
  const names = existsSync(studies) ? (await readdir(studies)).sort() : [];
  return new Map(
    names.map((name) => [name, join(studies, name, STUDY_FILE)] as const).filter(([, path]) => existsSync(path)),
  );
}

export async function readStudy(options: WorkspaceOptions & { name: string }): Promise<Study> {
  const path = (await savedFiles(options)).get(options.name);
  if (!path)
    throw new PatentlabError("not-found", `There is no saved study "${options.name}". \`patentlab study\` makes one.`);
  return (await readStored(path, studySchema)) as unknown as Study;
}

/** One that cannot be read is listed by its name, and says why when it is opened. */
export async function listStudies(
  options: WorkspaceOptions,
): Promise<{ name: string; title: string; cohort: string | null }[]> {
  const list = [];
  for (const [name, path] of await savedFiles(options)) {
    const { title, cohort } = await readStored(path, studySchema).catch(() => ({ title: name, cohort: null }));
    list.push({ name, title, cohort });
  }
  return list;
}
