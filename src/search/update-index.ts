// Brings the index into line with the corpus. Only new and changed text is read. Rows that the corpus has dropped or
// changed are marked as gone, and a segment that is half gone is written anew from the corpus. Each finished segment
// is committed, so a run that is stopped loses little.
import { mkdir, readdir, rm } from "node:fs/promises";
import { join } from "node:path";
import type { Snapshot } from "../corpus/snapshot.js";
import { textsOfIds, textVersions } from "../corpus/text-versions.js";
import { breathe, type Monitor, startStep } from "../progress.js";
import { replaceJson } from "../workspace/durable.js";
import {
  type Facts,
  GENERATED,
  GONE,
  type IndexManifest,
  manifestPath,
  OUTCOMES,
  type SegmentEntry,
} from "./manifest.js";
import { Segment } from "./segment.js";
import { type IndexedRow, SegmentWriter, writeFacts } from "./segment-writer.js";
import { type Embedder, meanVector, sketchesOf } from "./vectors.js";

const SEGMENT_ROWS = 200_000;
const SEGMENT_POSTINGS = 2 ** 24;
/** Embedding is slow, so it is committed this often even if a segment is not full. */
const COMMIT_SECONDS = 900;
const BATCH_ROWS = 256;
/** Past this many segments of under `SMALL_ROWS` rows, they are written anew as one. */
const MAX_SMALL_SEGMENTS = 16;
const SMALL_ROWS = 1000;
/** No encoder reads further. */
const EMBEDDED_CHARACTERS = 8000;

interface Wanted {
  digest: string;
  day: number;
  state: number;
}

export interface IndexChange {
  /** Applications whose text was read. */
  added: number;
  /** Rows whose application is gone or has other text now. */
  dropped: number;
}

export const embeddedText = (texts: readonly string[]): string =>
  texts.filter(Boolean).join("\n").slice(0, EMBEDDED_CHARACTERS);

async function readWanted(
  snapshot: Snapshot,
  { sections }: IndexManifest,
  monitor: Monitor,
): Promise<Map<string, Wanted>> {
  const wanted = new Map<string, Wanted>();
  for await (const rows of textVersions(snapshot, sections, monitor)) {
    for (const { id, digest, decision, filing_date: date, filing_year: year, generated } of rows) {
      const day = date ? Number(date.replaceAll("-", "")) : year === null ? 0 : year * 10_000 + 9999;
      wanted.set(id, { digest, day, state: OUTCOMES.indexOf(decision) + (generated ? GENERATED : 0) });
    }
  }
  return wanted;
}

function factsOf(rows: readonly (Wanted | undefined)[]): Facts {
  return {
    days: Int32Array.from(rows, (row) => row?.day ?? 0),
    states: Int32Array.from(rows, (row) => row?.state ?? GONE),
  };
}

/** Keeps the segments that are still worth keeping, with fresh facts, and takes their rows out of `wanted`. */
async function keepSegments(root: string, manifest: IndexManifest, wanted: Map<string, Wanted>): Promise<number> {
  const isSmall = ({ rows }: SegmentEntry): boolean => rows < SMALL_ROWS;
  const mergesSmall = manifest.segments.filter(isSmall).length > MAX_SMALL_SEGMENTS;
  let dropped = 0;
  for (const entry of manifest.segments.splice(0)) {
    using segment = await Segment.open(root, entry, undefined);
    const { ids, states } = segment.tables;
    const digests = segment.tables.digests.split(" ");
    const rows = ids.map((id, row) =>
      states[row] !== GONE && wanted.get(id)?.digest === digests[row] ? wanted.get(id) : undefined,
    );
    const live = ids.filter((_, row) => rows[row]);
    dropped += states.filter((state) => state !== GONE).length - live.length;
    if (live.length < ids.length / 2 || (mergesSmall && isSmall(entry))) continue;
    for (const id of live) wanted.delete(id);
    const facts = manifest.nextFile++;
    await writeFacts(root, facts, factsOf(rows));
    manifest.segments.push({ ...entry, facts });
  }
  return dropped;
}

async function commit(root: string, manifest: IndexManifest): Promise<void> {
  await replaceJson(manifestPath(root), manifest);
  const used = new Set(manifest.segments.flatMap(({ file, facts }) => [file, facts]));
  for (const name of await readdir(root)) {
    // Windows refuses to remove a file that a search has open. The next update tries again.
    if (/^\d+\./.test(name) && !used.has(Number.parseInt(name, 10))) await rm(join(root, name)).catch(() => {});
  }
}

/** Changes `manifest`, which may be new, and stores it. The caller holds the lock. */
export async function updateSegments(
  root: string,
  manifest: IndexManifest,
  snapshot: Snapshot,
  embedder: Embedder | undefined,
  monitor: Monitor,
): Promise<IndexChange> {
  await mkdir(root, { recursive: true });
  const wanted = await readWanted(snapshot, manifest, monitor);
  const dropped = await keepSegments(root, manifest, wanted);
  const report = startStep(monitor, "Indexing", "applications", wanted.size);
  let writer: SegmentWriter | undefined;
  let [done, begun] = [0, 0];

  async function closeSegment(): Promise<void> {
    if (!writer) return;
    const entry = {
      file: writer.file,
      facts: manifest.nextFile++,
      rows: writer.ids.length,
      terms: await writer.finish(),
    };
    await writeFacts(root, entry.facts, factsOf(writer.ids.map((id) => wanted.get(id))));
    manifest.segments.push(entry);
    writer = undefined;
    // No corpus has this fingerprint, so an index that is stopped here counts as out of date.
    await commit(root, { ...manifest, corpusFingerprint: "" });
  }

  async function add(rows: IndexedRow[]): Promise<void> {
    const { encoder } = manifest;
    const vectors = await embedder?.embed(
      rows.map(({ texts }) => embeddedText(texts)),
      monitor,
    );
    if (encoder && vectors) encoder.centre ??= meanVector(vectors, encoder.probe.length);
    if (!writer) [writer, begun] = [new SegmentWriter(root, manifest.nextFile++), performance.now()];
    await writer.add(rows, vectors && { vectors, sketches: sketchesOf(vectors, encoder!.centre!) });
    const isFull = writer.ids.length >= SEGMENT_ROWS || writer.postingCount >= SEGMENT_POSTINGS;
    if (isFull || performance.now() - begun > 1000 * COMMIT_SECONDS) await closeSegment();
  }

  try {
    for await (const chunk of wanted.size > 0 ? textsOfIds(snapshot, wanted.keys(), manifest.sections, monitor) : []) {
      for (let start = 0; start < chunk.length; start += BATCH_ROWS) {
        await breathe(monitor);
        const rows = chunk.slice(start, start + BATCH_ROWS);
        await add(
          rows.map(([id, title, ...texts]) => ({ id: id!, digest: wanted.get(id!)!.digest, title: title!, texts })),
        );
        done += rows.length;
        report(done);
      }
    }
  } catch (error) {
    if (monitor.signal?.aborted) await closeSegment();
    throw error;
  }
  await closeSegment();
  manifest.corpusFingerprint = snapshot.fingerprint;
  await commit(root, manifest);
  return { added: done, dropped };
}
