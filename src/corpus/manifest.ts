// The manifest says which files make up the corpus. Data files never change, so replacing it by rename is the commit.
import { open, readFile, rename } from "node:fs/promises";
import { dirname, join } from "node:path";
import { z } from "zod";
import { hasCode, PatentlabError } from "../errors.js";

const VERSION = 1;
const count = z.int().nonnegative();
const fileNumbers = z.array(count);

/** What was read from one input file, or from a run of small ones. */
export const batchSchema = z.object({
  /** The input's path, and the cohort if only one was kept. */
  origin: z.string(),
  /** The states of input files (path, size, times, options) that are known to give this batch. */
  signatures: z.array(z.string()),
  /** Of the content, whatever its order. */
  digest: z.string(),
  partial: z.boolean(),
  files: z.object({ records: fileNumbers, text: fileNumbers, history: fileNumbers, titles: fileNumbers }),
  tally: z.object({
    records: count,
    historyRows: count,
    classTitles: count,
    outsideCohort: count,
    skipped: z.record(z.string(), count),
    bad: count,
    problems: z.array(
      z.object({ file: z.string(), position: z.string(), reason: z.string(), id: z.string().optional() }),
    ),
  }),
});

const shardSchema = z.object({
  /** It holds the ids from this one up to the next shard's. */
  from: z.string(),
  file: count,
  rows: count,
  generated: count,
  /** Of the records that it was merged from. */
  evidence: z.string(),
  /** Of its content. */
  digest: z.string().regex(/^\d+$/),
});

const manifestSchema = z.object({
  version: z.literal(VERSION),
  nextFile: count,
  batches: z.array(batchSchema),
  metadata: z.array(shardSchema),
  examiners: fileNumbers,
  /** Text files that join sections from several records. */
  combinedText: fileNumbers,
  /** Replaced files, kept a while for readers that began before. */
  retired: z.array(z.object({ file: count, since: z.iso.datetime() })),
});

export type Batch = z.infer<typeof batchSchema>;
export type Tally = Batch["tally"];
export type Shard = z.infer<typeof shardSchema>;
export type Manifest = z.infer<typeof manifestSchema>;

/** The manifest of the corpus in `root`. Where nothing was imported yet, that of an empty corpus. */
export async function readManifest(root: string): Promise<Manifest> {
  const path = join(root, "manifest.json");
  let json: unknown;
  try {
    json = JSON.parse(await readFile(path, "utf8"));
  } catch (error) {
    if (hasCode(error, "ENOENT")) {
      return { version: VERSION, nextFile: 1, batches: [], metadata: [], examiners: [], combinedText: [], retired: [] };
    }
    if (!(error instanceof SyntaxError)) throw error;
  }
  const manifest = manifestSchema.safeParse(json);
  if (manifest.success) return manifest.data;
  const version = z.object({ version: z.int() }).safeParse(json).data?.version ?? 0;
  throw new PatentlabError(
    "storage",
    version > VERSION
      ? `${path} has format version ${version}, and this patentlab reads version ${VERSION}. Update patentlab.`
      : `${path} is damaged. Restore it from a backup, or import the sources into a new workspace.`,
  );
}

export function writeManifest(root: string, manifest: Manifest): Promise<void> {
  return replaceJson(join(root, "manifest.json"), manifest);
}

/** Puts `value` at `path` whole or not at all, even if the power fails. */
export async function replaceJson(path: string, value: unknown): Promise<void> {
  const file = await open(`${path}.new`, "w");
  try {
    await file.writeFile(JSON.stringify(value));
    await file.sync();
  } finally {
    await file.close();
  }
  await rename(`${path}.new`, path);
  await syncFolder(dirname(path));
}

export async function syncFile(path: string, flags: string = "r+"): Promise<void> {
  const file = await open(path, flags);
  await file.sync().finally(() => file.close());
}

export async function syncFolder(path: string): Promise<void> {
  // Windows cannot open a folder, and needs no such call.
  if (process.platform !== "win32") await syncFile(path, "r");
}
