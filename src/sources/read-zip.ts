// A zip archive: the USPTO's weekly XML, a zipped PatEx table, or HUPD's JSON files.
import { createWriteStream } from "node:fs";
import { mkdtemp, rm } from "node:fs/promises";
import { tmpdir } from "node:os";
import { join, posix } from "node:path";
import { pipeline } from "node:stream/promises";
import { PatentlabError } from "../errors.js";
import { throwIfCancelled } from "../progress.js";
import { bytesOf } from "./hupd/read-archive.js";
import { jsonEntryItems, MAX_JSON_BYTES, TOO_LARGE } from "./hupd/read-json.js";
import { formatOf, isClutter } from "./list-files.js";
import type { ReadOptions, SourceItem } from "./source.js";
import { readTable } from "./tables/read-table.js";
import { readXmlStream } from "./xml/read-xml.js";
import { type ZipEntry, zipEntries } from "./zip.js";

export async function* readZip(path: string, options: ReadOptions): AsyncGenerator<SourceItem[]> {
  let done = 0;
  for await (const entry of zipEntries(path)) {
    const { name, size, compressedSize } = entry;
    const inner = {
      ...options,
      onBytes: (bytes: number): void => options.onBytes?.(done + (bytes / size) * compressedSize),
    };
    if (/\.json$/i.test(name) && !isClutter(name)) {
      yield size > MAX_JSON_BYTES
        ? [{ type: "bad", position: name, reason: TOO_LARGE }]
        : jsonEntryItems(await bytesOf(await entry.open()), name, options);
    } else if (!isClutter(name)) {
      for await (const items of readEntry(entry, `${path}, ${name}`, inner)) {
        for (const item of items) if ("position" in item) item.position = `${name}, ${item.position}`;
        yield items;
      }
    }
    done += compressedSize;
    options.onBytes?.(done);
  }
}

async function* readEntry(entry: ZipEntry, place: string, options: ReadOptions): AsyncGenerator<SourceItem[]> {
  if (/\.xml$/i.test(entry.name)) yield* readXmlStream(await entry.open(), place, options);
  else if (formatOf(entry.name) === "table") yield* readZippedTable(entry, place, options);
  else yield [{ type: "skipped", reason: "file in a zip archive that is not XML, JSON or a table" }];
}

/** Tables are read from files, so this one is unpacked for the while, under a name with nothing of a path in it. */
async function* readZippedTable(entry: ZipEntry, place: string, options: ReadOptions): AsyncGenerator<SourceItem[]> {
  const folder = await mkdtemp(join(options.scratch ?? tmpdir(), "patentlab-"));
  const path = join(
    folder,
    `table-${posix
      .basename(entry.name)
      .replace(/[^\w.-]/g, "_")
      .slice(-100)}`,
  );
  try {
    await pipeline(await entry.open(), createWriteStream(path), { signal: options.signal });
    yield* readTable(path, options);
  } catch (error) {
    throwIfCancelled(options);
    if (!(error instanceof PatentlabError)) throw error;
    throw new PatentlabError(error.code, error.message.replaceAll(path, place), { cause: error });
  } finally {
    await rm(folder, { recursive: true, force: true });
  }
}
