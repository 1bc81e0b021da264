// HUPD's JSON: one application in a file, or an array of them.
import { readFileSync, statSync } from "node:fs";
import { gunzipSync } from "node:zlib";
import { hasCode, messageOf, PatentlabError } from "../../errors.js";
import { formatBytes } from "../../format.js";
import { cleanCells, cleanRecord, pickCells } from "../clean-record.js";
import type { Position, ReadOptions, SourceItem } from "../source.js";
import { type ColumnMap, mapColumns, parseColumnMap } from "../tables/column-map.js";
import { liftDescription, PLACEHOLDER } from "./lift-description.js";

/** A JSON file is parsed whole. HUPD's average under 100 kB. */
export const MAX_JSON_BYTES = 128e6;
export const TOO_LARGE = `it is larger than the limit of ${formatBytes(MAX_JSON_BYTES)} for one JSON file. Save it as JSON Lines (.jsonl)`;

const decoder = new TextDecoder("utf-8", { fatal: true });

export async function* readJson(path: string, options: ReadOptions): AsyncGenerator<SourceItem[]> {
  const { size } = statSync(path);
  const parsed = size > MAX_JSON_BYTES ? TOO_LARGE : parse(() => unpack(path));
  if (typeof parsed === "string") throw new PatentlabError("input", `${path}: ${parsed}.`);
  options.onBytes?.(size);
  yield itemsOf(parsed, "", options.map);
}

/** The items of a JSON file inside an archive. If it is broken, it is one bad record. */
export function jsonEntryItems(bytes: Buffer, name: Position, { map, takesBytes }: ReadOptions): SourceItem[] {
  const quick = takesBytes && Object.keys(map ?? {}).length === 0 && withEncodedDescription(bytes, name);
  if (quick) return [quick];
  const parsed = parse(() => bytes);
  return typeof parsed === "string" ? [{ type: "bad", position: name, reason: parsed }] : itemsOf(parsed, name, map);
}

function withEncodedDescription(bytes: Buffer, name: Position): SourceItem | undefined {
  const lifted = liftDescription(bytes);
  const parsed = lifted && parse(() => lifted.rest);
  if (typeof parsed !== "object") return undefined;
  const item = itemOf(parsed, name, undefined);
  if (item.type !== "record" || item.record.full_description !== PLACEHOLDER) return undefined;
  item.record.full_description = undefined;
  return { ...item, encodedDescription: lifted?.description };
}

function unpack(path: string): Uint8Array {
  const bytes = readFileSync(path);
  return /\.gz$/i.test(path) ? gunzipSync(bytes, { maxOutputLength: MAX_JSON_BYTES }) : bytes;
}

/** The object or array in a file, or why there is none. */
function parse(read: () => Uint8Array): object | string {
  try {
    const value = JSON.parse(decoder.decode(read()));
    return typeof value === "object" && value !== null
      ? value
      : "it holds no record. Give a JSON object, or an array of them";
  } catch (error) {
    if (error instanceof Error && "syscall" in error) throw error;
    if (hasCode(error, "ERR_BUFFER_TOO_LARGE")) return TOO_LARGE;
    if (hasCode(error, "ERR_ENCODING_INVALID_ENCODED_DATA")) return "it is not UTF-8 text. Save it as UTF-8";
    const lines = /after JSON/.test(messageOf(error));
    const remedy = lines
      ? "If it has a record on each line, rename it to end in .jsonl"
      : "Repair it, or download it again";
    return `it is not valid JSON (${messageOf(error)}). ${remedy}`;
  }
}

function itemsOf(parsed: object, name: Position, given: ReadOptions["map"]): SourceItem[] {
  const map = given && parseColumnMap(given);
  if (!Array.isArray(parsed)) return [itemOf(parsed, name, map)];
  return parsed.map((value, index) => itemOf(value, `${name && `${name}, `}record ${index + 1}`, map));
}

function itemOf(value: unknown, position: Position, map: ColumnMap | undefined): SourceItem {
  if (typeof value !== "object" || value === null || Array.isArray(value)) {
    return { type: "bad", position, reason: "it is not a JSON object. Give each record as one" };
  }
  const raw = value as Record<string, unknown>;
  try {
    const mapped = map && pickCells(mapColumns(Object.keys(raw), map), Object.values(raw));
    return { type: "record", source: "hupd", record: mapped ? cleanCells(mapped) : cleanRecord(raw), position };
  } catch (error) {
    if (!(error instanceof PatentlabError)) throw error;
    const id = [raw.application_number, raw.publication_number, raw.id].find(
      (number) => typeof number === "string" && number,
    );
    return { type: "bad", position, reason: error.message, id: id as string | undefined };
  }
}
