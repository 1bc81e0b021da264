// The corpus folder as its one writer sees it. A finished input is staged, which readers do not see; the corpus changes
// only when the manifest is replaced. So a failed import changes nothing, and its rerun reads only what is left.

import { mkdir, readdir, readFile, rm } from "node:fs/promises";
import { join } from "node:path";
import { sqlString } from "../duckdb.js";
import type { Monitor } from "../progress.js";
import { replaceJson, syncFile, syncFolder } from "../workspace/durable.js";
import { acquireLock } from "../workspace/lock.js";
import { FOLDERS, type Folder } from "./columns.js";
import { type Batch, batchSchema, hasManifest, type Manifest, readManifest, writeManifest } from "./manifest.js";
import { dataFile, Session } from "./session.js";
import { filesOf } from "./snapshot.js";

/** How long a replaced file is kept for readers that opened the corpus before. */
const RETIREMENT_MS = 24 * 3600 * 1000;

const STAGED_VERSION = 1;
const PARQUET = "FORMAT parquet, COMPRESSION zstd, COMPRESSION_LEVEL 1, WRITE_BLOOM_FILTER false";
/** Texts do not repeat, so no time is spent on a dictionary of them. */
const TEXT_PARQUET = `${PARQUET}, DICTIONARY_SIZE_LIMIT 0, ROW_GROUP_SIZE_BYTES '3MB'`;
const TABLE_PARQUET = `${PARQUET}, ROW_GROUP_SIZE 32768`;

export class Store implements AsyncDisposable {
  readonly root: string;
  /** As committed when the store was opened. */
  readonly manifest: Manifest;
  /** For files that last only while the store is open. */
  readonly scratch: string;
  readonly #lock: AsyncDisposable;
  readonly #staged: Batch[];
  #nextFile: number;

  private constructor(root: string, lock: AsyncDisposable, manifest: Manifest, staged: Batch[]) {
    this.root = root;
    this.manifest = manifest;
    this.scratch = join(root, "scratch");
    this.#lock = lock;
    this.#staged = staged;
    this.#nextFile = staged.flatMap(filesOfBatch).reduce((next, file) => Math.max(next, file + 1), manifest.nextFile);
  }

  static async open(root: string): Promise<Store> {
    const lock = await acquireLock(join(root, "lock"), "an import");
    try {
      const manifest = await readManifest(root);
      if (!hasManifest(root)) await writeManifest(root, manifest);
      for (const folder of [...FOLDERS, "staged"]) await mkdir(join(root, folder), { recursive: true });
      const store = new Store(root, lock, manifest, await readStaged(root, manifest));
      await store.#sweep();
      await mkdir(store.scratch);
      return store;
    } catch (error) {
      await lock[Symbol.asyncDispose]();
      throw error;
    }
  }

  connect(monitor: Monitor): Promise<Session> {
    // With threads of DuckDB's own, the one that waits for them spins, and takes a core from the reading of input.
    const settings = { memory_limit: "900MB", threads: "1" };
    return Session.open(this.root, join(this.scratch, "spill"), monitor, settings);
  }

  newFile(): number {
    return this.#nextFile++;
  }

  /** Writes a query's rows as a data file, and waits until the disk has it. */
  async write(session: Session, folder: Folder, sql: string, file: number = this.newFile()): Promise<number> {
    const path = dataFile(this.root, folder, file);
    await session.run(`COPY (${sql}) TO ${sqlString(path)} (${folder === "text" ? TEXT_PARQUET : TABLE_PARQUET})`);
    await syncFile(path);
    return file;
  }

  /** What an earlier import that did not finish had read from inputs in this state. */
  findStaged(signature: string): Batch | undefined {
    return this.#staged.find((batch) => batch.signatures.includes(signature));
  }

  async stage(batch: Batch): Promise<void> {
    for (const folder of FOLDERS) await syncFolder(join(this.root, folder));
    await replaceJson(join(this.root, "staged", `${batch.signatures[0]}.json`), {
      version: STAGED_VERSION,
      base: this.manifest.nextFile,
      batch,
    });
  }

  async commit(next: Manifest): Promise<void> {
    const kept = new Set(allFiles(next));
    const since = new Date().toISOString();
    const retired = [
      ...this.manifest.retired.filter((entry) => Date.now() - Date.parse(entry.since) < RETIREMENT_MS),
      ...allFiles(this.manifest).flatMap((file) => (kept.has(file) ? [] : [{ file, since }])),
    ];
    for (const folder of FOLDERS) await syncFolder(join(this.root, folder));
    // The counter moves at every commit, which is what puts the staged batches out of date.
    await writeManifest(this.root, { ...next, nextFile: this.#nextFile + 1, retired });
  }

  /** Removes whatever neither the manifest on disk nor a staged batch needs. */
  async #sweep(): Promise<void> {
    const manifest = await readManifest(this.root);
    const needed = new Set([
      ...allFiles(manifest),
      ...manifest.retired.map(({ file }) => file),
      ...(await readStaged(this.root, manifest)).flatMap(filesOfBatch),
    ]);
    await rm(this.scratch, { recursive: true, force: true });
    for (const folder of FOLDERS) {
      for (const name of await readdir(join(this.root, folder))) {
        const file = /^(\d+)\.parquet$/.exec(name)?.[1];
        if (file && !needed.has(Number(file))) await rm(join(this.root, folder, name), { force: true });
      }
    }
  }

  async [Symbol.asyncDispose](): Promise<void> {
    // What cannot be removed now is removed by the next import, and must not hide how this one ended.
    await this.#sweep().catch(() => {});
    await this.#lock[Symbol.asyncDispose]();
  }
}

function allFiles(manifest: Manifest): number[] {
  return FOLDERS.flatMap((folder) => filesOf(manifest, folder));
}

function filesOfBatch(batch: Batch): number[] {
  return Object.values(batch.files).flat();
}

/** The batches staged since the last commit. Older ones are removed. */
async function readStaged(root: string, manifest: Manifest): Promise<Batch[]> {
  const staged: Batch[] = [];
  for (const name of await readdir(join(root, "staged"))) {
    const path = join(root, "staged", name);
    const entry = await readFile(path, "utf8")
      .then(JSON.parse)
      .catch(() => undefined);
    const batch =
      name.endsWith(".json") &&
      entry?.version === STAGED_VERSION &&
      entry.base === manifest.nextFile &&
      batchSchema.safeParse(entry.batch).data;
    if (batch) staged.push(batch);
    else await rm(path, { force: true });
  }
  return staged;
}
