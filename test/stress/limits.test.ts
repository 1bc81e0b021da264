// Each limit that the manual states, from both sides: input of exactly that size is taken, and one more is refused.
import { writeFileSync } from "node:fs";
import { join } from "node:path";
import { afterAll, beforeAll, expect, test } from "vitest";
import { buildIndex, checkDraft, findSimilar, importFiles, parseClaims, serve, train } from "../../src/index.js";
import { temporaryFolder } from "../support/folders.js";
import { generated, workspaceWith } from "../support/generated.js";
import { applicationXml } from "../support/uspto.js";

const CLAIM = "1. A pump comprising a rotor.";
const records = generated({ count: 260, effects: { censoring: 0 } }).map(({ application }) => application);
let workspace, server;
beforeAll(async () => {
  workspace = await workspaceWith(records);
  await train({ workspace, task: "acceptance", name: "bayes", model: "bernoulli-nb" });
  await buildIndex({ workspace });
  server = await serve({ workspace, port: 0 });
});
afterAll(() => server[Symbol.asyncDispose]());

function saved(name, content) {
  const path = join(temporaryFolder(), name);
  writeFileSync(path, content);
  return path;
}

const importing = (name, content) =>
  importFiles({ workspace: temporaryFolder(), paths: [saved(name, content)], strict: true });
const nested = (open, close, depth) => open.repeat(depth) + close.repeat(depth);
const numbered = (count, item) => Array.from({ length: count }, (_, index) => item(index + 1));

async function ask(path, body = undefined) {
  const reply = await fetch(`${server.url}/api/v1${path}`, { method: body ? "POST" : "GET", body });
  const { error } = await reply.json();
  if (error) throw new Error(error.message);
}

/** A PDF with a claim on its first page, and its ending on the others. */
function pdfOf(pages) {
  const stream = (text) => `<</Length ${text.length}>>stream\n${text}\nendstream`;
  const font = "/Resources<</Font<</F<</Type/Font/Subtype/Type1/BaseFont/Helvetica>>>>>>";
  const page = (contents) => `<</Type/Page/Parent 2 0 R/MediaBox[0 0 612 792]/Contents ${contents} 0 R${font}>>`;
  const objects = [
    "<</Type/Catalog/Pages 2 0 R>>",
    `<</Type/Pages/Count ${pages}/Kids[${numbered(pages, (number) => `${number + 4} 0 R`).join(" ")}]>>`,
    ...[CLAIM, "and a further rotor with a seal"].map((text) => stream(`BT /F 12 Tf 72 400 Td (${text}) Tj ET`)),
    ...numbered(pages, (number) => page(number === 1 ? 3 : 4)),
  ];
  return `%PDF-1.4\n${objects.map((object, index) => `${index + 1} 0 obj\n${object}\nendobj\n`).join("")}trailer<</Root 1 0 R>>\n%%EOF`;
}

const padded = (start, end, size, filler = "word ") => start.padEnd(size - end.length, filler) + end;

test.each([
  ["characters of claims", 5e6, (size) => parseClaims(padded(CLAIM, ".", size)), /more than 5,000,000 characters/],
  [
    "claims",
    10_000,
    (size) => parseClaims(numbered(size, (number) => `${((number - 1) % 9999) + 1}. A pump.`).join("\n")),
    /more than 10,000 claims/,
  ],
  [
    "characters of a draft",
    1e7,
    (size) => checkDraft({ draft: { text: padded("Description\n", `\nClaims\n${CLAIM}`, size) } }),
    /more than 10,000,000 characters/,
  ],
  ["pages of a draft", 2000, (size) => checkDraft({ draft: saved("a.pdf", pdfOf(size)) }), /more than 2,000 pages/],
  [
    "columns",
    2000,
    (size) =>
      importing("a.csv", `id,title,${numbered(size - 2, (number) => `c${number}`)}\n${numbered(size, () => "x")}\n`),
    /2,000/,
  ],
  [
    "characters of a name",
    1000,
    (size) => importing("a.csv", `id,examiner_name_last\na,${"x".repeat(size)}\n`),
    /1,?000/,
  ],
  [
    "levels of JSON",
    100,
    (size) => importing("a.jsonl", `{"id":"a","title":"b","x":${nested("[", "]", size - 1)}}\n`),
    /100/,
  ],
  [
    "lists and objects in JSON",
    100_000,
    (size) => importing("a.jsonl", `{"id":"a","title":"b","x":[${numbered(size - 2, () => "[]")}]}\n`),
    /100,?000/,
  ],
  [
    "bytes of a row",
    64e6,
    (size) => importing("a.jsonl", `${padded('{"id":"a","title":"b"', "}", size, " ")}\n`),
    /64 MB/,
  ],
  [
    "bytes of a JSON file",
    128e6,
    (size) => importing("a.json", padded('{"id":"a","title":"b"', "}", size, " ")),
    /128 MB/,
  ],
  [
    "levels of XML",
    500,
    (size) => importing("a.xml", applicationXml({ description: nested("<b>", "</b>", size - 2) })),
    /500 deep/,
  ],
  ["matches", 1000, (top) => findSimilar({ workspace, query: "rotor", top }), /--top/],
  [
    "characters of a model's name",
    80,
    (size) => train({ workspace, task: "acceptance", model: "bernoulli-nb", name: "a".repeat(size) }),
    /up to 80/,
  ],
  [
    "bytes of a request",
    25e6,
    (size) => ask("/drafts/check", padded(`{"text":"${CLAIM}"`, "}", size, " ")),
    /25 MB|fetch failed/,
  ],
  [
    "records in a prediction",
    256,
    (size) => ask("/models/bayes/predictions", JSON.stringify({ records: records.slice(0, size) })),
    /256/,
  ],
  ["items on a page", 200, (size) => ask(`/applications?limit=${size}`), /200/],
  ["offset of a page", 100_000, (size) => ask(`/applications?offset=${size}`), /100000/],
])("%s: %i", async (_, limit, use, message) => {
  await use(limit);
  await expect((async () => use(limit + 1))()).rejects.toThrow(message);
});
