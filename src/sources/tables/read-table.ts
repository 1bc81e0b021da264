// Reads any table that a user may have. The format is known by the file's content, never by its name.
import { open } from "node:fs/promises";
import { hasCode, PatentlabError } from "../../errors.js";
import { throwIfCancelled } from "../../progress.js";
import type { Reader, ReadOptions, SourceItem } from "../source.js";
import { looksLikeClassTitles, readClassTitles } from "./class-titles.js";
import { parseColumnMap } from "./column-map.js";
import { openCsv } from "./csv.js";
import { HEADER_ROWS } from "./header.js";
import { looksLikeJson, openJson } from "./json.js";
import { layoutOf } from "./layout.js";
import { type Line, NOT_UTF8, readLines, type TextFile } from "./lines.js";
import { readHistory, sideTableOf } from "./patex-history.js";
import { RecordReader } from "./records.js";
import { badFile, type Recognise, type Table } from "./table.js";

/** The most text that is looked at, beyond the first line, to tell the format and find the header. */
const HEAD_LENGTH = 1e6;

/** Reads CSV, TSV, JSON Lines, Excel, Parquet, Feather, PatEx's tables and CPC title lists. See docs/tables.md. */
export const readTable: Reader = async function* (path, options) {
  for await (const items of itemsOf(path, options)) {
    throwIfCancelled(options);
    if (items.length > 0) yield items;
  }
};

async function* itemsOf(path: string, options: ReadOptions): AsyncGenerator<SourceItem[]> {
  const map = parseColumnMap(options.map);
  const recognise: Recognise = (names) => layoutOf(names, map).read;
  const { magic, size } = await identify(path);
  let table = await openBinary(path, magic, size, recognise, options);
  if (!table) {
    const file = { path, gzipped: magic.startsWith("\x1f\x8b") };
    const head = await headOf(file);
    if (looksLikeClassTitles(head)) return yield* readClassTitles(file, options);
    table = looksLikeJson(head) ? openJson(file, head) : openCsv(file, head, recognise);
  }
  const side = sideTableOf(table.names ?? []);
  if (side === "unused") yield [{ type: "skipped", reason: "a PatEx table that is not needed" }];
  else if (side && table.sql) yield* readHistory(path, size, table, side, options);
  else yield* new RecordReader(path, table, map).read(options);
}

async function identify(path: string): Promise<{ magic: string; size: number }> {
  const file = await open(path).catch((error) => {
    throw hasCode(error, "ENOENT") ? new PatentlabError("not-found", `${path}: no such file. Check the path.`) : error;
  });
  try {
    const { buffer, bytesRead } = await file.read(Buffer.alloc(8), 0, 8, 0);
    return { magic: buffer.toString("latin1", 0, bytesRead), size: (await file.stat()).size };
  } finally {
    await file.close();
  }
}

/** Each format's libraries load only when a file needs them. */
async function openBinary(
  path: string,
  magic: string,
  size: number,
  recognise: Recognise,
  options: ReadOptions,
): Promise<Table | undefined> {
  if (magic.startsWith("PAR1")) return (await import("./parquet.js")).openParquet(path, size, recognise);
  if (magic.startsWith("PK\x03\x04")) return (await import("./excel.js")).openExcel(path, size, recognise, options);
  if (magic.startsWith("ARROW1") || magic.startsWith("\xff\xff\xff\xff")) {
    return (await import("./feather.js")).openFeather(path, size, recognise);
  }
  if (magic.startsWith("FEA1")) throw badFile(path, "it is in Feather's first version. Write it again as version 2.");
  if (magic.startsWith("\xd0\xcf\x11\xe0")) {
    throw badFile(path, "it is an old .xls workbook, or has a password. Save it as .xlsx without one.");
  }
  return undefined;
}

async function headOf(file: TextFile): Promise<Line[]> {
  const head: Line[] = [];
  let length = 0;
  for await (const lines of readLines(file)) {
    for (const line of lines) {
      if (head.length === HEADER_ROWS || (line.text.trim() === "" && !line.fault)) continue;
      head.push(line);
      length += line.text.length;
    }
    if (head.length === HEADER_ROWS || (length > HEAD_LENGTH && head.length > 1)) break;
  }
  if (head[0]?.text.slice(0, 1000).includes("\0")) throw badFile(file.path, `${NOT_UTF8}.`);
  if (head.length === 1 && head[0]!.text === "")
    throw badFile(file.path, `its only line cannot be read: ${head[0]!.fault}.`);
  return head;
}
