// A workbook as one table: every visible sheet that has a header, in order.
import { type Monitor, note } from "../../progress.js";
import { quote } from "../cells.js";
import { findHeader, HEADER_ROWS, isBetter, isLayoutRow, listNames, noKnownColumn } from "./header.js";
import { firstOf, type Recognise, type Row, type Table } from "./table.js";
import { openWorkbook, sheetRows } from "./workbook.js";

/** The days between the 1900 and 1904 systems. */
const DAYS_TO_1904 = 1462;

export async function openExcel(path: string, size: number, recognise: Recognise, monitor: Monitor): Promise<Table> {
  const workbook = await openWorkbook(path);
  const all = [];
  let best = findHeader([], recognise);
  for (const sheet of workbook.sheets) {
    const head = await firstOf(sheetRows(workbook, sheet.part), HEADER_ROWS);
    const header = findHeader(
      head.map((row) => row.cells),
      recognise,
    );
    all.push({ ...sheet, header, headerRow: head[header.index]?.number ?? 0 });
    if (isBetter(header, best)) best = header;
  }
  if (best.known === 0) throw noKnownColumn(path, best.names);

  // A sheet of notes may well have one cell that says "Title".
  const sheets = all.filter(({ header }) => header.known >= Math.min(2, best.known));
  const others = all.filter((sheet) => !sheets.includes(sheet) && sheet.headerRow > 0).map(({ name }) => name);
  if (others.length > 0) note(monitor, `${path}: ignored sheets without a known header: ${listNames(others)}.`);

  async function* rows(onBytes?: (bytes: number) => void): AsyncGenerator<Row[]> {
    for (const [index, { name, part, header, headerRow }] of sheets.entries()) {
      const { names } = header;
      const where = workbook.sheets.length > 1 ? `sheet ${quote(name)} row` : "row";
      const onShare = (share: number): void => onBytes?.(Math.round((size * (index + share)) / sheets.length));
      for await (const batch of sheetRows(workbook, part, onShare)) {
        yield batch
          .filter(({ number, cells }) => number > headerRow && !isLayoutRow(cells, names))
          .map(({ number, cells }) => ({ type: "row", position: `${where} ${number}`, names, values: cells }));
      }
    }
  }
  return { rows, dayOffset: workbook.from1904 ? DAYS_TO_1904 : 0 };
}
