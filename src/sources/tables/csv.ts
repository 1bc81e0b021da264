// CSV and its kin. The separator is the one under which a header appears.

import { sqlString } from "../../duckdb.js";
import { plural } from "../../format.js";
import { CsvSplitter, type SplitRow } from "./csv-splitter.js";
import { findHeader, type Header, isBetter, isLayoutRow, noKnownColumn } from "./header.js";
import { type Line, readLines, type TextFile } from "./lines.js";
import { type BadRow, badRow, literalPath, type Recognise, type Row, type Table } from "./table.js";

const SEPARATORS = [",", "\t", ";", "|"];

interface CsvHeader extends Header {
  separator: string;
  line: number;
  /** Whether a space follows each separator. */
  spaced: boolean;
}

/** `head` is the file's first lines. */
export function openCsv(file: TextFile, head: readonly Line[], recognise: Recognise): Table {
  const header = SEPARATORS.map((separator) => headerWith(separator, head, recognise)).reduce((best, other) =>
    isBetter(other, best) || (other.known === best.known && other.names.length > best.names.length) ? other : best,
  );
  if (header.known === 0) throw noKnownColumn(file.path, header.names);
  return { names: header.names, sql: csvSql(file, header), rows: (onBytes) => csvRows(file, header, onBytes) };
}

function headerWith(separator: string, head: readonly Line[], recognise: Recognise): CsvHeader {
  const rows = new CsvSplitter(separator).split(head, true);
  const header = findHeader(
    rows.map((row) => row.cells),
    recognise,
  );
  const { line = 1, cells = [] } = rows[header.index] ?? {};
  return { ...header, separator, line, spaced: cells.length > 1 && cells[1]!.startsWith(" ") };
}

async function* csvRows(
  file: TextFile,
  header: CsvHeader,
  onBytes?: (bytes: number) => void,
): AsyncGenerator<(Row | BadRow)[]> {
  const { names } = header;
  const named = names.findLastIndex(Boolean) + 1;
  const splitter = new CsvSplitter(header.separator);
  let firstWidth: number | undefined;

  function toRows({ line, cells, fault }: SplitRow): (Row | BadRow)[] {
    if (line <= header.line) return [];
    const position = `line ${line}`;
    if (fault) return [badRow(position, fault)];
    if (isLayoutRow(cells, names)) return [];
    // A cell too many or too few shifts the rest. Only a spare separator that ends the first row too is harmless.
    firstWidth ??= cells.length;
    const spare = cells.length === firstWidth && cells.length > named && cells.slice(named).join("").trim() === "";
    if (cells.length !== names.length && cells.length !== named && !spare) {
      const cause = `it has ${plural(cells.length, "cell")} and the header has ${names.length}`;
      return [badRow(position, `${cause}; give every column a cell, and quote cells that hold the separator`)];
    }
    const values = cells.map((cell) => unguardFormula(header.spaced ? cell.trimStart() : cell));
    return [{ type: "row", position, names, values }];
  }

  for await (const lines of readLines(file, onBytes)) yield splitter.split(lines).flatMap(toRows);
  yield splitter.split([], true).flatMap(toRows);
}

/** Takes off the apostrophe that an export puts before text that a spreadsheet would run as a formula. */
function unguardFormula(cell: string): string {
  return cell[0] === "'" && /^'+[=+\-@\t\r]/.test(cell) ? cell.slice(1) : cell;
}

function csvSql({ path, gzipped }: TextFile, { names, separator, line }: CsvHeader): string {
  const columns = names.map((_, index) => `c${index}: 'VARCHAR'`).join(", ");
  return `read_csv(${sqlString(literalPath(path))}, columns = {${columns}}, delim = ${sqlString(separator)},
    quote = '"', escape = '"', header = false, skip = ${line}, auto_detect = false, hive_partitioning = false,
    compression = '${gzipped ? "gzip" : "none"}', strict_mode = false, store_rejects = true, rejects_limit = 100000)`;
}
