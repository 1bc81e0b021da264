import { type ChildProcess, fork } from "node:child_process";
import { once } from "node:events";
import { packagePath } from "../../package.js";
import type { Monitor } from "../../progress.js";
import { Refusal } from "../refusal.js";
import type { Call, FromWorker, ToWorker, WorkerSettings } from "./messages.js";

/** How long a process that was told to stop may take. */
const GRACE_MS = 10_000;

/** The server's end of a working process. The process starts with the first call, and again after it has died. */
export class Worker implements AsyncDisposable {
  readonly #settings: WorkerSettings;
  readonly #waiting = new Map<number, (message: FromWorker) => void>();
  #child: ChildProcess | undefined;
  #nextId = 0;

  constructor(settings: WorkerSettings) {
    this.#settings = settings;
  }

  #start(): ChildProcess {
    const child = fork(packagePath("dist/server/worker/main.js"), [JSON.stringify(this.#settings)], {
      serialization: "advanced",
      execArgv: [],
      // What a crash prints may quote a draft.
      stdio: ["ignore", "ignore", "ignore", "ipc"],
    });
    const end = (cause: unknown): void => {
      if (this.#child !== child) return;
      this.#child = undefined;
      const message = `The process that was doing this ended (${cause}). Try again.`;
      for (const [id, receive] of this.#waiting) receive({ id, failure: { code: "runtime", message } });
    };
    return child
      .on("message", (message: FromWorker) => this.#waiting.get(message.id)?.(message))
      .on("error", end)
      .on("exit", (code, signal) => end(signal ?? `exit code ${code}`));
  }

  /** Resolves to the result as JSON. */
  call(call: Call, { signal, onProgress }: Monitor): Promise<string> {
    this.#child ??= this.#start();
    const [child, id] = [this.#child, this.#nextId++];
    // A message that cannot be sent means that the process has ended, which `exit` reports.
    const send = (message: ToWorker): void => void child.send(message, () => {});
    const cancel = (): void => send({ id, cancel: true });
    signal?.addEventListener("abort", cancel);
    return new Promise<string>((resolve, reject) => {
      this.#waiting.set(id, (message) => {
        if ("event" in message) onProgress?.(message.event);
        else if ("json" in message) resolve(message.json);
        else reject(new Refusal(message.failure.code, message.failure.message));
      });
      send({ id, call, isWatched: onProgress !== undefined });
    }).finally(() => {
      this.#waiting.delete(id);
      signal?.removeEventListener("abort", cancel);
    });
  }

  async [Symbol.asyncDispose](): Promise<void> {
    const child = this.#child;
    if (!child) return;
    const timer = setTimeout(() => child.kill("SIGKILL"), GRACE_MS);
    if (child.connected) child.disconnect();
    await once(child, "exit");
    clearTimeout(timer);
  }
}
