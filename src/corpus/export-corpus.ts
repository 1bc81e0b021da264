import { createWriteStream } from "node:fs";
import { mkdir, mkdtemp, readdir, rename, rm, rmdir, stat, writeFile } from "node:fs/promises";
import { dirname, join, resolve } from "node:path";
import type { Writable } from "node:stream";
import { pipeline } from "node:stream/promises";
import { createGzip } from "node:zlib";
import { sqlString } from "../duckdb.js";
import { PatentlabError } from "../errors.js";
import type { Application } from "../patent/application.js";
import { startStep } from "../progress.js";
import { packFiles, type TextFile } from "../sources/hupd/pack-files.js";
import type { CohortOptions } from "./cohort.js";
import { APPLICATION_FIELDS, nameList, TOTAL_WORDS } from "./columns.js";
import { jsonObject } from "./corpus.js";
import { CSV_HEADER, csvLine, hupdJson, hupdPath } from "./export-formats.js";
import { type ApplicationCount, countRows } from "./list-applications.js";
import { selectCohort } from "./select-cohort.js";
import { filesHolding, Snapshot } from "./snapshot.js";

const FORMATS = ["jsonl", "csv", "parquet", "hupd"] as const;
/** Up to about 200 MB of text is sorted by id. More is written as it is stored, since sorting would copy it all to disk. */
const MAX_SORTED_WORDS = 30e6;

export type ExportFormat = (typeof FORMATS)[number];

const ENDINGS = new Map<string, ExportFormat>([
  ["jsonl", "jsonl"],
  ["csv", "csv"],
  ["parquet", "parquet"],
  ["tar", "hupd"],
  ["tgz", "hupd"],
]);
/** Those of formats that are not written. */
const OTHER_ENDINGS = ["xlsx", "xls", "ods", "tsv", "feather", "arrow", "zip", "xml"];

export interface ExportOptions extends CohortOptions {
  /** Default: what the name of `out` ends in, else `jsonl`. */
  format?: ExportFormat;
  /**
   * A path, or for `jsonl` and `csv` a stream, which is left open. A name that ends in `.gz` is compressed.
   * For `hupd` it is a new folder, or a `.tar.gz` archive.
   */
  out: string | Writable;
}

export interface ExportReport extends ApplicationCount {
  format: ExportFormat;
}

/**
 * Writes a cohort with its text. A file gets its name only when it is complete.
 *
 * @example
 * await exportCorpus({ cohort: { classes: ["G06F17/30"] }, out: "search.parquet" });
 */
export async function exportCorpus(options: ExportOptions): Promise<ExportReport> {
  const { out } = options;
  const format = chooseFormat(options.format, out);
  const snapshot = await Snapshot.of(options.workspace);
  using session = await snapshot.connect(options);
  const cohort = await selectCohort(session, snapshot, options.cohort);
  const count = await countRows(session, cohort);
  const { words } = await session.row<{ words: number | null }>(`SELECT sum(${TOTAL_WORDS}) AS words FROM ${cohort}`);
  const rows = await snapshot.withText(session, cohort, await filesHolding(session, "text_id", cohort));
  const from = `FROM ${rows} ${(words ?? 0) <= MAX_SORTED_WORDS ? "ORDER BY id" : ""}`;
  const report = startStep(options, "Exporting", "applications", count.applications);

  async function* jsonLines(): AsyncGenerator<string[]> {
    let done = 0;
    for await (const lines of session.strings(`SELECT ${jsonObject(APPLICATION_FIELDS)} ${from}`)) {
      for (let start = 0; start < lines.length; start += 64) yield lines.slice(start, start + 64);
      done += lines.length;
      report(done);
    }
  }
  async function* text(): AsyncGenerator<string> {
    if (format === "csv") yield CSV_HEADER;
    for await (const lines of jsonLines()) {
      yield lines.map((line) => (format === "csv" ? csvLine(JSON.parse(line)) : `${line}\n`)).join("");
    }
  }

  if (typeof out !== "string") await pipeline(text(), out, { end: false });
  else {
    const isFolder = format === "hupd" && !/\.(?:tar|tar\.gz|tgz)$/i.test(out);
    await writeWhole(out, isFolder, async (path) => {
      const gzip = /[.t]gz$/i.test(out);
      if (format === "parquet") {
        const parquet = "FORMAT parquet, COMPRESSION zstd, ROW_GROUP_SIZE_BYTES '64MB'";
        await session.run(`COPY (SELECT ${nameList(APPLICATION_FIELDS)} ${from}) TO ${sqlString(path)} (${parquet})`);
      } else if (isFolder) await writeFolder(path, hupdFiles(jsonLines()));
      else await writeStream(path, format === "hupd" ? packFiles(hupdFiles(jsonLines())) : text(), gzip);
    });
  }
  return { format, ...count };
}

function chooseFormat(given: ExportFormat | undefined, out: string | Writable): ExportFormat {
  const [, ending = "", gzip] = (typeof out === "string" && /\.([a-z]+?)(\.gz)?$/.exec(out.toLowerCase())) || [];
  const implied = ENDINGS.get(ending);
  const format = given ?? implied ?? "jsonl";
  const misleads = implied ? implied !== format || (format === "parquet" && gzip) : OTHER_ENDINGS.includes(ending);
  if (FORMATS.includes(format) && misleads) {
    throw new PatentlabError(
      "usage",
      `${out} would not hold what its name says. End it in .jsonl, .csv, .parquet or .tar.gz, to suit the format.`,
    );
  }
  if (!FORMATS.includes(format)) {
    throw new PatentlabError("usage", `There is no format "${format}". Choose from ${FORMATS.join(", ")}.`);
  }
  if (typeof out !== "string" && (format === "parquet" || format === "hupd")) {
    throw new PatentlabError("usage", `The ${format} format cannot be streamed. Give a path with --out.`);
  }
  return format;
}

/** Has `write` make a file or folder under another name, and then gives it the name `out`. */
async function writeWhole(out: string, isFolder: boolean, write: (path: string) => Promise<void>): Promise<void> {
  const existing = await stat(out).catch(() => undefined);
  if (existing && (isFolder ? !existing.isDirectory() || (await readdir(out)).length > 0 : !existing.isFile())) {
    const wanted = isFolder ? "a new or empty folder" : "a file";
    throw new PatentlabError("usage", `${out} is in the way. Give --out the path of ${wanted}.`);
  }
  const parent = dirname(resolve(out));
  await mkdir(parent, { recursive: true });
  const scratch = await mkdtemp(join(parent, ".patentlab-export-"));
  try {
    await write(join(scratch, "export"));
    if (existing && isFolder) await rmdir(out);
    await rename(join(scratch, "export"), out);
  } finally {
    await rm(scratch, { recursive: true, force: true });
  }
}

function writeStream(path: string, source: AsyncIterable<string | Uint8Array>, gzip: boolean): Promise<void> {
  return gzip ? pipeline(source, createGzip(), createWriteStream(path)) : pipeline(source, createWriteStream(path));
}

async function* hupdFiles(batches: AsyncIterable<string[]>): AsyncGenerator<TextFile[]> {
  for await (const lines of batches) {
    const applications: Application[] = lines.map((line) => JSON.parse(line));
    yield applications.map((application) => ({ name: hupdPath(application), content: hupdJson(application) }));
  }
}

async function writeFolder(folder: string, batches: AsyncIterable<TextFile[]>): Promise<void> {
  await mkdir(folder);
  for await (const files of batches) {
    for (const { name, content } of files) {
      await mkdir(dirname(join(folder, name)), { recursive: true });
      await writeFile(join(folder, name), content);
    }
  }
}
