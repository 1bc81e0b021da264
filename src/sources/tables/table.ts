// What every table format is read into, before any column is given a meaning.
import { resolve } from "node:path";
import { PatentlabError } from "../../errors.js";
import type { Position, SourceItem } from "../source.js";

/** The largest row, line or JSON value. The longest US applications are a few tens of megabytes. */
export const MAX_ROW_BYTES = 64e6;
export const MAX_COLUMNS = 2000;
/** Rows in small batches are garbage before the collector has to move them. */
export const ROWS_AT_ONCE = 256;

export interface Row {
  type: "row";
  position: Position;
  /** Rows with the same columns share one array, so what is worked out from the names can be kept. */
  names: readonly string[];
  values: readonly unknown[];
}

export type BadRow = Extract<SourceItem, { type: "bad" }>;

export interface Table {
  /** Reads the rows from the start, in batches of bounded size. */
  rows(onBytes?: (bytes: number) => void): AsyncIterable<(Row | BadRow)[]>;
  /** The column names, where all rows have the same. */
  names?: readonly string[];
  /** The same rows as a DuckDB table function, with columns named `c0`, `c1` and so on. */
  sql?: string;
  /** What to add to a day number to make it count from 1900, as most spreadsheets do. */
  dayOffset?: number;
}

/** The places of the names that mean something. Formats use it to find their header, and to leave other columns unread. */
export type Recognise = (names: readonly string[]) => number[];

export function badRow(position: Position, reason: string): BadRow {
  return { type: "bad", position, reason };
}

export function badFile(place: string, problem: string, cause?: unknown): PatentlabError {
  return new PatentlabError("input", `${place}: ${problem}`, { cause });
}

/** A path for DuckDB, which would take `*`, `?` and `[` in it for a pattern. */
export function literalPath(path: string): string {
  return resolve(path).replace(/[*?[]/g, "[$&]");
}

/** The first `count` things in a stream of batches. The rest is never read. */
export async function firstOf<Item>(batches: AsyncIterable<Item[]>, count: number): Promise<Item[]> {
  const items: Item[] = [];
  for await (const batch of batches) {
    items.push(...batch.slice(0, count - items.length));
    if (items.length >= count) break;
  }
  return items;
}
