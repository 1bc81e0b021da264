// One request and its reply, given up when the other end falls silent. A slow transfer may take as long as it needs.
import { messageOf } from "../errors.js";
import { formatDuration } from "../format.js";
import { type Monitor, throwIfCancelled } from "../progress.js";

const BODY_PATIENCE_MS = 60_000;

export interface Reply {
  status: number;
  headers: Headers;
  /** Throws `ConnectionLost` if the connection is cut or falls silent. */
  body: AsyncIterable<Uint8Array>;
  /** Drops whatever of the body is unread. */
  [Symbol.dispose](): void;
}

/** A failure that may not happen the next time. */
export class ConnectionLost extends Error {}

export async function exchange(
  url: URL,
  init: RequestInit,
  { fetch = globalThis.fetch, patienceMs }: { fetch?: typeof globalThis.fetch; patienceMs: number },
  monitor: Monitor,
): Promise<Reply> {
  throwIfCancelled(monitor);
  const controller = new AbortController();
  const abort = (): void => controller.abort();
  const close = (): void => {
    monitor.signal?.removeEventListener("abort", abort);
    abort();
  };
  monitor.signal?.addEventListener("abort", abort);

  async function watch<T>(step: () => Promise<T>, milliseconds: number): Promise<T> {
    const timer = setTimeout(abort, milliseconds);
    try {
      return await step();
    } catch (error) {
      const silent = controller.signal.aborted;
      close();
      throwIfCancelled(monitor);
      const cause = error instanceof Error ? (error.cause ?? error) : error;
      throw new ConnectionLost(
        silent ? `no answer in ${formatDuration(milliseconds / 1000)}` : messageOf(cause) || "the connection failed",
      );
    } finally {
      clearTimeout(timer);
    }
  }

  const response = await watch(
    () => fetch(url, { ...init, redirect: "manual", signal: controller.signal }),
    patienceMs,
  );

  async function* body(): AsyncGenerator<Uint8Array> {
    const reader = response.body?.getReader();
    while (reader) {
      const { done, value } = await watch(() => reader.read(), BODY_PATIENCE_MS);
      if (done) return;
      yield value;
    }
  }

  return { status: response.status, headers: response.headers, body: body(), [Symbol.dispose]: close };
}
