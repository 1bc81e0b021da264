// Several processes that work as one, on PyTorch's process groups. Every rank must make the same calls in the same
// order. Alone, each call does nothing, so the code above is the same for one rank and for many.
import { deserialize, serialize } from "node:v8";
import { messageOf, PatentlabError } from "../../errors.js";
import type { Membership } from "../messages.js";
import { empty, fromBytes, integers } from "./create.js";
import { forgetPrepared } from "./inference.js";
import { tidy } from "./scope.js";
import { op, type Tensor } from "./tensor.js";

export class Ranks {
  readonly rank: number;
  readonly size: number;
  readonly #seconds: number;

  static readonly ALONE: Ranks = new Ranks(0, 1, 0);

  private constructor(rank: number, size: number, seconds: number) {
    this.rank = rank;
    this.size = size;
    this.#seconds = seconds;
  }

  /** Waits until all ranks have met. A process can join once. */
  static join({ addon, store, rank, size, timeoutSeconds }: Membership): Ranks {
    process.dlopen({ exports: {} }, addon);
    try {
      op("patentlab::join", [store.address, store.port, store.hosts, rank, size, timeoutSeconds]);
    } catch (error) {
      const place = store.port ? ` at ${store.address}:${store.port}` : "";
      throw new PatentlabError(
        "runtime",
        `Rank ${rank} did not meet all ${size} ranks${place} within ${timeoutSeconds} s (${messageOf(error)}). Check that every rank started, with the same MASTER_ADDR, MASTER_PORT and WORLD_SIZE.`,
      );
    }
    return new Ranks(rank, size, timeoutSeconds);
  }

  /** Rank 0 alone reads and writes the workspace. */
  get leads(): boolean {
    return this.rank === 0;
  }

  /** Each tensor becomes its sum over the ranks. */
  sum(tensors: readonly Tensor[]): void {
    this.#exchange("patentlab::sum", [tensors]);
  }

  /** Each tensor takes the values that it has on rank 0. */
  share(tensors: Iterable<Tensor>): void {
    if (this.size === 1) return;
    this.#exchange("patentlab::broadcast", [[...tensors], 0]);
    forgetPrepared();
  }

  /** The plain data that the rank `root` gives. */
  tell<T>(value: T | undefined, root: number = 0): T {
    if (this.size === 1) return value as T;
    return tidy(() => {
      const own = this.rank === root ? serialize(value) : undefined;
      const length = integers([own?.length ?? 0]);
      this.#exchange("patentlab::broadcast", [[length], root]);
      const bytes = own ? fromBytes(own, "uint8", [own.length]) : empty([length.item()], "uint8");
      this.#exchange("patentlab::broadcast", [[bytes], root]);
      return own ? (value as T) : deserialize(bytes.bytes());
    });
  }

  /** Every rank's plain data, by rank. */
  gather<T>(value: T): T[] {
    return Array.from({ length: this.size }, (_, root) => this.tell(value, root));
  }

  #exchange(name: string, args: Parameters<typeof op>[1]): void {
    if (this.size === 1) return;
    try {
      op(name, args);
    } catch (error) {
      const isSilence = /timed out|timeout/i.test(messageOf(error));
      if (!isSilence && !/connection (closed|reset)|broken pipe|(read|write)v? error|socket/i.test(messageOf(error)))
        throw error;
      const fault = isSilence ? `was silent for ${this.#seconds} s` : "has ended";
      throw new PatentlabError(
        "ranks",
        `Rank ${this.rank} of ${this.size} stops, because another rank ${fault}. Start all ranks again; --resume continues a training run from its last checkpoint.`,
        { cause: error },
      );
    }
  }
}
