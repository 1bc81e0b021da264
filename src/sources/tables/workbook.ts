// The cells of an .xlsx workbook, streamed sheet by sheet. Only its shared strings are held in memory.
import { posix } from "node:path";
import { Parser } from "htmlparser2";
import { formatBytes } from "../../format.js";
import { zipEntries } from "../zip.js";
import { badFile, MAX_COLUMNS, MAX_ROW_BYTES } from "./table.js";

const MAX_SHARED_BYTES = 500e6;
const MAX_DEPTH = 100;

export interface Workbook {
  path: string;
  /** The visible sheets, each with the name of its part in the zip. */
  sheets: { name: string; part: string }[];
  strings: string[];
  /** Whether day numbers count from 1904, as in old Mac workbooks, and not from 1900. */
  from1904: boolean;
}

export interface SheetRow {
  number: number;
  cells: string[];
}

/** Told of each element as it closes, with the text directly inside it and the names of the elements around it. */
type OnElement = (name: string, attributes: Record<string, string>, text: string, parents: readonly string[]) => void;

/** Parses one XML part of the zip, and yields the share of it that is done after each chunk. */
async function* parsePart(path: string, part: string, onElement: OnElement, limit = Infinity): AsyncGenerator<number> {
  const refuse = (problem: string): never => {
    throw badFile(`${path}, ${part}`, `${problem}. Save the sheet as CSV UTF-8.`);
  };
  const [names, attributes]: [string[], Record<string, string>[]] = [[], []];
  let [text, sinceElement] = ["", 0];
  const parser = new Parser(
    {
      onopentag(name, given) {
        if (names.push(name.slice(name.indexOf(":") + 1)) > MAX_DEPTH) refuse(`it nests over ${MAX_DEPTH} deep`);
        attributes.push(given);
        text = "";
      },
      ontext(more) {
        text += more;
      },
      onclosetag() {
        onElement(names.pop()!, attributes.pop()!, text, names);
        [text, sinceElement] = ["", 0];
      },
    },
    { xmlMode: true },
  );
  for await (const entry of zipEntries(path)) {
    if (entry.name !== part) continue;
    if (entry.size > limit) refuse(`it is over the limit of ${formatBytes(limit)}`);
    let done = 0;
    for await (const chunk of (await entry.open()).setEncoding("utf8")) {
      sinceElement += chunk.length;
      if (sinceElement > MAX_ROW_BYTES) refuse(`a cell is over the limit of ${formatBytes(MAX_ROW_BYTES)}`);
      parser.write(chunk);
      done += chunk.length;
      yield done / entry.size;
    }
    if (names.length > 0) refuse("it is cut short");
    return;
  }
  refuse("this part of an Excel workbook is missing");
}

async function readPart(path: string, part: string, onElement: OnElement): Promise<void> {
  for await (const _ of parsePart(path, part, onElement, MAX_SHARED_BYTES));
}

/** Excel writes a character that XML forbids as `_x000D_`. */
function decodeEscapes(text: string): string {
  return text.replace(/_x([\dA-F]{4})_/gi, (_, code) => String.fromCharCode(Number.parseInt(code, 16)));
}

export async function openWorkbook(path: string): Promise<Workbook> {
  const workbook: Workbook = { path, sheets: [], strings: [], from1904: false };
  const parts = new Map<string | undefined, string>();
  let stringsPart: string | undefined;
  await readPart(path, "xl/_rels/workbook.xml.rels", (_, { Id, Type, Target }) => {
    if (Target === undefined) return;
    parts.set(Id, posix.resolve("/xl", Target).slice(1));
    if (Type?.endsWith("/sharedStrings")) stringsPart = parts.get(Id);
  });
  await readPart(path, "xl/workbook.xml", (name, attributes) => {
    if (name === "workbookPr") workbook.from1904 = ["1", "true"].includes(attributes.date1904 ?? "");
    if (name !== "sheet" || (attributes.state ?? "visible") !== "visible") return;
    const part = parts.get(Object.entries(attributes).find(([key]) => key.endsWith(":id"))?.[1]);
    if (part) workbook.sheets.push({ name: attributes.name ?? "", part });
  });
  if (stringsPart === undefined) return workbook;
  let runs = "";
  await readPart(path, stringsPart, (name, _, text, parents) => {
    if (isCellText(name, parents)) runs += text;
    if (name !== "si") return;
    workbook.strings.push(decodeEscapes(runs));
    runs = "";
  });
  return workbook;
}

/** A string is one or more runs of text, perhaps with a guide to its pronunciation, which is not part of it. */
function isCellText(name: string, parents: readonly string[]): boolean {
  return name === "t" && parents.at(-1) !== "rPh";
}

/** A sheet's rows that hold anything. A formula gives its saved value, and a date its day number. */
export async function* sheetRows(
  { path, strings }: Workbook,
  part: string,
  onShare?: (share: number) => void,
): AsyncGenerator<SheetRow[]> {
  const rows: SheetRow[] = [];
  let cells: string[] = [];
  let [number, column, value] = [0, -1, ""];
  const onElement: OnElement = (name, { r: reference, t: type }, text, parents) => {
    if (name === "v" || isCellText(name, parents)) value += text;
    else if (name === "c") {
      column = reference ? columnIndex(reference) : column + 1;
      if (value !== "" && column < MAX_COLUMNS) {
        while (cells.length < column) cells.push("");
        cells[column] = cellText(value, type, strings);
      }
      value = "";
    } else if (name === "row") {
      number = Number(reference) || number + 1;
      if (cells.length > 0) rows.push({ number, cells });
      [cells, column] = [[], -1];
    }
  };
  for await (const share of parsePart(path, part, onElement)) {
    onShare?.(share);
    yield rows.splice(0);
  }
}

function cellText(value: string, type: string | undefined, strings: readonly string[]): string {
  if (type === "s") return strings[Number(value)] ?? "#REF!";
  if (type === "b") return value === "1" ? "TRUE" : "FALSE";
  return type === undefined || type === "n" ? String(Number(value)) : decodeEscapes(value);
}

/** `A1` is in column 0, and `AA7` in column 26. */
function columnIndex(reference: string): number {
  const letters = /^[A-Z]{0,3}/.exec(reference)![0];
  return [...letters].reduce((index, letter) => index * 26 + letter.charCodeAt(0) - 64, 0) - 1;
}
