import { createReadStream } from "node:fs";
import { pipeline } from "node:stream";
import { createGunzip } from "node:zlib";
import { hasCode, messageOf, PatentlabError } from "../errors.js";
import { checkExpansion } from "./zip.js";

export interface PackedFile {
  path: string;
  gzipped: boolean;
}

/** A file's bytes, unpacked. `onBytes` is told how much of the file itself has been read. */
export async function* fileChunks(
  { path, gzipped }: PackedFile,
  chunkSize: number,
  onBytes?: (bytes: number) => void,
): AsyncGenerator<Buffer> {
  const file = createReadStream(path, { highWaterMark: chunkSize });
  let unpacked = 0;
  try {
    for await (const chunk of gzipped ? pipeline(file, createGunzip({ chunkSize }), () => {}) : file) {
      unpacked += chunk.length;
      checkExpansion(path, file.bytesRead, unpacked);
      onBytes?.(file.bytesRead);
      yield chunk;
    }
  } catch (cause) {
    if (!hasCode(cause, "Z_BUF_ERROR", "Z_DATA_ERROR")) throw cause;
    const message = `${path}: it is cut short or damaged (${messageOf(cause)}). Download or copy it again.`;
    throw new PatentlabError("input", message, { cause });
  }
}
