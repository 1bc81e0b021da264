// From the paths that a user gave to the files to read, each with its format.
import { readdirSync, realpathSync, type Stats, statSync } from "node:fs";
import { join, resolve } from "node:path";
import { hasCode, PatentlabError } from "../errors.js";
import { breathe, type Monitor } from "../progress.js";

export type Format = "json" | "tar" | "xml" | "zip" | "table";

const FORMATS: readonly (readonly [RegExp, Format])[] = [
  [/\.json(?:\.gz)?$/i, "json"],
  [/\.(?:tar|tar\.gz|tgz)$/i, "tar"],
  [/\.xml(?:\.gz)?$/i, "xml"],
  [/\.zip$/i, "zip"],
  [/\.(?:csv|tsv|txt|xlsx|parquet|jsonl|ndjson|feather)(?:\.gz)?$/i, "table"],
];
const KNOWN = ".json, .tar.gz, .xml, .zip, .csv, .tsv, .txt, .xlsx, .parquet, .jsonl or .feather";
/** What lies beside data and is none: hidden files, macOS's and Office's own, and notes. */
const CLUTTER = /(?:^|\/)(?:\.[^/.]|~\$|__MACOSX(?:\/|$)|(?:readme|licen[sc]e)[^/]*\.txt$)/i;
const SINGLE_DOCUMENT_BYTES = 4e6;

export interface InputFile {
  path: string;
  format: Format;
  size: number;
  /** Changes when the file does. */
  stamp: string;
  /** Whether the user named it, and not a folder above it. */
  named: boolean;
}

export function formatOf(name: string): Format | undefined {
  return FORMATS.find(([pattern]) => pattern.test(name))?.[1];
}

export function isClutter(name: string): boolean {
  return CLUTTER.test(name);
}

/** Whether a file is of the kind that comes by the thousand, one for each application. */
export function isSingleDocument({ format, size }: InputFile): boolean {
  return (format === "json" || format === "xml") && size < SINGLE_DOCUMENT_BYTES;
}

/** The files in order, with folders sorted by name, and the number of other files in them. The folder `skip` is left out. */
export async function listFiles(
  paths: readonly string[],
  monitor: Monitor,
  skip?: string,
): Promise<{ files: InputFile[]; others: number }> {
  if (paths.length === 0) throw new PatentlabError("usage", "Give at least one file or folder to read.");
  const files: InputFile[] = [];
  let others = 0;
  const add = (path: string, format: Format, stats: Stats, named: boolean): void => {
    files.push({ path, format, size: stats.size, stamp: `${stats.mtimeMs} ${stats.ctimeMs}`, named });
  };
  const walk = async (folder: string, above: readonly string[]): Promise<void> => {
    const real = realpathSync(folder);
    if (above.includes(real) || resolve(folder) === skip) return;
    for (const [index, name] of readdirSync(folder).sort().entries()) {
      if (index % 1000 === 0) await breathe(monitor);
      if (isClutter(name)) continue;
      const path = join(folder, name);
      const stats = statSync(path, { throwIfNoEntry: false });
      const format = formatOf(name);
      if (stats?.isDirectory()) await walk(path, [...above, real]);
      else if (stats?.isFile() && format) add(path, format, stats, false);
      else others++;
    }
  };
  for (const path of paths) {
    const stats = statNamed(path);
    const format = formatOf(path);
    const before = files.length;
    if (stats.isDirectory()) await walk(path, []);
    else if (stats.isFile() && format) add(path, format, stats, true);
    if (files.length > before) continue;
    const cause = stats.isDirectory()
      ? "the folder holds no file of a known kind"
      : "this is not a file of a known kind";
    throw new PatentlabError("input", `${path}: ${cause}. Give files whose names end in ${KNOWN}.`);
  }
  return { files, others };
}

function statNamed(path: string): Stats {
  try {
    return statSync(path);
  } catch (cause) {
    if (!hasCode(cause, "ENOENT", "ENOTDIR")) throw cause;
    throw new PatentlabError("not-found", `${path}: there is no such file or folder. Check the path.`, { cause });
  }
}
