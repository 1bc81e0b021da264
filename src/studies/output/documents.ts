// A study as CSV, Markdown, LaTeX and HTML. Titles and names come from records, so each format escapes them.

import { element, htmlPage } from "../../charts/markup.js";
import { csvCell } from "../../corpus/export-formats.js";
import { GENERATED_NOTICE } from "../../patent/application.js";
import { isMeasured, isMissing, type Study, type Table } from "../study.js";
import { introductionOf, layOut } from "./layout.js";

/** A measured column becomes five. Shares stay between 0 and 1, unrounded. */
export function toCsv({ columns, rows }: Table, generated: boolean): string {
  const isWide = columns.map((_, index) => rows.some((row) => isMeasured(row[index]) || isMissing(row[index])));
  const header = columns.flatMap(({ title }, index) =>
    isWide[index] ? ["", " low", " high", " n", " missing"].map((end) => title + end) : title,
  );
  const lines = rows.map((row) =>
    row.flatMap((cell, index) => {
      if (isMeasured(cell)) return [cell.value, cell.low, cell.high, cell.rows, null];
      if (isMissing(cell)) return [null, null, null, null, cell.missing];
      return isWide[index] ? [cell, null, null, null, null] : [cell];
    }),
  );
  return [header, ...lines]
    .map((cells, line) => [...cells, ...(generated ? [line === 0 ? "generated" : "true"] : [])])
    .map((cells) => `${cells.map((cell) => (typeof cell === "number" ? cell : csvCell(cell))).join(",")}\n`)
    .join("");
}

export function toMarkdown(study: Study): string {
  const plain = (text: string): string => text.replace(/[\\`*_[\]<>|#!&~$]/g, "\\$&").replace(/\s+/g, " ");
  const line = (cells: readonly string[]): string => `| ${cells.map(plain).join(" | ")} |`;
  const tables = study.tables
    .map(layOut)
    .flatMap(({ title, header, rows, notes }) => [
      `## ${plain(title)}`,
      ...(rows.length > 0 ? [[line(header), line(header.map(() => "---")), ...rows.map(line)].join("\n")] : []),
      ...notes.map(plain),
    ]);
  const charts = study.charts.map(({ id, title }) => `![${plain(title)}](${id}.svg)`);
  return `${[`# ${plain(study.title)}`, ...introductionOf(study).map(plain), ...tables, ...charts].join("\n\n")}\n`;
}

const LATEX_NAMES: Readonly<Record<string, string>> = {
  "\\": "\\textbackslash{}",
  "~": "\\textasciitilde{}",
  "^": "\\textasciicircum{}",
  "<": "\\textless{}",
  ">": "\\textgreater{}",
  "|": "\\textbar{}",
  // At the start of a row, these would be read as part of the line break before.
  "[": "{[}",
  "]": "{]}",
  "*": "{*}",
};

/** Tables for `\input`. They need the packages booktabs and longtable. */
export function toLatex(study: Study): string {
  const plain = (text: string): string =>
    text.replace(/[\s\p{Cc}]+/gu, " ").replace(/[\\~^<>|[\]*{}$&#_%]/g, (mark) => LATEX_NAMES[mark] ?? `\\${mark}`);
  const line = (cells: readonly string[]): string => `${cells.map(plain).join(" & ")} \\\\`;
  const tables = study.tables
    .filter(({ rows }) => rows.length > 0)
    .map((table) => {
      const { title, header, rows, notes } = layOut(table);
      return [
        `{\\footnotesize\\begin{longtable}{${table.columns.map(({ format }) => (format ? "r" : "l")).join("")}}`,
        `\\caption{${plain([`${title}.`, ...(study.generated ? [GENERATED_NOTICE] : []), ...notes].join(" "))}}\\label{tab:${study.kind}-${table.id}} \\\\`,
        ...["\\toprule", line(header), "\\midrule", ...rows.map(line), "\\bottomrule", "\\end{longtable}}"],
      ].join("\n");
    });
  const comments = ["\\usepackage{booktabs,longtable}", ...introductionOf(study).map(plain)].map((text) => `% ${text}`);
  return `${[comments.join("\n"), ...tables].join("\n\n")}\n`;
}

const STYLE = `body{max-width:72rem}section{overflow-x:auto}figure{margin:2rem 0;break-inside:avoid}figure>svg{max-width:100%;height:auto}
table{border-collapse:collapse;font-size:13px;font-variant-numeric:tabular-nums}th,td{padding:.25rem .7rem;text-align:left}
th{border-bottom:1.5px solid}td{border-bottom:1px solid #e3e3e3}.number{text-align:right;white-space:nowrap}`;

/** `svgs` are the drawn charts. */
export function toHtml(study: Study, svgs: readonly string[]): string {
  const tables = study.tables.map((table) => {
    const { title, header, rows, notes } = layOut(table);
    const line = (tag: string, cells: readonly string[]): string =>
      `<tr>${cells.map((cell, index) => element(tag, cell, table.columns[index]!.format && "number")).join("")}</tr>`;
    const grid =
      rows.length > 0
        ? `<table><thead>${line("th", header)}</thead><tbody>${rows.map((row) => line("td", row)).join("\n")}</tbody></table>`
        : "";
    return `<section>${element("h2", title)}${grid}${notes.map((note) => element("p", note, "note")).join("")}</section>`;
  });
  return htmlPage(study.title, STYLE, [
    element("h1", study.title),
    ...introductionOf(study).map((text) => element("p", text, text === GENERATED_NOTICE ? "alert" : undefined)),
    ...svgs.map((svg) => `<figure>${svg}</figure>`),
    ...tables,
  ]);
}
