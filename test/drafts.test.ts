// Drafts as people save them. The Word and PDF files are LibreOffice's: see test/reference/drafts.js.
import { readFileSync, truncateSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import fc from "fast-check";
import { strToU8, zipSync } from "fflate";
import { describe, expect, test } from "vitest";
import { SAMPLE_DRAFT } from "../src/demo/sample-draft.js";
import { checkDraft, PatentlabError } from "../src/index.js";
import { packagePath } from "../src/package.js";
import { runCommand, startCommand } from "./support/command.js";
import { temporaryFolder } from "./support/folders.js";

const fixture = (name) => packagePath(`test/fixtures/drafts/${name}`);
const PLAIN = SAMPLE_DRAFT.replace(/^#+ /gm, "");

function saved(name, content) {
  const path = join(temporaryFolder(), name);
  writeFileSync(path, content);
  return path;
}

const wordFile = (body) =>
  zipSync({ "word/document.xml": strToU8(`<w:document><w:body>${body}</w:body></w:document>`) });
const run = (text, properties = "") => `<w:r><w:rPr>${properties}</w:rPr><w:t>${text}</w:t></w:r>`;

/** Without a cross-reference table, which readers rebuild. Each page is a list of lines. */
function pdfFile(pages) {
  const objects = pages.map((lines, index) => {
    const stream = `BT /F 10 Tf 14 TL 72 700 Td ${lines.map((line) => `(${line}) '`).join(" ")} ET`;
    return `${10 + 2 * index} 0 obj <</Type/Page/Parent 2 0 R/MediaBox[0 0 612 792]/Resources<</Font<</F 3 0 R>>>>/Contents ${11 + 2 * index} 0 R>> endobj
${11 + 2 * index} 0 obj <</Length ${stream.length}>> stream\n${stream}\nendstream endobj`;
  });
  return `%PDF-1.4\n1 0 obj <</Type/Catalog/Pages 2 0 R>> endobj
2 0 obj <</Type/Pages/Count ${pages.length}/Kids[${pages.map((_, index) => `${10 + 2 * index} 0 R`).join(" ")}]>> endobj
3 0 obj <</Type/Font/Subtype/Type1/BaseFont/Helvetica>> endobj\n${objects.join("\n")}\ntrailer <</Root 1 0 R>>\n%%EOF`;
}

describe("one draft in every form", () => {
  test("Markdown gives its sections and the faults that were put in it", async () => {
    const { found, claims, findings } = await checkDraft({ draft: saved("draft.md", SAMPLE_DRAFT) });
    expect(found.map(({ section }) => section).sort()).toEqual([
      "abstract",
      "background",
      "claims",
      "description",
      "summary",
      "title",
    ]);
    expect(claims.map(({ dependsOn }) => dependsOn)).toEqual([[], [1], [1], [2], [1], [], [8]]);
    expect(findings.map(({ claim, rule, text }) => `${claim} ${rule} ${text}`)).toEqual([
      "4 antecedent-basis the fingerprint",
      "5 exemplary-term such as",
      "5 term-support notice",
      "7 claim-dependency claim 8",
    ]);
  });

  test.each([
    ["Word, numbered automatically and with a tracked change", () => fixture("draft.docx")],
    ["PDF, with a header and with page and line numbers", () => fixture("draft.pdf")],
    ["Word under the wrong extension", () => saved("DRAFT.DOC", readFileSync(fixture("draft.docx")))],
    ["text", () => saved("draft.txt", PLAIN)],
    ["text from Windows", () => saved("draft.TXT", `\ufeff${PLAIN.replaceAll("\n", "\r\n")}`)],
    [
      "text with other headings",
      () => ({
        text: PLAIN.replace("\nClaims\n", "\nWhat is claimed is:\n")
          .replace("\nBackground\n", "\nTECHNICAL FIELD\n")
          .replace("\nAbstract\n", "\nABSTRACT OF THE DISCLOSURE\n"),
      }),
    ],
    ["text with no heading over the claims", () => ({ text: PLAIN.replace("\nClaims\n", "") })],
  ])("%s", async (_, draft) => {
    const [own, expected] = [
      await checkDraft({ draft: draft() }),
      await checkDraft({ draft: saved("draft.md", SAMPLE_DRAFT) }),
    ];
    expect(own.texts.claims).toBe(expected.texts.claims);
    expect(own.texts.abstract).toBe(expected.texts.abstract);
    expect(own.claims).toEqual(expected.claims);
    expect(own.findings).toEqual(expected.findings);
  });
});

test("Word's struck, hidden and moved text is left out, and its number fields count", async () => {
  const number = '<w:fldSimple w:instr=" AUTONUM "/>';
  const body = `<w:p>${run("We claim:")}</w:p><w:p>${number}${run("A ")}${run("red ", "<w:strike/>")}${run("big ", "<w:vanish/>")}${run("pump.")}</w:p>
    <w:p>${number}${run("The pump of claim 1")}<w:moveFrom>${run(" or 9")}</w:moveFrom>${run(", in steel &amp; brass.", '<w:strike w:val="0"/>')}</w:p>`;
  const { texts } = await checkDraft({ draft: saved("a.docx", wordFile(body)) });
  expect(texts.claims).toBe("1. A pump.\n2. The pump of claim 1, in steel & brass.");
});

test("a HUPD record is a draft", async () => {
  const record = { application_number: "14000001", claims: "1. A pump. 2. The pump of claim 3, in steel." };
  const { findings } = await checkDraft({ draft: saved("record.json", JSON.stringify(record)) });
  expect(findings).toMatchObject([{ rule: "claim-dependency", claim: 2 }]);
});

describe("bad input names its cause", () => {
  const oversized = () => {
    const path = saved("huge.docx", "");
    truncateSync(path, 100_000_001);
    return path;
  };
  test.each([
    ["a scan", () => saved("scan.pdf", pdfFile([[], []])), /no text layer/],
    ["an old .doc", () => fixture("old.doc"), /old \.doc format/],
    ["an encrypted PDF", () => fixture("locked.pdf"), /encrypted/],
    [
      "an encrypted Word file",
      () =>
        saved("a.docx", Buffer.concat([Buffer.from("d0cf11e0", "hex"), Buffer.from("EncryptedPackage", "utf16le")])),
      /encrypted/,
    ],
    ["a cut Word file", () => saved("a.docx", readFileSync(fixture("draft.docx")).subarray(0, 900)), /damaged/],
    ["a damaged PDF", () => saved("a.pdf", "%PDF-1.4 and no more"), /damaged PDF/],
    ["an empty file", () => saved("a.txt", ""), /empty/],
    ["an empty Word file", () => saved("a.docx", wordFile("<w:p/>")), /empty/],
    ["a letter", () => saved("a.txt", "Dear reader,\n\nHere is my idea."), /no claims/],
    ["UTF-16", () => saved("a.txt", Buffer.from(PLAIN, "utf16le")), /not UTF-8/],
    ["a missing file", () => "nowhere.docx", /no such file/],
    ["too many bytes", oversized, /more than 100,000,000 bytes/],
    ["too many pages", () => saved("a.pdf", pdfFile(Array(2001).fill([]))), /more than 2,000 pages/],
    ["too much text", () => ({ text: "a".repeat(10_000_001) }), /more than 10,000,000 characters/],
  ])("%s", async (_, draft, message) => {
    await expect(checkDraft({ draft: draft() })).rejects.toThrow(message);
  });
});

test("1,000 claims in one chain, after 500 pages, are read", async () => {
  const prose = Array.from({ length: 500 }, (_, page) =>
    Array(30).fill(`The pump has a rotor and a seal, as sheet ${page} shows.`),
  );
  const claims = Array.from({ length: 25 }, (_, page) =>
    Array.from({ length: 40 }, (_, line) => 40 * page + line).map((last) =>
      last ? `${last + 1}. The pump of claim ${last}, wherein the rotor has a seal.` : "1. A pump comprising a rotor.",
    ),
  );
  const result = await checkDraft({ draft: saved("long.pdf", pdfFile([...prose, ["CLAIMS"], ...claims])) });
  expect(result.claims).toHaveLength(1000);
  expect(result.findings.map(({ rule }) => rule)).toEqual(["claim-fees"]);
});

test("any jumble of a draft's pieces gives findings that point at their text, or a clear error", async () => {
  const pieces = fc.constantFrom(
    ..."Claims|Abstract|\n|\n\n|1. |2. |3-5. |(canceled)|A pump|The pump|said|the| of claim 1| or 2| comprising:|means for|rotor 12|such as|. |;|é|𝛼| ".split(
      "|",
    ),
  );
  await fc.assert(
    fc.asyncProperty(fc.array(pieces, { maxLength: 60, size: "max" }), async (list) => {
      const result = await checkDraft({ draft: { text: list.join(" ") } }).catch((error) => error);
      if (result instanceof Error) return void expect(result).toBeInstanceOf(PatentlabError);
      for (const { section, span, text } of result.findings)
        expect(result.texts[section].slice(span.start, span.end)).toBe(text);
    }),
    { seed: 1, numRuns: 400 },
  );
});

describe("the command", () => {
  test.each([
    [[], 0],
    [["--fail-on", "error"], 3],
    [["--fail-on", "error", "--disable", "claim-dependency"], 0],
    [["--fail-on", "warning", "--disable", "claim-dependency"], 3],
    [["--disable", "spelling"], 2],
  ])("with %j exits with %d", async (flags, code) => {
    expect((await runCommand(["check", fixture("draft.docx"), ...flags])).code).toBe(code);
  });

  test("reads pasted claims from standard input", async () => {
    const { child, finished } = startCommand(["check", "-", "--json"]);
    child.stdin.end("1. A pump, wherein said rotor is steel.");
    expect(JSON.parse((await finished).stdout).findings).toMatchObject([
      { rule: "antecedent-basis", severity: "error", claim: 1, text: "said rotor" },
    ]);
  });
});
