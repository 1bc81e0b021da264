// Finds the sections of a draft under their usual headings (37 CFR 1.77(b), and what drafters really write).
import { type Application, SECTION_FIELDS, type Section } from "./application.js";

export interface Draft {
  /** Its file's name. */
  id: string;
  application: Partial<Application>;
  /** The sections that it has. `heading` is the draft's own, and null where the section was known by its content. */
  found: { section: Section; heading: string | null; words: number }[];
}

type Part = Section | "drawings";

const OF_IT = "(?: of(?: the)?(?: present)? (?:invention|disclosure|technology|utility model))?";
const HEADINGS: readonly [Part, RegExp][] = (
  [
    ["title", `(?:invention )?title${OF_IT}`],
    ["abstract", `abstract${OF_IT}`],
    [
      "claims",
      "(?:the |patent |(?:listing|list) of (?:the )?|amendments to the )?claims?(?:\\(s\\))?|what (?:is|we|i) claim(?:ed)?(?: as \\w+)?(?: is| are)?|(?:i|we|i/we) (?:hereby )?claim|the invention claimed is|it is claimed",
    ],
    [
      "background",
      `(?:technical )?(?:field|background)(?: art| and summary)?${OF_IT}|(?:description of (?:the )?)?(?:related|prior) art`,
    ],
    ["summary", `(?:brief )?summary${OF_IT}|disclosure${OF_IT}`],
    [
      "description",
      `(?:detailed |brief )?description(?: of .{1,60})?|specification|cross[- ]references? to .{1,40}|related applications?|(?:best )?modes? for .{1,40}|examples?|industrial applicability|statement regarding .{1,60}`,
    ],
    [
      "drawings",
      "drawings|figures|sequence listing|references cited in the description|(?:international|european) search report",
    ],
  ] as const
).map(([part, words]) => [part, new RegExp(`^(?:${words})$`, "i")]);

/** A patent office's printed front page numbers its fields. */
const FRONT_PAGE: Readonly<Record<string, Part>> = { "(54)": "title", "(57)": "abstract" };
const MARKS = /^(?:\[\d+\]|\(\d+\)|(?:[IVX]+|[A-Z]|\d{1,2})[.)])\s+/;
const CLAIM_NUMBER = /^(?:claims?\s+)?[([]?\d{1,4}(?:\.?\s*[-–]\s*\d{1,4})?[.)\]:](?!\d)/i;
const FIRST_CLAIM = /^(?:claim\s+)?[([]?1(?:\.?\s*[-–]\s*\d+)?[.)\]:]\s*(?:\([\w ]+\)|\p{Lu})/iu;
const CLAIM_WORDS = /\b(?:compris(?:ing|es)|consisting|wherein|characteri[sz]ed|(?:of|to|in) claim \d|cancell?ed)\b/i;
const LONGEST_TITLE = 500;

/** The part that a line opens, its heading, and any text that follows the heading on the line. */
function headingOf(line: string): { part: Part; heading: string; rest: string } | undefined {
  const [words = "", ...after] = line.slice(0, 160).replace(MARKS, "").split(":");
  const heading = words.trim().replace(/^(\P{Ll}+)\.$/u, "$1");
  const part = /^\p{Lu}/u.test(heading) ? HEADINGS.find(([, pattern]) => pattern.test(heading))?.[0] : undefined;
  const rest = after.length > 0 ? line.slice(line.indexOf(":") + 1).trim() : "";
  // Only these three are written in front of their text. "Claim" with a number after it is no heading.
  if (part && (rest === "" || ["title", "abstract", "claims"].includes(part))) return { part, heading, rest };
  const code = line.slice(0, 4);
  return Object.hasOwn(FRONT_PAGE, code)
    ? { part: FRONT_PAGE[code]!, heading: code, rest: line.slice(4).trim() }
    : undefined;
}

/** One claim a line, with single spaces, however the file wrapped or indented them. Unnumbered claims keep their paragraphs. */
function tidyClaims(lines: readonly string[]): string {
  const isNumbered = lines.some((line) => CLAIM_NUMBER.test(line));
  let [text, last, wasBlank] = ["", "", false];
  for (const line of lines.map((own) => own.replace(/^(\d{1,4}[.)])(?=\p{Lu}\p{Ll}* )/u, "$1 "))) {
    const isOver = /[.)]$/.test(last);
    const starts = isNumbered
      ? CLAIM_NUMBER.test(line) &&
        (isOver || (/^\S+ [A-Z(]/.test(line) && !/\b(?:claims?|or|and|to|of)$|[,:;]$/i.test(last)))
      : isOver && (wasBlank || /^(?:An?|The) /.test(line));
    wasBlank = line === "";
    if (wasBlank) continue;
    text += text === "" ? line : `${starts ? "\n" : " "}${line}`;
    last = line.slice(-10);
  }
  return text;
}

