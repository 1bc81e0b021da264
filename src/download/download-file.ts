// A download grows in a `.part` file, which later runs resume, and gets its name only when it is whole and checked.
// So a file that has its name is finished, and is never asked for again.
import { createHash } from "node:crypto";
import { createReadStream, statSync } from "node:fs";
import { mkdir, open, rename, rm } from "node:fs/promises";
import { basename, dirname } from "node:path";
import { PatentlabError } from "../errors.js";
import { formatBytes, formatCount } from "../format.js";
import { startStep, throwIfCancelled, warn } from "../progress.js";
import { ConnectionLost, type Reply } from "./exchange.js";
import type { Service } from "./service.js";

/** How many transfers in a row may fail without getting further. */
const MAX_FAILURES = 4;
/** For a file whose size nobody states. */
const MAX_UNSTATED_BYTES = 1e9;

export interface Download {
  url: string;
  /** Where it is saved. */
  path: string;
  /** What messages call it. Default: its file's name. */
  title?: string;
  size?: number;
  sha256?: string;
  /** Anything else that changes when the file does, so that parts of two versions are never joined. */
  version?: string;
  /** If the service does not have it, warn and leave it unfinished instead of failing. */
  optional?: boolean;
}

const sizeOnDisk = (path: string): number | undefined => statSync(path, { throwIfNoEntry: false })?.size;

const titleOf = ({ title, path }: Download): string => title ?? basename(path);

function partPath({ path, size, sha256, version }: Download): string {
  return `${path}.${createHash("sha256").update(`${size} ${sha256} ${version}`).digest("hex").slice(0, 8)}.part`;
}

export function isFinished({ path, size }: Pick<Download, "path" | "size">): boolean {
  const found = sizeOnDisk(path);
  return found !== undefined && found === (size ?? found);
}

export function bytesToFetch(download: Download): number {
  return isFinished(download) ? 0 : Math.max(0, (download.size ?? 0) - (sizeOnDisk(partPath(download)) ?? 0));
}

export async function downloadFile(service: Service, download: Download): Promise<void> {
  if (isFinished(download)) return;
  const [name, part] = [titleOf(download), partPath(download)];
  await mkdir(dirname(part), { recursive: true });
  let furthest = sizeOnDisk(part) ?? 0;
  let requests = 0;
  const isSpent = (): boolean => requests === service.settings.requestsPerFile;
  function count(): void {
    if (isSpent())
      throw new PatentlabError(
        "network",
        `${name}: the download failed ${requests} times, and ${service.settings.name} rations them. Run this again later.`,
      );
    requests++;
  }
  for (let failures = 0; furthest === 0 || furthest !== download.size; ) {
    try {
      if (await transfer(service, download, part, count)) break;
      return warn(service.monitor, `${name}: ${service.settings.name} lists it, but does not have it.`);
    } catch (error) {
      if (!(error instanceof ConnectionLost)) throw error;
      const reached = sizeOnDisk(part) ?? 0;
      failures = reached > furthest ? 1 : failures + 1;
      furthest = Math.max(furthest, reached);
      const what = `${name}: the download broke off at ${formatBytes(reached)} (${error.message})`;
      if (failures === MAX_FAILURES || isSpent()) {
        throw new PatentlabError("network", `${what}. Run this again to resume it.`);
      }
      await service.backOff(what, failures);
    }
  }
  if (download.sha256 && (await sha256Of(part, service)) !== download.sha256) {
    await rm(part);
    throw new PatentlabError(
      "network",
      `${name}: the download has the wrong checksum, and was deleted. Run this again.`,
    );
  }
  await rename(part, download.path);
}

/** False if an optional file is not there. */
async function transfer(service: Service, download: Download, part: string, beforeTry: () => void): Promise<boolean> {
  const name = titleOf(download);
  // Without a size, nothing would show that the rest belongs to the same file.
  const have = download.size === undefined ? 0 : (sizeOnDisk(part) ?? 0);
  using reply = await service.request(download.url, {
    download: true,
    beforeTry,
    headers: { "accept-encoding": "identity", ...(have > 0 && { range: `bytes=${have}-` }) },
    accept: ({ status }) => status === 416 || (status === 404 && download.optional === true),
  });
  if (reply.status === 404) return false;
  const { start, total } = extentOf(reply);
  if (start !== 0 && start !== have) {
    await rm(part, { force: true });
    throw new ConnectionLost("the server would not resume it");
  }
  const size = download.size ?? total;
  const wrongSize = (sent: string): PatentlabError =>
    service.unexpected(
      download.url,
      `it has ${sent} bytes, where ${formatCount(size ?? MAX_UNSTATED_BYTES)} were expected`,
    );
  if (total !== undefined && total !== size) throw wrongSize(formatCount(total));

  const report = startStep(service.monitor, `Downloading ${name}`, "bytes", size);
  const file = await open(part, start === 0 ? "w" : "a");
  let done = start;
  try {
    for await (const chunk of reply.body) {
      done += chunk.length;
      if (done > (size ?? MAX_UNSTATED_BYTES)) {
        await file.truncate(0);
        throw wrongSize(`at least ${formatCount(done)}`);
      }
      await file.appendFile(chunk);
      report(done);
    }
    await file.sync();
  } finally {
    await file.close();
  }
  if (done < (size ?? 0)) throw new ConnectionLost("the server sent too little");
  return true;
}

/** Where in the file a reply starts, and how long it says that the whole file is. */
function extentOf({ status, headers }: Reply): { start: number; total: number | undefined } {
  const stated = (text: string | null | undefined): number | undefined => (text ? Number(text) : undefined);
  if (status !== 206 && status !== 416) {
    // A compressed reply states the compressed length.
    return { start: 0, total: headers.has("content-encoding") ? undefined : stated(headers.get("content-length")) };
  }
  const range = /^bytes (\d+)-\d+\/(\d+)?/.exec(headers.get("content-range") ?? "");
  return { start: stated(range?.[1]) ?? -1, total: stated(range?.[2]) };
}

async function sha256Of(path: string, { monitor }: Service): Promise<string> {
  const report = startStep(monitor, "Checking the download", "bytes", sizeOnDisk(path));
  const hash = createHash("sha256");
  const stream = createReadStream(path, { highWaterMark: 2 ** 20 });
  for await (const chunk of stream) {
    throwIfCancelled(monitor);
    hash.update(chunk);
    report(stream.bytesRead);
  }
  return hash.digest("hex");
}
