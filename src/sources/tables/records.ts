// From a table's rows to application records.
import { PatentlabError } from "../../errors.js";
import type { ApplicationRecord } from "../../patent/application.js";
import { dateReadings, isAmbiguousDate, parseDate } from "../../patent/dates.js";
import { isForeignNumber, recordId } from "../../patent/numbers.js";
import { warn } from "../../progress.js";
import { badValue, quote, readCode } from "../cells.js";
import { type Cells, cleanCells, pickCells } from "../clean-record.js";
import { parseList } from "../python-literal.js";
import type { ReadOptions, SourceItem } from "../source.js";
import type { ColumnMap } from "./column-map.js";
import { type DateOrders, surveyDateOrders } from "./date-order.js";
import { type Layout, layoutOf } from "./layout.js";
import { adjustLensRecord } from "./lens.js";
import { TOO_LONG } from "./lines.js";
import { sideTableOf } from "./patex-history.js";
import { type BadRow, badFile, badRow, MAX_ROW_BYTES, type Row, type Table } from "./table.js";
import { TableNotes } from "./table-notes.js";

const OTHER_OFFICE: SourceItem = { type: "skipped", reason: "from another patent office" };

export class RecordReader {
  private readonly path: string;
  private readonly table: Table;
  private readonly map: ColumnMap;
  private readonly layouts = new WeakMap<readonly string[], Layout>();
  private readonly notes = new TableNotes();
  private dateOrders: DateOrders | undefined;

  constructor(path: string, table: Table, map: ColumnMap) {
    this.path = path;
    this.table = table;
    this.map = map;
  }

  async *read(options: ReadOptions): AsyncGenerator<SourceItem[]> {
    let count = 0;
    for await (const batch of this.table.rows(options.onBytes)) {
      const rows = batch.flatMap((row) => (row.type === "row" ? this.unpack(row) : row));
      if (!this.dateOrders && rows.some((row) => row.type === "row" && this.needsDateOrder(row))) {
        this.dateOrders = await surveyDateOrders(this.table, (row) => this.layout(row).dates, options);
      }
      count += rows.length;
      yield rows.map((row) => (row.type === "row" ? this.toItem(row) : row));
    }
    if (count === 0) warn(options, `${this.path}: it has no rows.`);
    else this.notes.tell(this.path, this.map, options);
  }

  private layout({ names }: Row): Layout {
    let layout = this.layouts.get(names);
    if (layout) return layout;
    layout = layoutOf(names, this.map);
    this.layouts.set(names, layout);
    this.notes.sawColumns(names, layout.read);
    if (sideTableOf(names)) {
      throw badFile(this.path, "PatEx's side tables are read only as CSV or Parquet. Save it as one of those.");
    }
    if (layout.repeated === undefined) return layout;
    throw badFile(this.path, `two columns are named ${quote(layout.repeated)}. Rename or remove one.`);
  }

  /** A slice of a `datasets` table, saved as it is, has a list in every cell, with an entry for each application. */
  private unpack(row: Row): (Row | BadRow)[] {
    const { columns } = this.layout(row);
    const number = columns.find(({ field }) => field === "application_number");
    const numbers = number && asList(row.values[number.index]);
    if (!numbers) return [row];
    const lists = row.values.map(asList);
    if (columns.some(({ index }) => lists[index]?.length !== numbers.length)) {
      return [badRow(row.position, "its cells are lists of different lengths; save one application a row")];
    }
    return numbers.map((_, entry) => ({ ...row, values: lists.map((list) => list?.[entry]) }));
  }

  private needsDateOrder(row: Row): boolean {
    return this.layout(row).dates.some(({ index, order }) => {
      const value = row.values[index];
      return !order && typeof value === "string" && !/^\d{4}/.test(value) && isAmbiguousDate(value);
    });
  }

  private toItem(row: Row): SourceItem {
    const { position } = row;
    const layout = this.layout(row);
    if (layout.columns.length === 0) {
      return badRow(position, "it has no key that patentlab knows; name them with --map KEY=FIELD");
    }
    if (textLength(row.values) > MAX_ROW_BYTES) return badRow(position, TOO_LONG);
    this.refuseUnsettledDates(row, layout);
    const cells = pickCells(layout.columns, row.values);
    try {
      const office = readCode(row.values[layout.jurisdiction], "jurisdiction");
      if (office !== undefined && !/^(?:u\.?s\.?a?\.?|uspto|united states.*)$/i.test(office)) return OTHER_OFFICE;
      const record = cleanCells(this.withWholeDates(cells, row, layout));
      if (layout.lensStatus === undefined) {
        const odd = oddNumber(record, cells);
        if (odd && isForeignNumber(odd) && recordId(record) === record.id) return OTHER_OFFICE;
        if (odd) this.notes.sawOddNumber(odd, position);
      } else adjustLensRecord(record, readCode(row.values[layout.lensStatus], "legal status"));
      this.notes.sawRecord(record, position);
      return { type: "record", source: layout.source, record, position };
    } catch (error) {
      if (!(error instanceof PatentlabError)) throw error;
      return { ...badRow(position, error.message), id: idOf(cells) };
    }
  }

  /** A date that could be either of two is a fault of the whole column, and one option mends it. */
  private refuseUnsettledDates({ names, values, position }: Row, { dates }: Layout): void {
    if (!this.dateOrders) return;
    for (const { index, field, order } of dates) {
      const [name, value] = [names[index]!, values[index]];
      if (order || this.dateOrders(name) || typeof value !== "string" || !isAmbiguousDate(value)) continue;
      throw badFile(
        `${this.path}, ${position}`,
        `${quote(value)} may have the day or the month first, and the other dates do not settle it. Add --map ${quote(`${name}=${field}:mdy`)} (month first) or :dmy (day first), or write dates as YYYY-MM-DD.`,
      );
    }
  }

  /** Rewrites the dates that only the table can interpret: those with the year last, and day numbers from 1904. */
  private withWholeDates(cells: Cells, { names, values }: Row, { dates }: Layout): Cells {
    for (const { index, field, order: given } of dates) {
      const value = values[index];
      if (typeof value !== "string" || value !== cells[field]) continue;
      if (this.table.dayOffset && /^\d{5}(?:\.\d+)?$/.test(value)) cells[field] = Number(value) + this.table.dayOffset;
      const order = given ?? this.dateOrders?.(names[index]!);
      if (!order || !dateReadings(value)) continue;
      cells[field] = parseDate(value, order);
      if (!cells[field]) throw badValue(field, value, `which is not a date in the order ${order}; correct it`);
    }
    return cells;
  }
}

/** What a row gives as its application, publication or patent number, if that is not a number of the USPTO's. */
function oddNumber(record: ApplicationRecord, cells: Cells): string | undefined {
  const application = record.application_number ? undefined : readCode(cells.application_number, "application_number");
  if (application || record.publication_number || record.patent_number) return application;
  const document = readCode(cells.publication_number ?? cells.patent_number, "publication_number");
  return document && /[^0.]/.test(document) ? document : undefined;
}

function asList(value: unknown): unknown[] | undefined {
  if (typeof value === "string") return parseList(value);
  return Array.isArray(value) ? value : undefined;
}

function textLength(values: readonly unknown[]): number {
  return values.reduce<number>((sum, value) => sum + (typeof value === "string" ? value.length : 0), 0);
}

/** The id of a row that cannot be read, where its numbers can. */
function idOf({ id, application_number, publication_number, patent_number }: Cells): string | undefined {
  try {
    return recordId(cleanCells({ id, application_number, publication_number, patent_number }));
  } catch {
    return undefined;
  }
}
