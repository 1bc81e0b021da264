// The manifest says which files make up the corpus. Data files never change, so replacing it by rename is the commit.
import { existsSync } from "node:fs";
import { readdir } from "node:fs/promises";
import { join } from "node:path";
import * as z from "zod";
import { replaceJson } from "../workspace/durable.js";
import { readStored } from "../workspace/stored.js";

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

const manifestFile = (root: string): string => join(root, "manifest.json");

export const hasManifest = (root: string): boolean => existsSync(manifestFile(root));

/** The manifest of the corpus in `root`. Where nothing was imported yet, that of an empty corpus. */
export async function readManifest(root: string): Promise<Manifest> {
  // An import writes a manifest before any data. Data without one must not pass for an empty corpus, and be swept away.
  const isBegun = hasManifest(root) || (await readdir(join(root, "records")).catch(() => [])).length > 0;
  if (isBegun) return readStored(manifestFile(root), manifestSchema, VERSION);
  return { version: VERSION, nextFile: 1, batches: [], metadata: [], examiners: [], combinedText: [], retired: [] };
}

export function writeManifest(root: string, manifest: Manifest): Promise<void> {
  return replaceJson(manifestFile(root), manifest);
}
