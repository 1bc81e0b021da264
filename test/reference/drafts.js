// Writes test/fixtures/drafts with LibreOffice: one draft as Word and PDF, with automatic claim numbers, a tracked
// change, a header, and page and line numbers; then as an old .doc and as a PDF with a password. Needs `soffice` and a build.
import { execFileSync } from "node:child_process";
import { mkdtempSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { SAMPLE_DRAFT } from "../../dist/demo/sample-draft.js";

const out = new URL("../fixtures/drafts/", import.meta.url).pathname;
const blocks = SAMPLE_DRAFT.trim()
  .split(/\n\n|\n(?=\d\. )/)
  .map((block) => block.replace(/\s+/g, " "));
const isClaim = (block = "") => /^\d\. /.test(block);
const change = (id) =>
  `<office:change-info><dc:creator>Drafter</dc:creator><dc:date>2026-01-0${id}T00:00:00</dc:date></office:change-info>`;
const tracked = (text) =>
  text.replace(
    "decays over",
    '<text:change text:change-id="old"/><text:change-start text:change-id="new"/>decays<text:change-end text:change-id="new"/> over',
  );

const body = blocks.map((block, index) => {
  if (block.startsWith("#"))
    return `<text:h text:style-name="Spaced" text:outline-level="1">${block.replace(/^#+ /, "")}</text:h>`;
  if (!isClaim(block)) return `<text:p text:style-name="Spaced">${block}</text:p>`;
  const [open, close] = [
    isClaim(blocks[index - 1]) ? "" : '<text:list text:style-name="Claims">',
    isClaim(blocks[index + 1]) ? "" : "</text:list>",
  ];
  return `${open}<text:list-item><text:p text:style-name="Spaced">${tracked(block.slice(3))}</text:p></text:list-item>${close}`;
});
const spaces = Object.entries({ office: "office", text: "text", style: "style", fo: "xsl-fo-compatible" }).map(
  ([prefix, name]) => `xmlns:${prefix}="urn:oasis:names:tc:opendocument:xmlns:${name}:1.0"`,
);

const folder = mkdtempSync(join(tmpdir(), "drafts-"));
writeFileSync(
  join(folder, "draft.fodt"),
  `<?xml version="1.0" encoding="UTF-8"?>
<office:document ${spaces.join(" ")} xmlns:dc="http://purl.org/dc/elements/1.1/" office:version="1.3" office:mimetype="application/vnd.oasis.opendocument.text">
<office:styles><style:style style:name="Spaced" style:family="paragraph"><style:paragraph-properties fo:line-height="200%" fo:margin-bottom="0.6cm"/></style:style>
<text:list-style style:name="Claims"><text:list-level-style-number text:level="1" style:num-suffix="." style:num-format="1"/></text:list-style>
<text:linenumbering-configuration text:number-lines="true" text:offset="0.5cm" style:num-format="1" text:number-position="left" text:increment="5"/></office:styles>
<office:automatic-styles><style:page-layout style:name="Letter"><style:page-layout-properties fo:page-width="8.5in" fo:page-height="11in" fo:margin="0.8in"/></style:page-layout></office:automatic-styles>
<office:master-styles><style:master-page style:name="Standard" style:page-layout-name="Letter"><style:header><text:p>Docket 0042-US</text:p></style:header><style:footer><text:p><text:page-number/></text:p></style:footer></style:master-page></office:master-styles>
<office:body><office:text><text:tracked-changes text:track-changes="false">
<text:changed-region text:id="old"><text:deletion>${change(1)}<text:p>grows with the tally</text:p></text:deletion></text:changed-region>
<text:changed-region text:id="new"><text:insertion>${change(2)}</text:insertion></text:changed-region></text:tracked-changes>
${body.join("\n")}</office:text></office:body></office:document>`,
);

function convert(format, name) {
  execFileSync("soffice", ["--headless", "--convert-to", format, "--outdir", folder, join(folder, "draft.fodt")]);
  execFileSync("cp", [join(folder, `draft.${format.split(":")[0]}`), join(out, name)]);
}

convert("docx", "draft.docx");
convert("doc", "old.doc");
// A PDF is printed once the changes are accepted.
execFileSync("sed", [
  "-i",
  '/<text:changed-region text:id="old"/d; s|<text:change text:change-id="old"/>||',
  join(folder, "draft.fodt"),
]);
convert("pdf", "draft.pdf");
convert(
  'pdf:writer_pdf_Export:{"EncryptFile":{"type":"boolean","value":"true"},"DocumentOpenPassword":{"type":"string","value":"secret"}}',
  "locked.pdf",
);
