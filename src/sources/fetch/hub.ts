// HUPD's files on the Hugging Face hub.

import { statSync } from "node:fs";
import { type Download, isFinished } from "../../download/download-file.js";
import { isHubOffline } from "../../download/hub.js";
import type { Service } from "../../download/service.js";
import { PatentlabError } from "../../errors.js";

export const HUPD_CARD = "https://huggingface.co/datasets/HUPD/hupd";
export const HUPD_YEARS = Array.from({ length: 15 }, (_, index) => 2004 + index);
export const HUPD_METADATA = "hupd_metadata_2022-02-22.feather";
export const HUPD_SAMPLE = ["hupd_metadata_jan16_2022-02-22.feather", "data/sample-jan-2016.tar.gz"];

export const hupdYearFile = (year: number): string => `data/${year}.tar.gz`;

/** Looks up the size and checksum of one of HUPD's files, unless it is already at `path`. */
export async function hupdDownload(hub: Service, file: string, path: string): Promise<Download> {
  const url = `${hub.baseUrl}/datasets/HUPD/hupd/resolve/main/${file}`;
  if (isFinished({ path })) return { url, path, size: statSync(path).size };
  if (isHubOffline())
    throw new PatentlabError(
      "network",
      `${file} is not downloaded yet, and the hub is set offline. Unset HF_HUB_OFFLINE.`,
    );
  // For a large file, the redirect to its store states the size and the SHA-256.
  using reply = await hub.request(url, {
    method: "HEAD",
    headers: { "accept-encoding": "identity" },
    accept: ({ status, headers }) => status < 400 && headers.has("x-linked-size"),
  });
  const size = Number(reply.headers.get("x-linked-size") ?? reply.headers.get("content-length"));
  if (!Number.isSafeInteger(size) || size <= 0) throw hub.unexpected(url, "it states no size");
  const sha256 = /^(?:W\/)?"?([0-9a-f]{64})"?$/.exec(reply.headers.get("x-linked-etag") ?? "")?.[1];
  return { url, path, size, sha256, version: sha256 ?? reply.headers.get("etag") ?? undefined };
}
