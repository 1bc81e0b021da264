// Spreads batches of documents over threads. The calling thread reads a batch itself whenever the others are busy,
// which keeps every core at work and bounds what is waiting.
import { availableParallelism } from "node:os";
import { Worker } from "node:worker_threads";
import { packagePath } from "../../package.js";
import type { SourceItem } from "../source.js";
import { type DocumentBatch, readDocuments } from "./read-document.js";

/** Beyond this, unzipping and storing cannot keep up. */
const MAX_WORKERS = 3;
const BATCHES_PER_WORKER = 3;
/** A batch with a giant document is not copied to another thread. */
const MAX_SENT_BYTES = 16e6;

interface Thread {
  worker: Worker;
  waiting: { resolve: (items: SourceItem[]) => void; reject: (error: unknown) => void }[];
  failure?: unknown;
}

export class DocumentReaders implements AsyncDisposable {
  readonly #threads: Thread[] = [];
  readonly #maxWorkers = Math.min(MAX_WORKERS, availableParallelism() - 1);
  /** How many results to let wait before taking the first. */
  readonly capacity = 2 * BATCHES_PER_WORKER * this.#maxWorkers;

  read(batch: DocumentBatch): Promise<SourceItem[]> {
    const giant = batch.documents.some(({ bytes }) => bytes.length > MAX_SENT_BYTES);
    const thread = giant ? undefined : this.#freeThread();
    if (!thread) return Promise.resolve(readDocuments(batch));
    if (thread.failure) throw thread.failure;
    const items = new Promise<SourceItem[]>((resolve, reject) => thread.waiting.push({ resolve, reject }));
    // The caller awaits results in order, so this one may fail before its turn.
    items.catch(() => {});
    // Small buffers share their memory with others, and cannot be handed over.
    const own = batch.documents.filter(({ bytes }) => bytes.length === bytes.buffer.byteLength);
    thread.worker.postMessage(
      batch,
      own.map(({ bytes }) => bytes.buffer as ArrayBuffer),
    );
    return items;
  }

  #freeThread(): Thread | undefined {
    const free = this.#threads.find(({ waiting }) => waiting.length < BATCHES_PER_WORKER);
    if (free || this.#threads.length === this.#maxWorkers) return free;
    const thread: Thread = {
      worker: new Worker(packagePath("dist/sources/xml/worker.js"), { execArgv: [] }),
      waiting: [],
    };
    thread.worker.on("message", (items) => thread.waiting.shift()!.resolve(items));
    thread.worker.on("error", (error) => {
      thread.failure = error;
      for (const { reject } of thread.waiting) reject(error);
    });
    this.#threads.push(thread);
    return thread;
  }

  async [Symbol.asyncDispose](): Promise<void> {
    await Promise.all(this.#threads.map(({ worker }) => worker.terminate()));
  }
}
