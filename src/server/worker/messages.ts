import type { ProgressEvent } from "../../progress.js";
import type { Failure } from "../refusal.js";

export interface Call {
  name: string;
  input: object;
  /** A draft's file. */
  bytes?: Uint8Array;
  /** A temporary folder of the server's, which holds an upload or takes a download. */
  folder?: string;
}

export type ToWorker = { id: number } & ({ call: Call; isWatched: boolean } | { cancel: true });

/** `json` is the reply's body, so that the server's thread never has to walk a large result. */
export type FromWorker = { id: number } & ({ json: string } | { failure: Failure } | { event: ProgressEvent });

export interface WorkerSettings {
  workspace: string;
  device?: string;
  /** Whether calls take turns. */
  isSerial: boolean;
}
