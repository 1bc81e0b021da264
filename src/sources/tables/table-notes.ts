// What the user should hear about a table that was read: the columns left out, and numbers that look wrong.

import { plural } from "../../format.js";
import type { ApplicationRecord } from "../../patent/application.js";
import { type Monitor, note, warn } from "../../progress.js";
import { quote } from "../cells.js";
import { columnKey } from "../columns.js";
import type { Position } from "../source.js";
import type { ColumnMap } from "./column-map.js";
import { listNames } from "./header.js";
import { MAX_COLUMNS } from "./table.js";

export class TableNotes {
  /** Each column name met so far, and whether it was read. */
  private readonly names = new Map<string, boolean>();
  private oddNumbers: { count: number; example: string } | undefined;
  private ungrantedPatent: Position | undefined;

  sawColumns(names: readonly string[], read: readonly number[]): void {
    for (const [index, name] of names.entries()) {
      if (name !== "" && this.names.size < MAX_COLUMNS) this.names.set(name, read.includes(index));
    }
  }

  sawOddNumber(text: string, position: Position): void {
    this.oddNumbers ??= { count: 0, example: `${quote(text)} at ${position}` };
    this.oddNumbers.count++;
  }

  /** A table from HUPD's loader is known by its class columns. Without them, this is the only sign. */
  sawRecord(record: ApplicationRecord, position: Position): void {
    if (record.application_number || !record.patent_number) return;
    if (record.published_decision?.endsWith("ACCEPTED") === false) this.ungrantedPatent ??= position;
  }

  tell(path: string, map: ColumnMap, monitor: Monitor): void {
    const names = [...this.names.keys()];
    const ignored = names.filter((name) => !this.names.get(name) && !map.has(columnKey(name)));
    if (ignored.length > 0) {
      note(monitor, `${path}: ignored ${listNames(ignored)}. To read a column, add --map COLUMN=FIELD.`);
    }
    const keys = new Set(names.map(columnKey));
    const absent = [...map].filter(([key]) => !keys.has(key)).map(([, { name }]) => name);
    if (absent.length > 0) warn(monitor, `${path}: --map names ${listNames(absent)}, but it has no such column.`);
    if (this.oddNumbers) {
      const rows = plural(this.oddNumbers.count, "row has", "rows have");
      warn(
        monitor,
        `${path}: ${rows} a number that is not the USPTO's, such as ${this.oddNumbers.example}. It serves only as the table's own id.`,
      );
    }
    if (this.ungrantedPatent) {
      warn(
        monitor,
        `${path}, ${this.ungrantedPatent}: it has a patent number but was not accepted. If the table is from HUPD's loader, add --map patent_number=application_number.`,
      );
    }
  }
}
