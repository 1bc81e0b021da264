// The two requests that fetching a model takes, as Python's huggingface_hub makes them. @huggingface/hub's cache
// functions do not serve: they print to standard output and file a model's parts under different commits.
import { createHash } from "node:crypto";
import { readFile, rename, rm } from "node:fs/promises";
import { downloadFile } from "../download/download-file.js";
import type { Reply } from "../download/exchange.js";
import type { Service } from "../download/service.js";
import { PatentlabError } from "../errors.js";

const HASH = /^([0-9a-f]{40}|[0-9a-f]{64})$/;

export interface HubFile {
  repository: string;
  name: string;
  commit: string;
  /** The file's name in the cache: its SHA-256 if it is large, else its git hash. */
  hash: string;
  size: number | undefined;
}

const addressOf = (hub: Service, repository: string, revision: string, name: string): string =>
  `${hub.baseUrl}/${repository}/resolve/${encodeURIComponent(revision)}/${name}`;

function factsIn({ status, headers }: Reply): Omit<HubFile, "repository" | "name"> | undefined {
  const commit = headers.get("x-repo-commit") ?? "";
  const hash = (headers.get("x-linked-etag") ?? headers.get("etag") ?? "").replace(/^W\/|"/g, "");
  const size = headers.get("x-linked-size") ?? (status < 300 ? headers.get("content-length") : null);
  return HASH.test(commit) && HASH.test(hash) ? { commit, hash, size: Number(size) || undefined } : undefined;
}

/** Asks the hub about one file. Undefined if the hub has no such file. */
export async function describeFile(
  hub: Service,
  repository: string,
  revision: string,
  name: string,
): Promise<HubFile | undefined> {
  const url = addressOf(hub, repository, revision, name);
  // A redirect without the facts is that of a renamed model, and is followed.
  using reply = await hub.request(url, {
    method: "HEAD",
    headers: { "accept-encoding": "identity" },
    accept: (own) => [401, 403, 404].includes(own.status) || (own.status < 400 && factsIn(own) !== undefined),
  });
  if (reply.status === 404) return undefined;
  if (reply.status >= 400) {
    throw new PatentlabError(
      "not-found",
      `${repository}: there is no such folder, and ${hub.baseUrl} refuses a model of that name (HTTP ${reply.status}). Check the name; for a private model, set HF_TOKEN.`,
    );
  }
  const facts = factsIn(reply);
  if (!facts) throw hub.unexpected(url, "it is not a model hub's");
  return { repository, name, ...facts };
}

/** Downloads or resumes a file, which gets the name `target` only when it is complete and matches its hash. */
export async function downloadBlob(hub: Service, file: HubFile, target: string): Promise<void> {
  const { repository, name, commit, hash, size } = file;
  const download = { url: addressOf(hub, repository, commit, name), title: `${repository}/${name}`, size };
  if (hash.length === 64) return downloadFile(hub, { ...download, path: target, sha256: hash });
  const path = `${target}.unchecked`;
  await downloadFile(hub, { ...download, path });
  const bytes = await readFile(path);
  if (createHash("sha1").update(`blob ${bytes.length}\0`).update(bytes).digest("hex") === hash)
    return rename(path, target);
  await rm(path);
  throw hub.unexpected(download.url, "it does not match its checksum");
}
