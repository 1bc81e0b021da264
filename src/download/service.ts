// Requests to one web service: paced, retried, and with its credential sent to its own origin only. Redirects are
// followed here, because `fetch` would carry a header such as X-API-KEY along to any host. No message quotes a reply
// or an address's query, which may hold the credential or a signature.
import { setTimeout as sleep } from "node:timers/promises";
import { PatentlabError } from "../errors.js";
import { formatDuration } from "../format.js";
import { type Monitor, note, throwIfCancelled } from "../progress.js";
import { ConnectionLost, exchange, type Reply } from "./exchange.js";

const MAX_REDIRECTS = 5;
const MAX_TRIES = 5;
const MAX_WAIT_MS = 10 * 60_000;
const MAX_JSON_BYTES = 64e6;

/** How to reach a service by other means than the usual. */
export interface Connection {
  /** The address of a mirror or proxy. */
  baseUrl?: string;
  /** Used in place of the global `fetch`. */
  fetch?: typeof fetch;
  /** @internal Tests put this in place of the timer for the pauses between requests. */
  wait?: (milliseconds: number, signal?: AbortSignal) => Promise<void>;
}

export interface ServiceSettings extends Connection {
  /** As a sentence names it: `the Hugging Face hub`. */
  name: string;
  baseUrl: string;
  /** `variable` is where users set it. */
  credential?: { variable: string; header: string; value: string | undefined };
  /** How long it may stay silent. */
  patienceMs: number;
  /** The least pause before a request, and before a download. */
  pauseMs?: { request: number; download: number };
  /** The first pause after a failure. It doubles with each. */
  retryMs: number;
  /** How often one run may ask for the same file, where downloads are rationed. */
  requestsPerFile?: number;
}

export interface RequestOptions {
  method?: "GET" | "HEAD";
  headers?: Record<string, string>;
  download?: boolean;
  /** May throw, to end the retries. */
  beforeTry?: () => void;
  /** Picks the redirects and failures that the caller wants to see for itself. */
  accept?: (reply: Reply) => boolean;
}

export class Service {
  readonly settings: ServiceSettings;
  readonly monitor: Monitor;
  /** Without a trailing slash. */
  readonly baseUrl: string;
  #hasAnswered = false;

  constructor(settings: ServiceSettings, monitor: Monitor) {
    const { name, baseUrl, credential } = settings;
    const base = URL.parse(baseUrl);
    if (!base || !/^https?:$/.test(base.protocol) || base.username || base.password) {
      throw new PatentlabError("usage", `The address of ${name} must start with https:// and hold no password.`);
    }
    // `fetch` would refuse such a header too, but would quote it.
    if (credential?.value && /[^\x20-\x7e]/.test(credential.value)) {
      throw new PatentlabError("usage", `${credential.variable} holds a character that no key has. Copy it again.`);
    }
    this.settings = settings;
    this.monitor = monitor;
    this.baseUrl = baseUrl.replace(/\/+$/, "");
  }

