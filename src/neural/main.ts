// The neural process. It answers the calls of messages.ts, one at a time, and ends when its parent does.
import { join } from "node:path";
import { hasCode, messageOf, PatentlabError } from "../errors.js";
import type { Calls, FromNeural, RequestOf, ResultOf, ToNeural } from "./messages.js";
import { limitThreadsToQuota } from "./torch/device.js";
import { writeSafetensors } from "./torch/safetensors.js";
import { attribute } from "./training/attribution.js";
import { predict, train } from "./training/classification.js";
import { embed } from "./training/embedding.js";
import type { Job } from "./training/job.js";
import { guess, scoreMasked, trainMasked } from "./training/masked-language.js";
import { type Networks, openNetwork } from "./training/open-network.js";
import { trainWriter, write } from "./training/writing.js";

type Handlers = {
  [Name in keyof Calls]: (request: RequestOf<Name>, job: Job) => ResultOf<Name> | Promise<ResultOf<Name>>;
};

let network: Networks[keyof Networks] | undefined;
let running: AbortController | undefined;

function opened<Kind extends keyof Networks>(kind: Kind): Networks[Kind] {
  if (network?.spec.kind !== kind) throw new Error(`no network of the kind ${kind} is open`);
  return network as Networks[Kind];
}

const handlers: Handlers = {
  open(request) {
    network?.[Symbol.dispose]();
    network = openNetwork(request);
    return null;
  },
  train: (request, job) => train(opened("classifier"), request, job),
  predict: (request, job) => predict(opened("classifier"), request, job),
  attribute: (request, job) => attribute(opened("classifier"), request, job),
  embed: ({ tokens }, job) => embed(opened("embedder").encoder, tokens, job),
  trainMasked: (request, job) => trainMasked(opened("masked-language"), request, job),
  scoreMasked: ({ tokens }, job) => scoreMasked(opened("masked-language"), tokens, job),
  guess: (request, job) => guess(opened("masked-language"), request, job),
  trainWriter: (request, job) => trainWriter(opened("t5"), request, job),
  write: (request, job) => write(opened("t5"), request, job),
  save({ folder }) {
    writeSafetensors(join(folder, "model.safetensors"), network!.parameters.named());
    return null;
  },
};

function send(message: FromNeural): void {
  // A message that cannot be sent has no one left to read it.
  process.send!(message, undefined, undefined, (error) => error && process.exit(1));
}

function explain(error: unknown): PatentlabError {
  if (error instanceof PatentlabError) return error;
  const cause = messageOf(error);
  if (hasCode(error, "ENOSPC", "EDQUOT", "EFBIG")) {
    return new PatentlabError("storage", `The disk is full (${cause}). Free some space and run this again.`);
  }
  if (/out of memory|can't allocate memory/i.test(cause)) {
    return new PatentlabError(
      "runtime",
      "The device ran out of memory. Close other programs, or use --accumulate, --gradient-checkpointing or a lower --max-tokens.",
    );
  }
  return new PatentlabError("runtime", `The neural process failed: ${cause}`);
}

async function answer(name: keyof Calls, request: unknown): Promise<void> {
  running = new AbortController();
  try {
    const job: Job = { signal: running.signal, emit: (event) => send({ type: "event", event }) };
    send({ type: "result", result: await handlers[name](request as never, job) });
  } catch (error) {
    const { code, message } = explain(error);
    send({ type: "error", code, message, stack: error instanceof Error ? error.stack : undefined });
  }
}

const cancel = (): void => running?.abort();

limitThreadsToQuota();
process.on("message", (message: ToNeural) =>
  message.type === "cancel" ? cancel() : answer(message.name, message.request),
);
process.on("disconnect", () => process.exit(0));
// A terminal or a job scheduler signals the whole process group. That must leave a checkpoint, as a cancel does.
process.on("SIGINT", cancel).on("SIGTERM", cancel);
