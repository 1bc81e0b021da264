// Zip archives, read in place. An entry's name is only ever a label: nothing is unpacked to disk.
import { Readable } from "node:stream";
import { crc32 } from "node:zlib";
import yauzl from "yauzl";
import { messageOf, PatentlabError } from "../errors.js";
import { formatBytes, formatCount } from "../format.js";

const MAX_ENTRIES = 1_000_000;
const MAX_EXPANSION = 200;
const SMALL_BYTES = 64e6;

export interface ZipEntry {
  /** The path inside the archive. */
  name: string;
  /** Unpacked, in bytes. */
  size: number;
  compressedSize: number;
  /** The unpacked bytes. The stream fails if they do not have the stated size and checksum. */
  open(): Promise<Readable>;
}

/** Refuses a decompression bomb. Patent text unpacks to 5 to 20 times its packed size. */
export function checkExpansion(path: string, packed: number, unpacked: number): void {
  if (unpacked <= Math.max(SMALL_BYTES, packed * MAX_EXPANSION)) return;
  throw new PatentlabError(
    "input",
    `${path}: ${formatBytes(packed)} unpack to ${formatBytes(unpacked)}, past the limit of ${MAX_EXPANSION} times. If you trust it, unpack it and import the result.`,
  );
}

/** The files in a zip archive, in order. Open an entry before asking for the next. */
export async function* zipEntries(path: string): AsyncGenerator<ZipEntry> {
  let zip: yauzl.ZipFile | undefined;
  try {
    zip = await yauzl.openPromise(path, { autoClose: false });
    if (zip.entryCount > MAX_ENTRIES) {
      throw new PatentlabError("input", `${path}: it has over ${formatCount(MAX_ENTRIES)} entries. Split it.`);
    }
    const archive = zip;
    let unpacked = 0;
    for await (const entry of archive.eachEntry()) {
      if (entry.fileName.endsWith("/")) continue;
      // The total is held against the whole file, because entries can be made to share their packed bytes.
      unpacked += entry.uncompressedSize;
      checkExpansion(path, archive.fileSize, unpacked);
      yield {
        name: entry.fileName,
        size: entry.uncompressedSize,
        compressedSize: entry.compressedSize,
        open: async () => Readable.from(checkedBytes(path, archive, entry), { objectMode: false }),
      };
    }
  } catch (error) {
    throw unreadable(path, error);
  } finally {
    zip?.close();
  }
}

async function* checkedBytes(path: string, zip: yauzl.ZipFile, entry: yauzl.Entry): AsyncGenerator<Buffer> {
  const place = `${path}, ${entry.fileName}`;
  if (!entry.canDecodeFileData()) {
    throw new PatentlabError(
      "input",
      `${place}: it is encrypted, or packed by a method other than Deflate. Unpack it and import the result.`,
    );
  }
  try {
    let checksum = 0;
    for await (const chunk of await zip.openReadStreamPromise(entry)) {
      checksum = crc32(chunk, checksum);
      yield chunk;
    }
    if (checksum !== entry.crc32) throw new Error("the checksum is wrong");
  } catch (error) {
    throw unreadable(place, error);
  }
}

function unreadable(place: string, error: unknown): unknown {
  if (error instanceof PatentlabError || (error instanceof Error && "syscall" in error)) return error;
  const cause = messageOf(error).split(". ", 1)[0];
  return new PatentlabError("input", `${place}: not a whole, sound zip archive (${cause}). Download it again.`, {
    cause: error,
  });
}