  /** Resolves to a successful or accepted reply. */
  async request(url: string, options: RequestOptions = {}): Promise<Reply> {
    const { name, pauseMs } = this.settings;
    for (let tries = 1; ; tries++) {
      options.beforeTry?.();
      if (pauseMs && this.#hasAnswered) await this.#wait(options.download ? pauseMs.download : pauseMs.request);
      let cause: string;
      let askedMs = 0;
      try {
        const { reply, accepted, own } = await this.#follow(url, options);
        if (accepted) return reply;
        reply[Symbol.dispose]();
        // Elsewhere, 403 means that a signed address ran out, and asking again gives a new one.
        if (!(reply.status === 429 || reply.status >= 500 || (reply.status === 403 && !own))) {
          throw this.#refusal(url, reply.status, own);
        }
        cause = reply.status === 429 ? "too many requests, HTTP 429" : `HTTP ${reply.status}`;
        askedMs = retryAfterMs(reply.headers.get("retry-after"));
      } catch (error) {
        if (!(error instanceof ConnectionLost)) throw error;
        cause = error.message;
        if (!this.#hasAnswered) {
          const host = new URL(url).host;
          throw new PatentlabError("network", `Cannot reach ${name} at ${host} (${cause}). Check the connection.`);
        }
      }
      if (tries === MAX_TRIES || askedMs > MAX_WAIT_MS) {
        const when = askedMs > 0 ? `in ${formatDuration(askedMs / 1000)}` : "later";
        throw new PatentlabError(
          "network",
          `${shown(url)}: ${name} did not serve it (${cause}). Run this again ${when}.`,
        );
      }
      await this.backOff(`${shown(url)}: ${cause}`, tries, askedMs);
    }
  }

  /** The JSON at `url`, or `undefined` if the reply has one of the `absent` statuses. */
  async json(url: string, absent: number[] = []): Promise<unknown> {
    for (let tries = 1; ; tries++) {
      using reply = await this.request(url, {
        headers: { accept: "application/json" },
        accept: ({ status }) => absent.includes(status),
      });
      if (absent.includes(reply.status)) return undefined;
      try {
        const chunks: Uint8Array[] = [];
        let size = 0;
        for await (const chunk of reply.body) {
          size += chunk.length;
          if (size > MAX_JSON_BYTES) throw this.unexpected(url, "it is too long");
          chunks.push(chunk);
        }
        return JSON.parse(Buffer.concat(chunks).toString());
      } catch (error) {
        if (error instanceof SyntaxError) throw this.unexpected(url, "it is not JSON");
        if (!(error instanceof ConnectionLost)) throw error;
        if (tries === MAX_TRIES) throw this.unexpected(url, error.message);
        await this.backOff(`${shown(url)}: ${error.message}`, tries);
      }
    }
  }

  /** Says what failed and waits, for longer after each failure. */
  async backOff(what: string, failures: number, atLeastMs = 0): Promise<void> {
    const milliseconds = Math.max(atLeastMs, this.settings.retryMs * 2 ** (failures - 1));
    note(this.monitor, `${what}. Trying again in ${formatDuration(milliseconds / 1000)}.`);
    await this.#wait(milliseconds);
  }

  unexpected(url: string, cause: string): PatentlabError {
    return new PatentlabError(
      "network",
      `${shown(url)}: the reply from ${this.settings.name} cannot be used (${cause}). Check the address and any proxy, or try later.`,
    );
  }

  async #wait(milliseconds: number): Promise<void> {
    const wait = this.settings.wait ?? ((delay, signal) => sleep(delay, undefined, { signal }));
    try {
      await wait(milliseconds, this.monitor.signal);
    } finally {
      throwIfCancelled(this.monitor);
    }
  }

  async #follow(url: string, options: RequestOptions): Promise<{ reply: Reply; accepted: boolean; own: boolean }> {
    const { header = "", value } = this.settings.credential ?? {};
    const base = new URL(this.baseUrl);
    let target = URL.parse(url);
    for (let hop = 0; hop <= MAX_REDIRECTS; hop++) {
      if (!target || target.username || target.password || ![base.protocol, "https:"].includes(target.protocol)) {
        throw this.unexpected(url, "it leads to an address that is not secure");
      }
      const own = target.origin === base.origin;
      const headers = { ...options.headers, ...(own && value ? { [header]: value } : {}) };
      const reply = await exchange(target, { method: options.method, headers }, this.settings, this.monitor);
      this.#hasAnswered = true;
      const accepted = (reply.status >= 200 && reply.status < 300) || (options.accept?.(reply) ?? false);
      const location = reply.status < 400 && reply.headers.get("location");
      if (accepted || !location) return { reply, accepted, own };
      reply[Symbol.dispose]();
      target = URL.parse(location, target.href);
    }
    throw this.unexpected(url, "it redirects without end");
  }

  #refusal(url: string, status: number, own: boolean): PatentlabError {
    const { name, credential } = this.settings;
    const remedy =
      credential && own && (status === 401 || status === 403)
        ? `${credential.value ? "Check the key in" : "Put a key in"} ${credential.variable}.`
        : "Check the address, or try later.";
    const verb = status === 404 ? "does not have it" : "refused it";
    return new PatentlabError("network", `${shown(url)}: ${name} ${verb} (HTTP ${status}). ${remedy}`);
  }
}

const shown = (url: string): string => url.split(/[?#]/, 1)[0]!;

/** `Retry-After` gives seconds or a date. */
function retryAfterMs(value: string | null): number {
  if (!value) return 0;
  return (/^\d+$/.test(value) ? 1000 * Number(value) : Date.parse(value) - Date.now()) || 0;
}
