// Hands each file to the reader of its format. Readers are loaded when first needed, so a command starts quickly.

import { PatentlabError } from "../errors.js";
import { plural } from "../format.js";
import { warn } from "../progress.js";
import { type Format, type InputFile, isSingleDocument, listFiles } from "./list-files.js";
import type { Reader, ReadOptions, SourceItem } from "./source.js";

const READERS: Record<Format, () => Promise<Reader>> = {
  json: async () => (await import("./hupd/read-json.js")).readJson,
  tar: async () => (await import("./hupd/read-archive.js")).readArchive,
  xml: async () => (await import("./xml/read-xml.js")).readXml,
  zip: async () => (await import("./read-zip.js")).readZip,
  table: async () => (await import("./tables/read-table.js")).readTable,
};

/** Reads files and folders in the order given, with folders sorted by name. A record need have no number. */
export async function* readFiles(
  paths: readonly string[],
  options: ReadOptions,
): AsyncGenerator<{ file: string; items: SourceItem[] }> {
  const { files, others } = await listFiles(paths, options);
  if (others > 0)
    warn(options, `Left out ${plural(others, "file")} of another kind. A draft is read only if you name it.`);
  for (const file of files) {
    for await (const items of readInput(file, options)) yield { file: file.path, items };
  }
}

/** A broken document among the many in a folder is one bad record. Any other broken file is thrown. */
export async function* readInput(file: InputFile, options: ReadOptions): AsyncGenerator<SourceItem[]> {
  const read = await READERS[file.format]();
  try {
    yield* read(file.path, options);
  } catch (error) {
    if (file.named || !isSingleDocument(file) || !(error instanceof PatentlabError) || error.code !== "input")
      throw error;
    yield [{ type: "bad", position: "", reason: error.message.replace(`${file.path}: `, "") }];
  }
}
