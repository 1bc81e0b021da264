// Long work, one job at a time, each in a process of its own so that its memory is given back.

import { randomUUID } from "node:crypto";
import { rm } from "node:fs/promises";
import type { ProgressEvent } from "../progress.js";
import { workspacePaths } from "../workspace/paths.js";
import { type Failure, failureOf, Refusal } from "./refusal.js";
import type { Call, WorkerSettings } from "./worker/messages.js";
import { Worker } from "./worker/worker.js";

export interface Job {
  id: string;
  /** `import`, `setup`, `train` or `index`. */
  kind: string;
  /** The file's or the model's. */
  name: string | null;
  state: "waiting" | "running" | "done" | "failed" | "cancelled";
  progress: (ProgressEvent & { type: "progress" }) | null;
  /** The latest notes and warnings. */
  messages: string[];
  /** What the command's `--json` prints. */
  result: object | null;
  error: Failure | null;
}

const MOST_UNFINISHED = 8;
const MOST_KEPT = 100;
const MOST_MESSAGES = 50;

export class Jobs implements AsyncDisposable {
  readonly uploads: string;
  readonly #settings: WorkerSettings;
  readonly #entries = new Map<string, { job: Job; controller: AbortController }>();
  #last = Promise.resolve();

  constructor(settings: WorkerSettings) {
    this.#settings = settings;
    this.uploads = workspacePaths(settings.workspace).uploads;
  }

  all(): Job[] {
    return [...this.#entries.values()].map(({ job }) => job).reverse();
  }

  find(id: string): Job {
    const entry = this.#entries.get(id);
    if (!entry) throw new Refusal("not-found", "There is no such job. Jobs are forgotten when the server stops.");
    return entry.job;
  }

  assertRoom(): void {
    if (this.all().filter(({ state }) => state === "waiting" || state === "running").length >= MOST_UNFINISHED)
      throw new Refusal("busy", `${MOST_UNFINISHED} jobs are unfinished. Wait for one, or cancel it.`);
  }

  /** The call's folder is removed when the job ends. */
  start(call: Call): Job {
    this.assertRoom();
    const name = "name" in call.input ? String(call.input.name) : null;
    const job: Job = {
      id: randomUUID(),
      kind: call.name,
      name,
      state: "waiting",
      progress: null,
      messages: [],
      result: null,
      error: null,
    };
    const controller = new AbortController();
    this.#entries.set(job.id, { job, controller });
    const oldest = this.all().findLast(({ state }) => state !== "waiting" && state !== "running");
    if (this.#entries.size > MOST_KEPT) this.#entries.delete(oldest!.id);
    this.#last = this.#last.then(() => this.#run(job, call, controller.signal));
    return job;
  }

  cancel(id: string): Job {
    const job = this.find(id);
    this.#entries.get(id)!.controller.abort();
    if (job.state === "waiting") job.state = "cancelled";
    return job;
  }

  async #run(job: Job, call: Call, signal: AbortSignal): Promise<void> {
    await using worker = new Worker(this.#settings);
    function onProgress(event: ProgressEvent): void {
      if (event.type === "progress") job.progress = event;
      else job.messages = [...job.messages, event.message].slice(-MOST_MESSAGES);
    }
    try {
      if (signal.aborted) return;
      job.state = "running";
      job.result = JSON.parse(await worker.call(call, { signal, onProgress }));
      job.state = "done";
    } catch (error) {
      job.error = failureOf(error);
      job.state = signal.aborted ? "cancelled" : "failed";
    } finally {
      job.progress = null;
      if (call.folder) await rm(call.folder, { recursive: true, force: true });
    }
  }

  async [Symbol.asyncDispose](): Promise<void> {
    for (const id of this.#entries.keys()) this.cancel(id);
    await this.#last;
  }
}
