// JSON Lines, where a broken line costs only itself, and JSON whose records span lines: one array, or indented objects.
import { formatCount } from "../../format.js";
import { type Line, readLines, type TextFile, TOO_LONG } from "./lines.js";
import { type BadRow, badFile, badRow, MAX_COLUMNS, MAX_ROW_BYTES, type Row, type Table } from "./table.js";

const MAX_DEPTH = 100;
const MAX_CONTAINERS = 100_000;

/** Whether these first lines of a file are JSON. A comment or a broken record may come first. */
export function looksLikeJson(head: readonly Line[]): boolean {
  const [first = "", ...rest] = head.map((line) => line.text.trim()).filter(Boolean);
  return /^(?:\{|\[\s*(?:[{\]]|$))/.test(first) || (rest.length > 0 && rest.slice(0, 3).every(isWholeObject));
}

function isWholeObject(text: string): boolean {
  return /^\{\s*"/.test(text) && text.endsWith("}");
}

export function openJson(file: TextFile, head: readonly Line[]): Table {
  const texts = head.map((line) => line.text.trim()).filter(Boolean);
  const spansLines = texts[0]!.startsWith("[") || (texts[0] === "{" && !isWholeObject(texts[1] ?? ""));
  return {
    async *rows(onBytes) {
      const toRow = rowMaker();
      const lines = readLines(file, onBytes);
      if (spansLines) yield* spanningRows(file.path, lines, toRow);
      else for await (const batch of lines) yield batch.flatMap((line) => lineRow(line, toRow));
    },
  };
}

type ToRow = (json: string, position: string) => Row | BadRow;

function lineRow({ number, text, fault }: Line, toRow: ToRow): (Row | BadRow)[] {
  const json = text.trim();
  if (fault) return [badRow(`line ${number}`, fault)];
  return json === "" ? [] : [toRow(json.endsWith(",") ? json.slice(0, -1) : json, `line ${number}`)];
}

async function* spanningRows(
  path: string,
  batches: AsyncIterable<Line[]>,
  toRow: ToRow,
): AsyncGenerator<(Row | BadRow)[]> {
  let [depth, count, json] = [0, 0, ""];
  /** The depth at which records stand: 1 inside an array, else 0. */
  let level: number | undefined;
  for await (const lines of batches) {
    const rows: (Row | BadRow)[] = [];
    for (const { number, text, fault } of lines) {
      const problem = fault ?? (json.length > MAX_ROW_BYTES ? TOO_LONG : undefined);
      if (problem) throw badFile(`${path}, line ${number}`, `${problem}, or save one record a line as JSON Lines.`);
      let start = 0;
      for (let at = nextBracket(text, 0); at >= 0; at = nextBracket(text, at + 1)) {
        level ??= text[at] === "[" ? 1 : 0;
        if (text[at] === "{" || text[at] === "[") {
          if (depth++ === level) start = at;
        } else if (--depth === level) {
          rows.push(toRow(json + text.slice(start, at + 1), `record ${++count}`));
          json = "";
        }
      }
      if (level !== undefined && depth > level) json += `${text.slice(start)}\n`;
    }
    yield rows;
  }
  if (depth !== 0) throw badFile(path, `its JSON is cut short or broken after record ${count}. Export it again.`);
}

/** The place of the next bracket outside a string, or -1. It jumps from quote to quote, so long text costs little. */
function nextBracket(json: string, from: number): number {
  for (let at = from; at < json.length; at++) {
    const char = json[at];
    if (char === "{" || char === "}" || char === "[" || char === "]") return at;
    if (char !== '"') continue;
    do at = json.indexOf('"', at + 1);
    while (at >= 0 && isEscaped(json, at));
    if (at < 0) break;
  }
  return -1;
}

function isEscaped(json: string, at: number): boolean {
  let before = at - 1;
  while (json[before] === "\\") before--;
  return (at - before) % 2 === 0;
}

/** Why parsing this would take far more memory than a record should, if it would. */
function excessOf(json: string): string | undefined {
  let [depth, count] = [0, 0];
  for (let at = nextBracket(json, 0); at >= 0; at = nextBracket(json, at + 1)) {
    if (json[at] === "}" || json[at] === "]") depth--;
    else if (++depth > MAX_DEPTH) return `it nests more than ${MAX_DEPTH} deep; flatten it`;
    else if (++count > MAX_CONTAINERS) return `it has over ${formatCount(MAX_CONTAINERS)} lists and objects; split it`;
  }
  return undefined;
}

function rowMaker(): ToRow {
  let names: string[] = [];
  return (json, position) => {
    const excess = excessOf(json);
    if (excess) return badRow(position, excess);
    let value: unknown;
    try {
      value = JSON.parse(json);
    } catch {
      return badRow(position, "it is not valid JSON; correct or remove it");
    }
    if (typeof value !== "object" || value === null || Array.isArray(value)) {
      return badRow(position, 'it is not a JSON object; write each record as {"key": value, ...}');
    }
    const keys = Object.keys(value);
    if (keys.length > MAX_COLUMNS) return badRow(position, `it has over ${formatCount(MAX_COLUMNS)} keys; split it`);
    if (keys.length !== names.length || keys.some((key, index) => key !== names[index])) names = keys;
    return { type: "row", position, names, values: Object.values(value) };
  };
}
