// Marked-up text as plain lines: a line for each heading, paragraph, list item and table row. The element names of
// both DTD families are in one table, since none means two things.
import { attribute, type Element, rawText } from "./element.js";
import { linearMath } from "./mathml.js";
import { TextBuffer } from "./text-buffer.js";

type Role = "block" | "heading" | "part" | "row" | "math" | "sup" | "sub" | "overlined" | "gap" | "literal" | "hidden";

const NAMES: Record<Role, string> = {
  block: `p paragraph paragraph-federal-research-statement claim-text br li list-item dt dd pre footnote
    program-listing table title`,
  heading: "heading",
  part: `background-of-invention summary-of-invention brief-description-of-drawings detailed-description
    ?summary-of-invention ?brief-description-of-drawings ?detailed-description`,
  row: "row",
  math: "math",
  sup: "sup superscript",
  sub: "sub subscript",
  overlined: "o overscore",
  gap: "img image custom-character",
  literal: "![CDATA[",
  // The running numbers of paragraphs, tables and formulae, which 4.x keeps in attributes.
  hidden: "number",
};

const ROLES = new Map(
  Object.entries(NAMES).flatMap(([role, names]) => names.split(/\s+/).map((name) => [name, role as Role] as const)),
);

/** A heading, or the start of a part that the markup names, and its offset in the text. */
export interface Landmark {
  type: "heading" | "part";
  name: string;
  start: number;
}

export interface Prose {
  text: string;
  landmarks: Landmark[];
}

const LONGEST_HEADING = 200;
/** A heading that was typed as a paragraph. */
const CAPITALS = /^[A-Z][A-Z :-]{6,60}$/;

/** Shared, since making one costs more than filling it. */
const out = new TextBuffer();

export function proseOf(element: Element | undefined): Prose {
  const landmarks: Landmark[] = [];
  out.truncate(0);
  if (element) writeContent(element, landmarks);
  return { text: out.textFrom(0), landmarks };
}

/** All of an element's text on one line, or `""` where there is no element. */
export function oneLine(element: Element | undefined): string {
  out.truncate(0);
  if (element) writeContent(element, undefined);
  return out.textFrom(0);
}

/** Without `landmarks`, it all goes on one line. */
function writeContent(element: Element, landmarks: Landmark[] | undefined): void {
  out.writeXml(element.bytes, element.textStart, element.textEnd);
  for (let child = element.firstChild; child; child = child.next) {
    writeElement(child, landmarks);
    out.writeXml(child.bytes, child.tailStart, child.tailEnd);
  }
}

function writeElement(element: Element, landmarks: Landmark[] | undefined): void {
  const role = ROLES.get(element.name);
  switch (role) {
    case undefined:
      writeContent(element, landmarks);
      break;
    case "sup":
    case "sub":
      // H2O and R1 are written flat, as in HUPD. After a digit that would change the number, so 10^3 gets a mark.
      if (isDigit(out.last) && changesNumber(role, element)) out.write(role === "sup" ? "^" : "_");
      writeContent(element, landmarks);
      break;
    case "overlined":
      // In logic and chemistry the line changes the meaning.
      writeContent(element, landmarks);
      out.write("\u0305");
      break;
    case "math":
      out.write(` ${linearMath(element)} `);
      break;
    case "literal":
      out.write(rawText(element));
      break;
    case "gap":
      out.write(" ");
      break;
    case "hidden":
      break;
    default:
      endBlock(landmarks);
      if (role === "row") writeRow(element);
      else writeBlock(element, role, landmarks);
      endBlock(landmarks);
  }
}

function endBlock(landmarks: Landmark[] | undefined): void {
  if (landmarks) out.endLine();
  else out.write(" ");
}

function writeBlock(element: Element, role: Role, landmarks: Landmark[] | undefined): void {
  const start = out.length;
  if (role === "part" && attribute(element, "end") !== "tail") {
    landmarks?.push({ type: "part", name: element.name.replace("?", ""), start });
  }
  writeContent(element, landmarks);
  if (!landmarks || role === "part" || out.length === start || out.length - start > LONGEST_HEADING) return;
  if (role !== "heading" && !element.name.startsWith("p")) return;
  const name = out.textFrom(start);
  if (role === "heading" || CAPITALS.test(name)) landmarks.push({ type: "heading", name, start });
}

/** Empty cells keep their places, except at the end of the row. */
function writeRow(row: Element): void {
  let filled = out.length;
  for (let cell = row.firstChild; cell; cell = cell.next) {
    if (cell.name !== "entry") continue;
    const start = out.length;
    writeContent(cell, undefined);
    if (out.length > start) filled = out.length;
    out.write(" | ");
  }
  out.truncate(filled);
}

const isDigit = (code: number): boolean => code >= 0x30 && code <= 0x39;

function changesNumber(role: "sup" | "sub", element: Element): boolean {
  const start = out.length;
  out.writeXml(element.bytes, element.textStart, element.textEnd);
  const script = out.textFrom(start) || rawText(element.firstChild);
  out.truncate(start);
  return (role === "sub" ? /^\d/ : /^(?!st|nd|rd|th)[-−+(]?\w/).test(script);
}