const paragraphsOf = (lines: readonly string[]): string =>
  lines
    .join("\n")
    .trim()
    .split(/\n{2,}/)
    .map((paragraph) => paragraph.replaceAll("\n", " "))
    .join("\n");

/** Where claims begin among lines that have no heading for them. */
function startOfClaims(lines: readonly string[], isWholeText: boolean): number {
  const start = lines.findLastIndex(
    (line, index) =>
      FIRST_CLAIM.test(line) &&
      !/[,:;]$|claim$/.test(lines[index - 1] ?? "") &&
      CLAIM_WORDS.test(lines.slice(index, index + 40).join(" ")),
  );
  if (start >= 0 || !isWholeText) return start;
  const text = lines.join(" ").trim();
  if (CLAIM_NUMBER.test(text)) return 0;
  return /^(?:An?|The|In) [^.]*\b(?:comprising|consisting|wherein)\b/.test(text) ? 0 : -1;
}

export function splitDraft(id: string, text: string): Draft {
  const lines = text.split(/\r\n?|[\n\f\u2028\u2029]/).map((line) =>
    line
      .replace(/[\u00ad\u200b\ufeff]/g, "")
      .replace(/[\s\p{Cc}]+/gu, " ")
      .trim(),
  );
  const blocks: { part: Part | "opening"; heading: string | null; lines: string[] }[] = [
    { part: "opening", heading: null, lines: [] },
  ];
  for (const line of lines) {
    const opened = headingOf(line);
    if (opened) blocks.push({ part: opened.part, heading: opened.heading, lines: [opened.rest] });
    else blocks.at(-1)!.lines.push(line);
  }
  if (!blocks.some(({ part }) => part === "claims")) {
    const last = blocks.findLast(
      ({ part, lines }) => part !== "drawings" && startOfClaims(lines, blocks.length === 1) >= 0,
    );
    if (last)
      blocks.push({
        part: "claims",
        heading: null,
        lines: last.lines.splice(startOfClaims(last.lines, blocks.length === 1)),
      });
  }

  // The title is the first paragraph of its block or of the draft. What follows it there is description.
  const titled = blocks.find(({ part }) => part === "title") ?? blocks[0]!;
  const [first = "", ...rest] = paragraphsOf(titled.lines).split("\n");
  const hasTitle = first.length <= LONGEST_TITLE && (titled.part === "title" || !/[.:;]$/.test(first));
  const linesOf = (...parts: (Part | "opening")[]): string[] =>
    blocks.flatMap((block) =>
      !parts.includes(block.part)
        ? []
        : block === titled && hasTitle
          ? rest.flatMap((own) => [own, ""])
          : [...block.lines, ""],
    );
  const texts: Record<Section, string> = {
    title: hasTitle ? first : "",
    abstract: paragraphsOf(linesOf("abstract")).replace(/^\[\d+\] /, ""),
    claims: tidyClaims(linesOf("claims")),
    background: paragraphsOf(linesOf("background")),
    summary: paragraphsOf(linesOf("summary")),
    description: paragraphsOf(
      linesOf(
        ...(titled.part === "title" ? ["title" as const] : ["opening" as const]),
        "background",
        "summary",
        "description",
      ),
    ),
  };
  const application = Object.fromEntries(
    Object.entries(texts).flatMap(([section, own]) => (own ? [[SECTION_FIELDS[section as Section], own]] : [])),
  );
  return draftOf(id, application, (section) => blocks.find(({ part }) => part === section)?.heading ?? null);
}

export function draftOf(
  id: string,
  application: Partial<Application>,
  headingOf: (section: Section) => string | null = () => null,
): Draft {
  const found = (Object.keys(SECTION_FIELDS) as Section[]).flatMap((section) => {
    const words = application[SECTION_FIELDS[section]]?.match(/\S+/g)?.length;
    return words ? { section, heading: headingOf(section), words } : [];
  });
  return { id, application, found };
}
