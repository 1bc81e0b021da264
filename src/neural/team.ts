// Rank 0 takes the parent's calls and announces them. The other ranks follow: they make the same calls, and get the
// weights and the data from rank 0, so they need no workspace. Between calls rank 0 keeps announcing that there is
// nothing to do, which is how any rank soon learns that another is gone.
import { closeSync, mkdtempSync, openSync, readSync, rmSync, statSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { setImmediate } from "node:timers/promises";
import { handlersFor, type NetworkCall } from "./calls.js";
import type { Membership } from "./messages.js";
import { Ranks } from "./torch/collectives.js";
import { preferDevice } from "./torch/device.js";
import type { Job } from "./training/job.js";

const HEARTBEAT_MS = 500;
const CHUNK_BYTES = 2 ** 26;
/** Rank 0 makes these by itself. */
const UNSHARED: readonly NetworkCall[] = ["attribute", "save"];

export interface Call {
  network: number;
  name: NetworkCall;
  request: unknown;
}

const identityOf = (file: string): string | undefined => {
  const stats = statSync(file, { throwIfNoEntry: false });
  return stats && `${stats.size} ${stats.mtimeMs}`;
};

export class Team {
  readonly #ranks: Ranks;
  /** Where a follower keeps its copies of rank 0's files. */
  #folder: string | undefined;
  #copies = 0;
  #isInCall = false;
  #heartbeat: NodeJS.Timeout | undefined;

  /** `onLoss` hears of a rank that is lost between calls. */
  constructor(membership: Membership, onLoss: (error: unknown) => void) {
    preferDevice(membership.localRank);
    this.#ranks = Ranks.join(membership);
    if (!this.#ranks.leads) return;
    this.#heartbeat = setInterval(() => {
      try {
        // An announcement needs no answer, so it alone would not show that a follower hangs.
        if (!this.#isInCall) this.#ranks.gather(this.#ranks.tell("idle"));
      } catch (error) {
        clearInterval(this.#heartbeat);
        onLoss(error);
      }
    }, HEARTBEAT_MS);
  }

  shares(name: NetworkCall): boolean {
    return !UNSHARED.includes(name);
  }

  /** Once a shared call has failed, the ranks are out of step for good. */
  get isBroken(): boolean {
    return this.#isInCall;
  }

  async lead(call: Call, job: Job): Promise<unknown> {
    this.#isInCall = true;
    const result = await this.#make(this.#ranks.tell(call), job);
    this.#isInCall = false;
    return result;
  }

  disband(): void {
    clearInterval(this.#heartbeat);
    this.#ranks.gather(this.#ranks.tell("disband"));
  }

  /** Until rank 0 disbands the team. */
  async follow(): Promise<void> {
    this.#isInCall = true;
    const job = { emit() {}, signal: new AbortController().signal, ranks: this.#ranks };
    for (;;) {
      await setImmediate();
      const order = this.#ranks.tell<Call | "idle" | "disband">(undefined);
      if (typeof order === "string") this.#ranks.gather(order);
      else await this.#make(order, job);
      if (order === "disband") return;
    }
  }

  async #make({ network, name, request }: Call, job: Job): Promise<unknown> {
    try {
      return await handlersFor(network)[name](this.#withOwnFiles(request) as never, { ...job, ranks: this.#ranks });
    } finally {
      if (this.#folder) rmSync(this.#folder, { recursive: true, force: true });
      this.#folder = undefined;
    }
  }

  /** The request, with each of rank 0's files replaced by one that this rank can use. */
  #withOwnFiles(value: unknown, key?: string): unknown {
    if (typeof value === "string" && key === "storage") return this.#fetch(value, false);
    if (typeof value === "string" && key === "vectorFile") return this.#fetch(value, true);
    if (value?.constructor !== Object) return value;
    return Object.fromEntries(Object.entries(value).map(([name, item]) => [name, this.#withOwnFiles(item, name)]));
  }

  /** A file that is only read stays where it is if every rank sees it there. */
  #fetch(file: string, isWritten: boolean): string {
    const ranks = this.#ranks;
    const [original, ...others] = ranks.gather(identityOf(file));
    if (!isWritten && others.every((identity) => identity === original)) return file;
    if (!ranks.leads) this.#folder ??= mkdtempSync(join(tmpdir(), "patentlab-rank-"));
    const own = this.#folder ? join(this.#folder, String(this.#copies++)) : file;
    if (original === undefined) return own;
    const descriptor = openSync(own, ranks.leads ? "r" : "w");
    try {
      const buffer = Buffer.allocUnsafe(CHUNK_BYTES);
      for (;;) {
        const chunk = ranks.tell(ranks.leads ? buffer.subarray(0, readSync(descriptor, buffer)) : undefined);
        if (chunk.length === 0) return own;
        if (!ranks.leads) writeFileSync(descriptor, chunk);
      }
    } finally {
      closeSync(descriptor);
    }
  }
}
