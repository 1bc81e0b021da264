// HUPD's year archives, read as a stream. An entry's name is only ever a label: nothing is unpacked to disk.
import { createReadStream } from "node:fs";
import { pipeline, type Readable } from "node:stream";
import { createGunzip } from "node:zlib";
import tar from "tar-stream";
import { messageOf, PatentlabError } from "../../errors.js";
import { formatOf, isClutter } from "../list-files.js";
import type { ReadOptions, SourceItem } from "../source.js";
import { checkExpansion } from "../zip.js";
import { jsonEntryItems, MAX_JSON_BYTES, TOO_LARGE } from "./read-json.js";

/** Large, so that zlib's thread stays ahead of the parsing. */
const BLOCK_BYTES = 2 ** 20;
const BATCH_BYTES = 2 ** 19;

export async function* readArchive(path: string, options: ReadOptions): AsyncGenerator<SourceItem[]> {
  const file = createReadStream(path, { highWaterMark: BLOCK_BYTES });
  let items: SourceItem[] = [];
  let unpacked = 0;
  let sent = 0;
  try {
    for await (const { name, size, content } of entries(file, path, "")) {
      unpacked += size + 512;
      if (isClutter(name)) content.resume();
      else if (/\.json$/i.test(name) && size <= MAX_JSON_BYTES) {
        for (const item of jsonEntryItems(await bytesOf(content), name, options)) items.push(item);
      } else {
        items.push(/\.json$/i.test(name) ? { type: "bad", position: name, reason: TOO_LARGE } : NOT_JSON);
        content.resume();
      }
      if (unpacked - sent < BATCH_BYTES) continue;
      sent = unpacked;
      options.onBytes?.(file.bytesRead);
      yield items;
      items = [];
    }
  } catch (cause) {
    if (cause instanceof PatentlabError || (cause instanceof Error && "syscall" in cause)) throw cause;
    const fault = messageOf(cause).split(". ", 1)[0];
    throw new PatentlabError("input", `${path}: the archive is truncated or damaged (${fault}). Download it again.`, {
      cause,
    });
  } finally {
    file.destroy();
  }
  yield items;
}

const NOT_JSON: SourceItem = { type: "skipped", reason: "file in a tar archive that is not JSON" };

interface Entry {
  name: string;
  size: number;
  content: Readable;
}

/** The files in a tar stream. HUPD's `all-years.tar` holds archives, so one level of those is opened too. */
async function* entries(source: Readable, name: string, prefix: string): AsyncGenerator<Entry> {
  const extract = tar.extract();
  const stages = /gz$/i.test(name) ? [source, gunzip(name), extract] : [source, extract];
  // A failure at any stage destroys `extract`, and so is thrown by the loop.
  pipeline(stages, () => {});
  for await (const entry of extract) {
    const { type, size = 0 } = entry.header;
    const path = `${prefix}${entry.header.name}`;
    // tar-stream's streams do all that is asked of them here, though they are not Node's.
    const content = entry as unknown as Readable;
    if (type !== "file") content.resume();
    else if (formatOf(path) !== "tar" || isClutter(path)) yield { name: path, size, content };
    else if (prefix === "") yield* entries(content, path, `${path}/`);
    else throw new PatentlabError("input", `${path}: archives are nested more than two deep. Unpack the outer one.`);
  }
}

function gunzip(name: string): Readable & NodeJS.WritableStream {
  const stream = createGunzip({ chunkSize: BLOCK_BYTES, readableHighWaterMark: 4 * BLOCK_BYTES } as object);
  let unpacked = 0;
  return stream.on("data", (block: Buffer) => {
    unpacked += block.length;
    try {
      checkExpansion(name, stream.bytesWritten, unpacked);
    } catch (error) {
      stream.destroy(error as Error);
    }
  });
}

export async function bytesOf(stream: AsyncIterable<Buffer>): Promise<Buffer> {
  const blocks: Buffer[] = [];
  for await (const block of stream) blocks.push(block);
  return blocks.length === 1 ? blocks[0]! : Buffer.concat(blocks);
}
