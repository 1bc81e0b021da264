// Splits lines into rows of cells, as RFC 4180 has it. It is ours because of what happens after a quote that never
// closes: DuckDB, csv-parse and Papa Parse then lose the rows that follow, and this goes back and reads them.
import { formatCount } from "../../format.js";
import { type Line, TOO_LONG } from "./lines.js";
import { MAX_COLUMNS, MAX_ROW_BYTES } from "./table.js";

const BAD_QUOTE = "a quoted cell does not close where it should; double each quote inside a cell";
const TOO_WIDE = `it has over ${formatCount(MAX_COLUMNS)} cells; remove the columns that you do not need`;
/** What a line of a row is charged beyond its text, so that the limit also holds for millions of empty lines. */
const LINE_OVERHEAD = 64;

export interface SplitRow {
  line: number;
  cells: string[];
  fault?: string;
}

export class CsvSplitter {
  private readonly separator: string;
  /** The row so far: its lines, their size, its finished cells, and the text of a quoted cell that is still open. */
  private lines: Line[] = [];
  private size = 0;
  private cells: string[] = [];
  private quoted: string | undefined;

  constructor(separator: string) {
    this.separator = separator;
  }

  /** The rows that these lines complete. `last` says that the file ends with them. */
  split(lines: readonly Line[], last = false): SplitRow[] {
    const rows: SplitRow[] = [];
    const waiting = lines.toReversed();
    while (waiting.length > 0 || (last && this.lines.length > 0)) {
      const line = waiting.pop();
      const fault = line ? this.add(line) : BAD_QUOTE;
      if (fault === undefined && this.quoted !== undefined) continue;
      // After a stray quote, only its own line is at fault.
      const stray = fault === BAD_QUOTE || fault === TOO_LONG;
      while (stray && this.lines.length > 1) waiting.push(this.lines.pop()!);
      rows.push({
        line: this.lines[0]!.number,
        cells: this.cells,
        fault: this.lines.find((part) => part.fault)?.fault ?? fault,
      });
      [this.lines, this.size, this.cells, this.quoted] = [[], 0, [], undefined];
    }
    return rows;
  }

  /** Adds a line to the row, and returns the fault if that breaks it. */
  private add(line: Line): string | undefined {
    const { separator, cells } = this;
    const { text } = line;
    this.lines.push(line);
    this.size += text.length + LINE_OVERHEAD;
    if (this.size > MAX_ROW_BYTES || line.fault === TOO_LONG) return TOO_LONG;

    for (let at = 0; cells.length < MAX_COLUMNS; at++) {
      const start = at;
      const opensHere = this.quoted === undefined;
      if (opensHere) at = afterSpaces(text, at);
      if (!opensHere || text[at] === '"') {
        if (opensHere) at++;
        let close = text.indexOf('"', at);
        while (close >= 0 && text[close + 1] === '"') close = text.indexOf('"', close + 2);
        this.quoted = (this.quoted ?? "") + text.slice(at, close < 0 ? undefined : close).replaceAll('""', '"');
        if (close < 0) {
          this.quoted += line.end;
          return undefined;
        }
        const cell = this.quoted;
        this.quoted = undefined;
        at = afterSpaces(text, close + 1);
        if (at === text.length || text[at] === separator) {
          cells.push(cell);
          if (at === text.length) return undefined;
          continue;
        }
        // Tab-separated files often have no quoting at all, and a cell may just begin with a quoted word.
        if (separator !== "\t" || !opensHere) return BAD_QUOTE;
      }
      at = text.indexOf(separator, start);
      cells.push(text.slice(start, at < 0 ? undefined : at));
      if (at < 0) return undefined;
    }
    return TOO_WIDE;
  }
}

function afterSpaces(text: string, from: number): number {
  let at = from;
  while (text[at] === " ") at++;
  return at;
}
