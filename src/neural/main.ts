// The neural process. It answers the calls of messages.ts, one at a time, and ends when its parent does.
import { hasCode, messageOf, PatentlabError } from "../errors.js";
import { handlersFor } from "./calls.js";
import type { FromNeural, Membership, ToNeural } from "./messages.js";
import { Team } from "./team.js";
import { Ranks } from "./torch/collectives.js";
import { limitThreadsToQuota } from "./torch/device.js";
import type { Job } from "./training/job.js";
import { isOutOfMemory } from "./training/memory.js";

type Call = Extract<ToNeural, { type: "call" }>;

let team: Team | undefined;
let running: AbortController | undefined;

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
  if (isOutOfMemory(error)) {
    return new PatentlabError(
      "runtime",
      "The device ran out of memory, even for one application at a time. Close other programs, or use --gradient-checkpointing or a lower --max-tokens.",
    );
  }
  return new PatentlabError("runtime", `The neural process failed: ${cause}`);
}

/** After a `final` failure the parent ends this process. */
function fail(error: unknown, final: boolean): void {
  const { code, message } = explain(error);
  send({ type: "error", code, message, final, stack: error instanceof Error ? error.stack : undefined });
}

function dispatch({ network, name, request }: Call, job: Job): unknown {
  switch (name) {
    case "join":
      limitThreadsToQuota((request as Membership).localSize);
      team = new Team(request as Membership, (error) => fail(error, true));
      return null;
    case "follow":
    case "disband":
      return team![name]();
    default:
      if (team?.shares(name)) return team.lead({ network, name, request }, job);
      return handlersFor(network)[name](request as never, job);
  }
}

async function answer(call: Call): Promise<void> {
  running = new AbortController();
  const job: Job = { signal: running.signal, emit: (event) => send({ type: "event", event }), ranks: Ranks.ALONE };
  try {
    send({ type: "result", result: await dispatch(call, job) });
  } catch (error) {
    fail(error, team?.isBroken ?? false);
  }
}

const cancel = (): void => running?.abort();

limitThreadsToQuota();
process.on("message", (message: ToNeural) => (message.type === "cancel" ? cancel() : answer(message)));
process.on("disconnect", () => process.exit(0));
// A terminal or a job scheduler signals the whole process group. That must leave a checkpoint, as a cancel does.
process.on("SIGINT", cancel).on("SIGTERM", cancel);
