// Finding the header of a grid of cells, under whatever titles and notes stand above it.
import type { PatentlabError } from "../../errors.js";
import { quote } from "../cells.js";
import { columnKey } from "../columns.js";
import { badFile, type Recognise } from "./table.js";

/** How far down the header may be. */
export const HEADER_ROWS = 50;
const MAX_NAMES_SHOWN = 40;

export interface Header {
  /** Its place among the rows that were searched. */
  index: number;
  names: string[];
  /** How many of the names mean something. */
  known: number;
}

/** The first row with the most names that mean something. Failing that, the widest. */
export function findHeader(rows: readonly (readonly string[])[], recognise: Recognise): Header {
  let best: Header = { index: 0, names: [], known: 0 };
  for (const [index, cells] of rows.entries()) {
    const names = cells.map((cell) => cell.trim());
    const header = { index, names, known: recognise(names).length };
    if (isBetter(header, best)) best = header;
  }
  return best;
}

export function isBetter(header: Header, than: Header): boolean {
  if (header.known !== than.known) return header.known > than.known;
  return header.known === 0 && header.names.filter(Boolean).length > than.names.filter(Boolean).length;
}

/** Whether a row under the header is layout and not data: empty, a row of totals, or the header again. */
export function isLayoutRow(cells: readonly string[], names: readonly string[]): boolean {
  const index = cells.findIndex((cell) => /\S/.test(cell));
  if (index < 0) return true;
  const first = cells[index]!;
  if (first.length > 100) return false;
  if (/^\s*(?:grand |sub)?totals?:?\s*$/i.test(first)) return cells.slice(index + 1).every(isNumberOrBlank);
  return first.trim() === names[index] && cells.every((cell, at) => columnKey(cell) === columnKey(names[at] ?? ""));
}

function isNumberOrBlank(cell: string): boolean {
  return /^[\d\s.,%-]*$/.test(cell);
}

export function listNames(names: readonly string[]): string {
  const more = names.length - MAX_NAMES_SHOWN;
  return names.slice(0, MAX_NAMES_SHOWN).map(quote).join(", ") + (more > 0 ? ` and ${more} more` : "");
}

export function noKnownColumn(path: string, names: readonly string[]): PatentlabError {
  const given = names.filter(Boolean);
  if (given.length === 0) return badFile(path, "it is empty. Export or download it again.");
  return badFile(
    path,
    `no column has a name that patentlab knows, such as application_number or abstract (found ${listNames(given.slice(0, 8))}). Add a header row, or name columns with --map COLUMN=FIELD.`,
  );
}
