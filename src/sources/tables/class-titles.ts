// CPC title lists: tab-separated symbol and title, with the official lists' depth between them.
import { parseClassCode } from "../../patent/classes.js";
import type { ReadOptions, SourceItem } from "../source.js";
import { type Line, readLines, type TextFile } from "./lines.js";
import { badRow } from "./table.js";

function parseTitle(text: string): { symbol: string; title: string } | undefined {
  const match = /^([^\t]+)\t(?:\d*\t)?(?!\d+\t*$)([^\t]+)\t*$/.exec(text);
  const symbol = match && parseClassCode(match[1]!);
  if (!match || !symbol) return undefined;
  const title = match[2]!.trim();
  // A spreadsheet quotes the titles that hold a comma or a quote.
  return { symbol, title: /^".*"$/.test(title) ? title.slice(1, -1).replaceAll('""', '"') : title };
}

/** Whether these first lines of a file are a title list. A table whose first column is a class has a header instead. */
export function looksLikeClassTitles(head: readonly Line[]): boolean {
  const texts = head.map((line) => line.text).filter((text) => text.trim() !== "" && !isHeader(text));
  const titles = texts.filter(parseTitle);
  return titles.length > texts.length / 2 && titles[0] === texts[0];
}

function isHeader(text: string): boolean {
  return /^symbol\t/i.test(text);
}

export async function* readClassTitles(file: TextFile, { onBytes }: ReadOptions): AsyncGenerator<SourceItem[]> {
  for await (const lines of readLines(file, onBytes)) {
    yield lines.flatMap(({ number, text, fault }): SourceItem[] => {
      if (fault) return [badRow(`line ${number}`, fault)];
      const entry = parseTitle(text);
      if (entry) return [{ type: "class-title", ...entry }];
      // The official lists have a few symbols without a title.
      if (text.trim() === "" || isHeader(text) || parseClassCode(text.trimEnd().replace(/\t\d+$/, ""))) return [];
      return [badRow(`line ${number}`, "it is not a CPC symbol, a tab and a title; correct or remove it")];
    });
  }
}
