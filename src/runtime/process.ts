// The parent's end of the neural process. libtorch runs in a child because it may need another C++ library than the
// one Node has loaded, and so that a native crash is an error here and not the end of the program.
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

export class NeuralProcess implements AsyncDisposable {
  readonly #child: ChildProcess;
  /** Resolves, when the process has ended, to the error for any call that it did not answer. */
  readonly #ended: Promise<PatentlabError>;
  #endedWith: PatentlabError | undefined;
  #failCall: ((error: PatentlabError) => void) | undefined;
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
      this.#endedWith ??= error;
      this.#failCall?.(error);
      return error;
    });
    this.#holdProgram(false);
  }

  get pid(): number | undefined {
    return this.#child.pid;
  }

  /** Calls wait for each other. After a cancel, the call rejects once the process has saved its work. */
  call<Name extends keyof Calls>(
    name: Name,
    request: RequestOf<Name>,
    options: CallOptions = {},
  ): Promise<ResultOf<Name>> {
    const result = this.#queue.then(() => this.#exchange(name, request, options));
    this.#queue = result.catch(() => {});
    return result as Promise<ResultOf<Name>>;
  }

  async #exchange(name: keyof Calls, request: unknown, { signal, onEvent }: CallOptions): Promise<unknown> {
    throwIfCancelled({ signal });
    if (this.#endedWith) throw this.#endedWith;
    // A message cannot be sent only if the process has ended, and then the way it ended says more.
    const send = (message: ToNeural): boolean => this.#child.send(message, () => {});
    const cancel = (): boolean => send({ type: "cancel" });
    signal?.addEventListener("abort", cancel);
    this.#holdProgram(true);
    try {
      return await new Promise((resolve, reject) => {
        this.#failCall = reject;
        this.#child.on("message", (message: FromNeural) => {
          if (message.type === "event") onEvent?.(message.event);
          else if (message.type === "result") resolve(message.result);
          else reject(new PatentlabError(message.code, message.message, { cause: message.stack }));
        });
        send({ type: "call", name, request });
      });
    } finally {
      signal?.removeEventListener("abort", cancel);
      this.#child.removeAllListeners("message");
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

/** Gives `work` a new process, which what it returns will own. If it fails, the process is ended. */
export async function withProcess<T>(monitor: Monitor, work: (process: NeuralProcess) => Promise<T>): Promise<T> {
  const process = new NeuralProcess(await findRuntime(monitor));
  try {
    return await work(process);
  } catch (error) {
    await process[Symbol.asyncDispose]();
    throw error;
  }
}
