// The text layer of a PDF, without what the pages add to it: line numbers, page numbers, headers and footers.
import { getDocumentProxy } from "unpdf";
import { messageOf } from "../../errors.js";
import { breathe, type Monitor } from "../../progress.js";
import { DRAFT_LIMITS, tooLarge, unreadable } from "./limits.js";

interface Line {
  text: string;
  /** From the bottom of the page. */
  y: number;
  height: number;
  /** Whether it lies in the top or bottom margin. */
  isMarginal: boolean;
}

const MARGIN_SHARE = 0.1;
const PAGE_NUMBER = /^(?:page )?[-–\s]*\d+(?: ?(?:of|\/) ?\d+)?[-–\s]*$/i;
/** Fewer characters than this for each page are a stamp or a caption on a scan. */
const LEAST_CHARACTERS = 20;

/** What is used of PDF.js's page. `transform` ends with the text's place. */
interface Page {
  view: number[];
  getTextContent(): Promise<{ items: { str?: string; transform: number[]; width: number; height: number }[] }>;
}

async function linesOf(page: Page): Promise<Line[]> {
  const items = (await page.getTextContent()).items.flatMap(({ str, ...place }) => (str ? { str, ...place } : []));
  const isNumber = (text: string): boolean => /^\d*$/.test(text.trim());
  const left = items.reduce(
    (least, { str, transform }) => (isNumber(str) ? least : Math.min(least, transform[4]!)),
    Number.POSITIVE_INFINITY,
  );
  const [, bottom = 0, , top = 0] = page.view;
  const lines: Line[] = [];
  let end = 0;
  for (const { str, transform, width, height } of items) {
    const [x, y] = transform.slice(4) as [number, number];
    if (isNumber(str) && x + width < left - 2) continue;
    const last = lines.at(-1);
    // A subscript stays on its line.
    if (last && Math.abs(last.y - y) < 0.6 * Math.max(height, last.height))
      last.text += `${x - end > 0.2 * last.height ? " " : ""}${str}`;
    else
      lines.push({ text: str, y, height, isMarginal: Math.min(y - bottom, top - y) < MARGIN_SHARE * (top - bottom) });
    end = x + width;
  }
  return lines.map((line) => ({ ...line, text: line.text.trim() })).filter(({ text }) => text !== "");
}

/** A marginal line is furniture if it is a page number, or if most pages have it in the same place. */
function withoutFurniture(pages: readonly Line[][]): Line[][] {
  const keyOf = ({ text, y }: Line): string => `${Math.round(y / 3)} ${text.replace(/\d+/g, "#")}`;
  const counts = new Map<string, number>();
  for (const line of pages.flat()) if (line.isMarginal) counts.set(keyOf(line), (counts.get(keyOf(line)) ?? 0) + 1);
  // Claims that differ only in their numbers can start many pages alike.
  const repeats = (line: Line): boolean =>
    counts.get(keyOf(line))! > Math.max(1, pages.length / 2) && !/\bclaim \d/i.test(line.text);
  return pages.map((lines) =>
    lines.filter((line) => !line.isMarginal || !(PAGE_NUMBER.test(line.text) || repeats(line))),
  );
}

/** A gap wider than the usual one starts a paragraph. */
function textOf(pages: readonly Line[][]): string {
  const gaps = Float64Array.from(
    pages.flatMap((lines) => lines.slice(1).map(({ y }, index) => lines[index]!.y - y)).filter((gap) => gap > 0),
  ).sort();
  const usual = gaps[Math.floor(gaps.length / 4)] ?? 0;
  const text = pages
    .flatMap((lines) =>
      lines.map(({ text, y }, index) => (index > 0 && lines[index - 1]!.y - y > 1.25 * usual ? `\n${text}` : text)),
    )
    .join("\n");
  // A hyphen at a line's end was the printer's if the word stands elsewhere without it.
  const words = new Set(text.toLowerCase().match(/\p{L}+/gu));
  return text.replace(/(?<!\p{L})(\p{L}+)-\n(\p{Ll}+)/gu, (_, start, rest) =>
    words.has(`${start}${rest}`.toLowerCase()) ? start + rest : `${start}-${rest}`,
  );
}

export async function readPdf(name: string, bytes: Uint8Array, monitor: Monitor): Promise<string> {
  const fail = (error: unknown): never => {
    const isLocked = error instanceof Error && error.name === "PasswordException";
    throw unreadable(
      name,
      isLocked
        ? "it is encrypted. Save a copy without the password."
        : `it is a damaged PDF (${messageOf(error)}). Export it again.`,
    );
  };
  const document = await getDocumentProxy(new Uint8Array(bytes), { verbosity: 0, isEvalSupported: false }).catch(fail);
  try {
    if (document.numPages > DRAFT_LIMITS.pages) throw tooLarge(name, "pages");
    const pages: Line[][] = [];
    let characters = 0;
    while (pages.length < document.numPages) {
      await breathe(monitor);
      pages.push(
        await document
          .getPage(pages.length + 1)
          .then(linesOf)
          .catch(fail),
      );
      characters += pages.at(-1)!.reduce((sum, { text }) => sum + text.length, 0);
      if (characters > DRAFT_LIMITS.characters) throw tooLarge(name, "characters");
    }
    if (characters >= LEAST_CHARACTERS * pages.length) return textOf(withoutFurniture(pages));
    throw unreadable(
      name,
      "it has no text layer, so it is probably a scan. Give the Word file, or run OCR on it first.",
    );
  } finally {
    await document.destroy();
  }
}
