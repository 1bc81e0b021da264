// Cuts an import's files into the units that are read, staged and skipped together.
import { resolve } from "node:path";
import { hashToUnit } from "../random.js";
import { type InputFile, isSingleDocument } from "../sources/list-files.js";
import { digestOf } from "./text-measures.js";

const MEAN_RUN = 2000;

export interface Unit {
  files: InputFile[];
  bytes: number;
  /** The same for every version of the file. */
  origin: string;
  /** Changes when a file does, or anything else that decides what is read from it. */
  signature: string;
}

/**
 * A table or an archive is a unit by itself, and small files go in runs. A run ends where a file's name says so, and not
 * after a count, so that a new file in a folder changes one run only.
 */
export function planImport(files: readonly InputFile[], scope: string, settings: string): Unit[] {
  const runs: InputFile[][] = [];
  let open: InputFile[] | undefined;
  for (const file of files) {
    const small = isSingleDocument(file);
    if (!open || !small) {
      open = [];
      runs.push(open);
    }
    open.push(file);
    if (!small || hashToUnit(0, resolve(file.path)) < 1 / MEAN_RUN) open = undefined;
  }
  return runs.map((run) => ({
    files: run,
    bytes: run.reduce((sum, file) => sum + file.size, 0),
    origin: `${resolve(run[0]!.path)}${scope}`,
    signature: digestOf(
      JSON.stringify([scope, settings, run.map(({ path, size, stamp }) => [resolve(path), size, stamp])]),
    ),
  }));
}
