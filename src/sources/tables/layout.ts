// What a set of column names says of a table: where it comes from, and which columns are read.
import { columnKey } from "../columns.js";
import { PORTAL_MARK, type SourceKind } from "../source.js";
import { type ColumnMap, isDateField, type MappedColumn, mapColumns } from "./column-map.js";
import { LENS_COLUMNS } from "./lens.js";

export interface Layout {
  source: SourceKind;
  columns: MappedColumn[];
  dates: MappedColumn[];
  /** The places of every column that is read, with a field or without. */
  read: number[];
  /** A name that two columns with a field share. */
  repeated?: string;
  /** The place of the column that says which office a row is from, or -1. */
  jurisdiction: number;
  /** In a Lens export, the place of the legal status, or -1. Undefined in other tables. */
  lensStatus?: number;
}

export function layoutOf(names: readonly string[], map: ColumnMap): Layout {
  const keys = names.map(columnKey);
  const columns = mapColumns(names, map);
  const unmapped = (key: string): number => (map.has(key) ? -1 : keys.indexOf(key));
  const isLens = keys.includes("lensid") || keys.includes("displaykey");
  const extra = (isLens ? LENS_COLUMNS : ["jurisdiction"]).map(unmapped).filter((index) => index >= 0);
  const repeated = columns.find(({ index }) => keys.indexOf(keys[index]!) !== index);
  return {
    source: sourceOf(keys),
    columns,
    dates: columns.filter(({ field }) => isDateField(field)),
    read: [...columns.map(({ index }) => index), ...extra],
    repeated: repeated && names[repeated.index],
    jurisdiction: unmapped("jurisdiction"),
    lensStatus: isLens ? unmapped("legalstatus") : undefined,
  };
}

function sourceOf(keys: readonly string[]): SourceKind {
  const has = (key: string): boolean => keys.includes(key);
  if (has(columnKey(PORTAL_MARK))) return "uspto-api";
  if (has("ipclabel") && has("cpclabel")) return "hupd";
  const fromPatex =
    has("applicationnumber") && has("inventiontitle") && (has("applstatuscode") || has("applstatusdesc"));
  if (!fromPatex) return "table";
  return has("decision") && has("mainipcrlabel") ? "hupd-metadata" : "patex";
}
