// A process that does the server's work. It stops cleanly when the server goes away.

import { sep } from "node:path";
import { type Monitor, throwIfCancelled } from "../../progress.js";
import { Shelf } from "../../tasks/shelf.js";
import { workspacePaths } from "../../workspace/paths.js";
import { failureOf } from "../refusal.js";
import type { Call, FromWorker, ToWorker, WorkerSettings } from "./messages.js";
import { OPERATIONS } from "./operations.js";

const { workspace, device, isSerial }: WorkerSettings = JSON.parse(process.argv[2]!);
const shelf = new Shelf({ workspace, device });
const calls = new Map<number, { controller: AbortController; done: Promise<void> }>();
let last = Promise.resolve();

function send(message: FromWorker): void {
  if (process.connected) process.send!(message, () => {});
}

async function answer(
  id: number,
  { name, input, bytes, folder }: Call,
  signal: AbortSignal,
  isWatched: boolean,
): Promise<void> {
  const withoutPaths = (text: string): string =>
    text
      .replaceAll(`${folder}${sep}`, "")
      .replaceAll(`${workspacePaths(workspace).uploads}${sep}`, "")
      .replaceAll(`${workspace}${sep}`, "");
  const onProgress: Monitor["onProgress"] = (event) =>
    send({
      id,
      event:
        event.type === "progress"
          ? { ...event, step: withoutPaths(event.step) }
          : { ...event, message: withoutPaths(event.message) },
    });
  try {
    throwIfCancelled({ signal });
    const context = { workspace, device, signal, onProgress: isWatched ? onProgress : undefined };
    const operation = OPERATIONS[name as keyof typeof OPERATIONS];
    const result = await shelf.use<object>(() =>
      operation(input as never, context, { shelf, bytes: bytes!, folder: folder! }),
    );
    send({ id, json: JSON.stringify(result) });
  } catch (error) {
    const { code, message } = failureOf(error);
    send({ id, failure: { code, message: withoutPaths(message) } });
  }
}

process.on("message", (message: ToWorker) => {
  const { id } = message;
  if ("cancel" in message) return calls.get(id)?.controller.abort();
  const controller = new AbortController();
  const start = (): Promise<void> => answer(id, message.call, controller.signal, message.isWatched);
  last = (isSerial ? last.then(start) : start()).finally(() => calls.delete(id));
  calls.set(id, { controller, done: last });
});

// Ctrl-C reaches the whole process group. The server decides what stops.
process.on("SIGINT", () => {});
process.on("disconnect", async () => {
  for (const { controller } of calls.values()) controller.abort();
  await Promise.all([...calls.values()].map(({ done }) => done));
  await shelf[Symbol.asyncDispose]();
  process.exit();
});
