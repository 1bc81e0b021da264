// The text of a .docx file as it reads with every tracked change accepted, and with its automatic numbers.
import { unzipSync } from "fflate";
import { Parser } from "htmlparser2";
import { messageOf, PatentlabError } from "../../errors.js";
import { DRAFT_LIMITS, tooLarge, unreadable } from "./limits.js";
import { type Numbered, WordNumbering } from "./word-numbering.js";

const PARTS = /^word\/(document\d?|numbering|styles)\.xml$/;
/** Deleted and moved text, the formatting that a change replaced, and text boxes, which stand outside the flow. */
const SKIPPED = new Set([
  "w:del",
  "w:moveFrom",
  "w:pPrChange",
  "w:rPrChange",
  "w:tabs",
  "w:txbxContent",
  "mc:Fallback",
]);
/** Hidden text, and text that an amendment strikes out. */
const HIDING = new Set(["w:vanish", "w:strike", "w:dstrike"]);
const CHARACTERS: Readonly<Record<string, string>> = {
  "w:tab": " ",
  "w:br": "\n",
  "w:cr": "\n",
  "w:noBreakHyphen": "-",
};
/** The old fields that number paragraphs keep no result in the file. */
const NUMBER_FIELD = /^\s*(?:AUTONUM|AUTONUMLGL|LISTNUM)\b/;

function unpack(name: string, bytes: Uint8Array): Record<"document" | "numbering" | "styles", string> {
  const parts = { document: "", numbering: "", styles: "" };
  let unpacked = 0;
  try {
    const files = unzipSync(bytes, {
      filter({ name: path, originalSize }) {
        unpacked += PARTS.test(path) ? originalSize : 0;
        if (unpacked > DRAFT_LIMITS.bytes) throw tooLarge(name, "bytes");
        return PARTS.test(path);
      },
    });
    for (const [path, content] of Object.entries(files))
      parts[PARTS.exec(path)![1]!.replace(/\d/, "") as keyof typeof parts] = new TextDecoder().decode(content);
  } catch (error) {
    throw error instanceof PatentlabError
      ? error
      : unreadable(name, `it is damaged (${messageOf(error)}). Save it again from Word.`);
  }
  if (parts.document === "") throw unreadable(name, "it is a zip file, but no Word document. Save it as .docx.");
  return parts;
}

export function readWord(name: string, bytes: Uint8Array): string {
  const parts = unpack(name, bytes);
  const numbering = new WordNumbering(parts.numbering, parts.styles);
  const paragraphs: string[] = [];
  const open: string[] = [];
  let paragraph: Numbered & { isJoined?: boolean } = {};
  let [text, skipFrom, isHidden, fieldCount] = ["", Number.POSITIVE_INFINITY, false, 0];
  const isRead = (): boolean => open.length < skipFrom;
  const addField = (code: string | undefined): void => {
    if (NUMBER_FIELD.test(code ?? "")) text += `${++fieldCount}. `;
  };

  const parser = new Parser(
    {
      onopentag(tag, { "w:val": value, "w:instr": code }) {
        const [grandparent, parent] = open.slice(-2);
        open.push(tag);
        if (!isRead()) return;
        const isOfMark = parent === "w:rPr" && grandparent === "w:pPr";
        // A paragraph whose end mark is deleted runs on into the next, and has no number of its own.
        if (isOfMark && (tag === "w:del" || tag === "w:moveFrom")) paragraph.isJoined = true;
        if (SKIPPED.has(tag)) skipFrom = open.length;
        else if (tag === "w:p") paragraph = {};
        else if (tag === "w:r") isHidden = false;
        else if (tag === "w:pStyle") paragraph.style = value;
        else if (tag === "w:numId") paragraph.list = value;
        else if (tag === "w:ilvl") paragraph.level = Number(value);
        else if (tag === "w:fldSimple") addField(code);
        else if (HIDING.has(tag) && !isOfMark) isHidden ||= !["0", "false", "off"].includes(value ?? "");
        else if (Object.hasOwn(CHARACTERS, tag) && !isHidden) text += CHARACTERS[tag];
      },
      ontext(content) {
        if (!isRead()) return;
        if (open.at(-1) === "w:instrText") addField(content);
        else if ((open.at(-1) === "w:t" && !isHidden) || open.at(-1) === "m:t") text += content;
      },
      onclosetag(tag) {
        if (tag === "w:p" && isRead() && !paragraph.isJoined) {
          paragraphs.push(`${numbering.next(paragraph)} ${text}`);
          text = "";
        }
        if (open.length === skipFrom) skipFrom = Number.POSITIVE_INFINITY;
        open.pop();
      },
    },
    { xmlMode: true },
  );
  parser.end(parts.document);
  return [...paragraphs, text].join("\n\n");
}
