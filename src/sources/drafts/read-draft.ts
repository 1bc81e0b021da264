// A draft as its writer has it: Word, PDF, Markdown or plain text.
import { open, readFile, stat } from "node:fs/promises";
import { basename, extname } from "node:path";
import { type Draft, splitDraft } from "../../patent/draft.js";
import type { Monitor } from "../../progress.js";
import { fieldNamed } from "../columns.js";
import { DRAFT_LIMITS, tooLarge, unreadable } from "./limits.js";
import { readMarkdown } from "./read-markdown.js";

const DOCUMENTS = [".docx", ".docm", ".doc", ".rtf", ".odt", ".pdf", ".md", ".markdown"];
const TEXTS = [".txt", ".text", ""];

/** Whether a path is a document, and not records that `import` reads. A `.txt` file may be either. */
export async function isDocument(path: string): Promise<boolean> {
  const extension = extname(path).toLowerCase();
  if (![...DOCUMENTS, ...TEXTS].includes(extension) || !(await stat(path).catch(() => undefined))?.isFile())
    return false;
  if (DOCUMENTS.includes(extension)) return true;
  await using file = await open(path);
  const { buffer, bytesRead } = await file.read(Buffer.alloc(4096), 0, 4096, 0);
  const lines = new TextDecoder()
    .decode(buffer.subarray(0, bytesRead))
    .trim()
    .split(/[\r\n]+/, 5);
  const isHeader = (line: string): boolean =>
    line.split(/[\t,;|]/).filter((name) => fieldNamed(name.replaceAll('"', ""))).length > 1;
  return !/^(?:\{|\[\s*\{|<[?!\w])/.test(lines[0]!) && !lines.some(isHeader);
}

/** `path` need only be a name. */
export async function textOfDocument(path: string, bytes: Buffer, monitor: Monitor): Promise<string> {
  const start = bytes.toString("latin1", 0, 1024);
  if (start.startsWith("PK\x03\x04")) return (await import("./read-word.js")).readWord(path, bytes);
  if (start.includes("%PDF-")) return (await import("./read-pdf.js")).readPdf(path, bytes, monitor);
  if (start.startsWith("\xd0\xcf\x11\xe0")) {
    const isLocked = bytes.includes(Buffer.from("EncryptedPackage", "utf16le"));
    throw unreadable(
      path,
      isLocked
        ? "it is encrypted. Save a copy without the password."
        : "it is in Word's old .doc format. Save it as .docx.",
    );
  }
  if (start.startsWith("{\\rtf")) throw unreadable(path, "it is in Rich Text Format. Save it as .docx.");
  const text = new TextDecoder().decode(bytes);
  if (/\0|\ufffd/.test(text)) throw unreadable(path, "it is not UTF-8 text. Save it as UTF-8, or as .docx.");
  return /\.(?:md|markdown)$/i.test(path) ? readMarkdown(text) : text;
}

/** `name` is for errors. */
export function draftOfText(name: string, text: string): Draft {
  if (text.length > DRAFT_LIMITS.characters) throw tooLarge(name, "characters");
  const draft = splitDraft(basename(name), text);
  if (draft.found.length > 0) return draft;
  throw unreadable(name, "it is empty. Give a draft with its claims.");
}

export async function readDocument(path: string, monitor: Monitor): Promise<Draft> {
  if ((await stat(path)).size > DRAFT_LIMITS.bytes) throw tooLarge(path, "bytes");
  return draftOfText(path, await textOfDocument(path, await readFile(path), monitor));
}
