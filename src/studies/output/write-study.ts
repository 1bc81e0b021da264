import { existsSync } from "node:fs";
import { mkdir, readdir, rm } from "node:fs/promises";
import { basename, join, resolve } from "node:path";
import * as z from "zod";
import { PatentlabError } from "../../errors.js";
import { VERSION } from "../../package.js";
import { GENERATED_NOTICE } from "../../patent/application.js";
import { isPartial, replaceFile, replaceJson } from "../../workspace/durable.js";
import { readStored } from "../../workspace/stored.js";
import type { Study } from "../study.js";
import { toCsv, toHtml, toLatex, toMarkdown } from "./documents.js";

export const STUDY_FILE = "study.json";
const writtenSchema = z.object({ version: z.literal(1), files: z.array(z.string()) });

/** Refuses a folder that holds files and no study, so that nothing of the user's is overwritten. */
export async function checkStudyFolder(folder: string): Promise<void> {
  if (!existsSync(folder) || existsSync(join(folder, STUDY_FILE)) || (await readdir(folder)).every(isPartial)) return;
  throw new PatentlabError("usage", `${resolve(folder)} holds other files. Give --out a new or empty folder.`);
}

/**
 * Writes `study.json`, `report.html`, `tables.md`, `tables.tex`, a CSV file for each table and an SVG file for each
 * chart, in place of any study that the folder held. Returns their paths.
 *
 * @example
 * await writeStudy(await studyRates({ cohort: { classes: ["G06Q"] } }), "g06q-rates");
 */
export async function writeStudy(study: Study, folder: string): Promise<string[]> {
  await checkStudyFolder(folder);
  const drawer = study.charts.length > 0 ? await import("../../charts/draw.js") : undefined;
  const svgs = study.charts.map((chart) => drawer!.drawChart(chart, study.generated ? GENERATED_NOTICE : undefined));
  const files = new Map<string, string>([
    ["report.html", toHtml(study, svgs)],
    ["tables.md", toMarkdown(study)],
    ["tables.tex", toLatex(study)],
    ...study.tables
      .filter(({ rows }) => rows.length > 0)
      .map((table) => [`${table.id}.csv`, toCsv(table, study.generated)] as const),
    ...study.charts.map(({ id }, index) => [`${id}.svg`, svgs[index]!] as const),
  ]);
  const path = join(folder, STUDY_FILE);
  const earlier = existsSync(path) ? (await readStored(path, writtenSchema)).files : [];
  await mkdir(folder, { recursive: true });
  const record = (names: string[]): Promise<void> =>
    replaceJson(path, { version: 1, patentlabVersion: VERSION, ...study, files: names });
  // At every moment study.json is whole, and lists every file that a study may have left here.
  await record([...new Set([...earlier, ...files.keys()])]);
  for (const name of earlier) await rm(join(folder, basename(name)), { force: true });
  for (const [name, content] of files) await replaceFile(join(folder, basename(name)), content);
  await record([...files.keys()]);
  return [STUDY_FILE, ...files.keys()].map((name) => resolve(folder, name));
}
