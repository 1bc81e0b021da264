// The parent's end of the neural process. libtorch runs in a child because it may need another C++ library than the
// one Node has loaded, and so that a native crash is an error here and not the end of the program.
import { AsyncLocalStorage } from "node:async_hooks";
import { type ChildProcess, fork } from "node:child_process";
import type { Socket } from "node:net";
import { PatentlabError } from "../errors.js";
import type { Calls, FromNeural, NeuralEvent, RequestOf, ResultOf, ToNeural } from "../neural/messages.js";
import { packagePath } from "../package.js";
import { type Monitor, throwIfCancelled } from "../progress.js";
import { findRuntime, type Runtime } from "./locate.js";

const KEPT_OUTPUT = 4000;

// oneDNN keeps a compiled kernel for each shape of product, and packed batches seldom repeat a shape.
const KERNEL_CACHES = { ONEDNN_PRIMITIVE_CACHE_CAPACITY: "64", LRU_CACHE_CAPACITY: "64" };

export interface CallOptions extends Pick<Monitor, "signal"> {
  onEvent?: (event: NeuralEvent) => void;
}

/** Where one network lives. Disposing of it frees the network. */
export interface NetworkHost {
  [Symbol.asyncDispose](): Promise<void>;
  /** Calls wait for each other. After a cancel, the call rejects once the process has saved its work. */
  call<Name extends keyof Calls>(name: Name, request: RequestOf<Name>, options?: CallOptions): Promise<ResultOf<Name>>;
}

function describeEnd(code: number | null, signal: NodeJS.Signals | null, output: string): PatentlabError {
  if (signal === "SIGINT" || signal === "SIGTERM") return new PatentlabError("cancelled", "Stopped.");
  if (signal === "SIGKILL") {
    return new PatentlabError(
      "runtime",
      "The neural process was killed, most likely for lack of memory. Close other programs, or use --gradient-checkpointing or a lower --max-tokens; --resume continues a training run.",
    );
  }
  const lines = output.trim().split("\n");
  const said = (lines.find((line) => /^\w*Error\b|what\(\)/.test(line.trim())) ?? lines.at(-1))?.trim();
  return new PatentlabError(
    "runtime",
    `The neural process crashed (${signal ?? `exit code ${code}`}${said ? `: ${said}` : ""}). Run \`patentlab runtime doctor\`.`,
    { cause: output },
  );
}

export class NeuralProcess implements NetworkHost {
  /** Hears of an end that was not asked for. */
  onFailure: ((error: PatentlabError) => void) | undefined;
  readonly #child: ChildProcess;
  /** Resolves, when the process has ended, to the error for any call that it did not answer. */
  readonly #ended: Promise<PatentlabError>;
  #endedWith: PatentlabError | undefined;
  #waiting: (Pick<CallOptions, "onEvent"> & { resolve(result: unknown): void; reject(error: Error): void }) | undefined;
  #queue: Promise<unknown> = Promise.resolve();

  constructor(runtime: Runtime) {
    this.#child = fork(packagePath("dist/neural/main.js"), {
      env: { ...KERNEL_CACHES, ...process.env, ...runtime.env },
      execArgv: [],
      serialization: "advanced",
      stdio: ["ignore", "ignore", "pipe", "ipc"],
    });
    let output = "";
    this.#child.stderr?.setEncoding("utf8").on("data", (text: string) => {
      output = (output + text).slice(-KEPT_OUTPUT);
    });
    this.#ended = new Promise<PatentlabError>((resolve) => {
      this.#child.on("close", (code, signal) => resolve(describeEnd(code, signal, output)));
      this.#child.on("error", (error) => resolve(describeEnd(null, null, error.message)));
    }).then((error) => {
      this.#fail(error);
      return error;
    });
    this.#child.on("message", (message: FromNeural) => this.#receive(message));
    this.#holdProgram(false);
  }

  get pid(): number | undefined {
    return this.#child.pid;
  }

  call<Name extends keyof Calls>(
    name: Name,
    request: RequestOf<Name>,
    options: CallOptions = {},
    network: number = 0,
  ): Promise<ResultOf<Name>> {
    const result = this.#queue.then(() => this.#exchange({ type: "call", network, name, request }, options));
    this.#queue = result.catch(() => {});
    return result as Promise<ResultOf<Name>>;
  }

  #receive(message: FromNeural): void {
    if (message.type === "event") this.#waiting?.onEvent?.(message.event);
    else if (message.type === "result") this.#waiting?.resolve(message.result);
    else {
      const error = new PatentlabError(message.code, message.message, { cause: message.stack });
      if (message.final) this.#fail(error);
      else this.#waiting?.reject(error);
    }
  }

  #fail(error: PatentlabError): void {
    if (!this.#endedWith) this.onFailure?.(error);
    this.#endedWith ??= error;
    this.#waiting?.reject(error);
    this.#child.kill("SIGKILL");
  }

  /** Ends the process at once. A call under way rejects. */
  kill(): void {
    this.onFailure = undefined;
    this.#fail(new PatentlabError("cancelled", "Stopped."));
  }

  async #exchange(call: ToNeural, { signal, onEvent }: CallOptions): Promise<unknown> {
    throwIfCancelled({ signal });
    if (this.#endedWith) throw this.#endedWith;
    // A message cannot be sent only if the process has ended, and then the way it ended says more.
    const send = (message: ToNeural): boolean => this.#child.send(message, () => {});
    const cancel = (): boolean => send({ type: "cancel" });
    signal?.addEventListener("abort", cancel);
    this.#holdProgram(true);
    try {
      return await new Promise((resolve, reject) => {
        this.#waiting = { onEvent, resolve, reject };
        send(call);
      });
    } finally {
      signal?.removeEventListener("abort", cancel);
      this.#waiting = undefined;
      this.#holdProgram(false);
    }
  }

  /** An idle process does not keep the program alive, so a model that is never disposed of causes no hang. */
  #holdProgram(hold: boolean): void {
    for (const handle of [this.#child, this.#child.channel, this.#child.stderr as Socket | null]) {
      if (hold) handle?.ref();
      else handle?.unref();
    }
  }

  async [Symbol.asyncDispose](): Promise<void> {
    this.#endedWith ??= new PatentlabError("usage", "This model was disposed of. Load it again.");
    await this.#queue;
    this.#holdProgram(true);
    this.#child.kill("SIGKILL");
    await this.#ended;
  }
}

const leaders = new AsyncLocalStorage<NeuralProcess>();
let lastNetwork = 0;

/** Within `work`, every network lives in this process, which is rank 0 of several. */
export function withLeader<T>(leader: NeuralProcess, work: () => T): T {
  return leaders.run(leader, work);
}

function hostWithin(leader: NeuralProcess): NetworkHost {
  const network = ++lastNetwork;
  return {
    call: (name, request, options) => leader.call(name, request, options, network),
    // If the process has failed, the network went with it.
    [Symbol.asyncDispose]: async () => void (await leader.call("close", null, {}, network).catch(() => {})),
  };
}

/** Gives `work` a new host, which what it returns will own. If it fails, the host is disposed of. */
export async function withHost<T>(monitor: Monitor, work: (host: NetworkHost) => Promise<T>): Promise<T> {
  const leader = leaders.getStore();
  const host = leader ? hostWithin(leader) : new NeuralProcess(await findRuntime(monitor));
  try {
    return await work(host);
  } catch (error) {
    await host[Symbol.asyncDispose]();
    throw error;
  }
}
