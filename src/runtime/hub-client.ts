// The two requests that fetching a model takes, as Python's huggingface_hub makes them. @huggingface/hub's own cache
// functions do not serve: they print to standard output and file a model's parts under different commits.
import { createHash, randomUUID } from "node:crypto";
import { createWriteStream, existsSync, readFileSync, renameSync, rmSync } from "node:fs";
import { homedir } from "node:os";
import { join } from "node:path";
import { pipeline } from "node:stream/promises";
import { messageOf, PatentlabError } from "../errors.js";
import { type Monitor, startStep, throwIfCancelled } from "../progress.js";

const MOST_REDIRECTS = 5;
const HASH = /^([0-9a-f]{40}|[0-9a-f]{64})$/;

export interface HubFile {
  repository: string;
  name: string;
  commit: string;
  /** The file's name in the cache: its SHA-256 if it is large, else its git hash. */
  hash: string;
  size: number | undefined;
}

const endpoint = (): string => (process.env.HF_ENDPOINT || "https://huggingface.co").replace(/\/+$/, "");

const addressOf = (repository: string, revision: string, name: string): string =>
  `${endpoint()}/${repository}/resolve/${encodeURIComponent(revision)}/${name}`;

function headers(): Record<string, string> {
  const { HF_TOKEN, HF_TOKEN_PATH, HF_HOME, XDG_CACHE_HOME } = process.env;
  const home = HF_HOME || join(XDG_CACHE_HOME || join(homedir(), ".cache"), "huggingface");
  const tokenFile = HF_TOKEN_PATH || join(home, "token");
  const token = (HF_TOKEN || (existsSync(tokenFile) ? readFileSync(tokenFile, "utf8") : "")).trim();
  // Checked here because fetch would quote the token in its own complaint.
  if (/[^!-~]/.test(token)) {
    throw new PatentlabError(
      "usage",
      `${HF_TOKEN ? "HF_TOKEN" : tokenFile} does not hold a valid token. Copy it again.`,
    );
  }
  return { "accept-encoding": "identity", ...(token && { authorization: `Bearer ${token}` }) };
}

function failure(what: string, error: unknown, monitor: Monitor): unknown {
  throwIfCancelled(monitor);
  if (error instanceof PatentlabError || (error instanceof Error && "syscall" in error)) return error;
  const cause = messageOf((error instanceof Error && error.cause) || error) || messageOf(error);
  return new PatentlabError(
    "network",
    `${what}: could not download it from ${endpoint()} (${cause}). Check the connection and run this again, or give --backbone a folder.`,
  );
}

/** Asks the hub about one file. Undefined if the hub has no such file. */
export async function describeFile(
  repository: string,
  revision: string,
  name: string,
  monitor: Monitor,
): Promise<HubFile | undefined> {
  try {
    let address = new URL(addressOf(repository, revision, name));
    for (let hop = 0; hop < MOST_REDIRECTS; hop++) {
      const reply = await fetch(address, {
        method: "HEAD",
        redirect: "manual",
        headers: headers(),
        signal: monitor.signal,
      });
      if (reply.status === 404) return undefined;
      if (reply.status === 401 || reply.status === 403) {
        throw new PatentlabError(
          "not-found",
          `${repository}: there is no such folder, and ${endpoint()} refuses a model of that name (HTTP ${reply.status}). Check the name; for a private model, set HF_TOKEN.`,
        );
      }
      if (reply.status >= 400) throw new Error(`HTTP ${reply.status}`);
      const commit = reply.headers.get("x-repo-commit") ?? "";
      const hash = (reply.headers.get("x-linked-etag") ?? reply.headers.get("etag") ?? "").replace(/^W\/|"/g, "");
      const size = reply.headers.get(
        reply.ok && !reply.headers.has("x-linked-size") ? "content-length" : "x-linked-size",
      );
      if (HASH.test(commit) && HASH.test(hash))
        return { repository, name, commit, hash, size: Number(size) || undefined };
      // A renamed model redirects within the hub.
      const next = new URL(reply.headers.get("location") ?? "", address);
      if (reply.ok || next.origin !== address.origin) break;
      address = next;
    }
    throw new Error("the reply is not a model hub's");
  } catch (error) {
    throw failure(repository, error, monitor);
  }
}

/** Downloads a file, which gets the name `target` only when it is complete and matches its hash. */
export async function downloadFile(file: HubFile, target: string, monitor: Monitor): Promise<void> {
  const { repository, name, commit, hash, size } = file;
  const report = startStep(monitor, `Downloading ${repository}`, "bytes", size);
  const partial = `${target}.${randomUUID()}.incomplete`;
  try {
    const reply = await fetch(addressOf(repository, commit, name), { headers: headers(), signal: monitor.signal });
    if (!reply.ok || !reply.body) throw new Error(`HTTP ${reply.status}`);
    const digest = createHash("sha256");
    let done = 0;
    await pipeline(
      reply.body,
      async function* (chunks: AsyncIterable<Uint8Array>) {
        for await (const chunk of chunks) {
          digest.update(chunk);
          done += chunk.length;
          report(done, name);
          yield chunk;
        }
      },
      createWriteStream(partial),
    );
    const actual =
      hash.length === 64 ? digest : createHash("sha1").update(`blob ${done}\0`).update(readFileSync(partial));
    if (actual.digest("hex") !== hash) throw new Error("what arrived does not match its checksum");
    renameSync(partial, target);
  } catch (error) {
    throw failure(`${repository}/${name}`, error, monitor);
  } finally {
    rmSync(partial, { force: true });
  }
}
