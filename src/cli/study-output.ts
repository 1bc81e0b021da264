import { join } from "node:path";
import { Option } from "commander";
import { formatCount, shorten } from "../format.js";
import { note } from "../progress.js";
import { introductionOf, layOut } from "../studies/output/layout.js";
import type { Study } from "../studies/study.js";
import { workspacePaths } from "../workspace/paths.js";
import { print, printJson, table } from "./output.js";
import type { Environment } from "./run.js";

const ROWS_SHOWN = 30;
const CELL_CHARACTERS = 72;

export function outOption(usual: string): Option {
  return new Option("--out <folder>", `where to write JSON, CSV, Markdown, LaTeX, SVG and HTML (default: ${usual})`);
}

export const studyFolder = ({ workspace }: Environment, kind: string): string =>
  join(workspacePaths(workspace).studies, kind);

function renderStudy(study: Study): string {
  // A table of the papers is what was asked for, however long.
  const most = study.kind === "reproduce" ? Number.POSITIVE_INFINITY : ROWS_SHOWN;
  const tables = study.tables.map(layOut).map(({ title, header, rows, notes }) => {
    const shown = rows.slice(0, most).map((cells) => cells.map((cell) => shorten(cell, CELL_CHARACTERS)));
    const rest =
      rows.length > most
        ? [`... and ${formatCount(rows.length - most)} more rows, which the files and --json have`]
        : [];
    return [title, ...(rows.length > 0 ? [table(header, shown)] : []), ...rest, ...notes].join("\n");
  });
  return [[study.title, ...introductionOf(study)].join("\n"), ...tables].join("\n\n");
}

/** Runs a study, prints it, and writes it into `folder` if there is one. The folder is checked first. */
export async function presentStudy(
  work: () => Promise<Study>,
  folder: string | undefined,
  environment: Environment,
  json: boolean,
): Promise<void> {
  const writer = folder === undefined ? undefined : await import("../studies/output/write-study.js");
  await writer?.checkStudyFolder(folder!);
  const study = await work();
  const files = await writer?.writeStudy(study, folder!);
  await (json ? printJson(study) : print(renderStudy(study)));
  if (files) note(environment, `Wrote ${files[1]} and ${files.length - 1} files beside it.`);
}
