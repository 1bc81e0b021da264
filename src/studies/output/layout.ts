// A table as text, the same for the terminal, Markdown, LaTeX and HTML. Each reason for a missing cell is a footnote.

import { formatCount } from "../../format.js";
import { GENERATED_NOTICE } from "../../patent/application.js";
import { type Cell, type Column, isMeasured, isMissing, type Study, type Table } from "../study.js";

export interface Layout {
  title: string;
  header: string[];
  rows: string[][];
  notes: string[];
}

function formatNumber(value: number, format: Column["format"]): string {
  if (format === "percent") return (100 * value).toFixed(1);
  if (format === "points") return `${value > 0 ? "+" : ""}${(100 * value).toFixed(1)}`;
  return format === "figure" ? value.toFixed(3) : format === "count" ? formatCount(value) : String(value);
}

export function layOut({ title, columns, rows, notes = [] }: Table): Layout {
  const reasons = [...new Set(rows.flat().flatMap((cell) => (isMissing(cell) ? cell.missing : [])))];
  const textOf = (cell: Cell, { format }: Column): string => {
    if (isMissing(cell)) return `n/a [${reasons.indexOf(cell.missing) + 1}]`;
    if (!isMeasured(cell)) return typeof cell === "number" ? formatNumber(cell, format) : (cell ?? "");
    const [value, low, high] = [cell.value, cell.low, cell.high].map((own) => formatNumber(own, format));
    return `${value} (${low} to ${high}; n=${formatCount(cell.rows)})`;
  };
  const units = { percent: " (%)", points: " (points)", figure: "", count: "" };
  return {
    title,
    header: columns.map((column) => `${column.title}${column.format ? units[column.format] : ""}`),
    rows: rows.map((row) => row.map((cell, index) => textOf(cell, columns[index]!).replace(/\s+/g, " "))),
    notes: [...reasons.map((reason, index) => `[${index + 1}] ${reason}`), ...notes],
  };
}

/** What stands under a study's title. */
export function introductionOf({ cohort, generated, notes }: Study): string[] {
  return [
    ...(generated ? [GENERATED_NOTICE] : []),
    `Cohort: ${cohort}. Figures have their 95% interval, and the number of applications as n.`,
    ...notes,
  ];
}
