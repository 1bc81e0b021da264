import { readdirSync, readFileSync } from "node:fs";
import { gunzipSync } from "node:zlib";
import { expect, test } from "vitest";
import { measureClaims } from "../../src/features/claim-measures.js";
import { parseClaims } from "../../src/patent/claims/parse-claims.js";
import { dataPath } from "../support/folders.js";

const claimsIn = (bytes) =>
  String(bytes)
    .trim()
    .split("\n")
    .map((line) => JSON.parse(line).claims);

const fullText = claimsIn(gunzipSync(readFileSync(dataPath("full-text.jsonl.gz"))));
const hupd = [
  ...claimsIn(readFileSync(dataPath("claims-abstracts.jsonl"))),
  ...readdirSync(dataPath("formats/hupd"))
    .filter((name) => name.endsWith(".json"))
    .map((name) => JSON.parse(readFileSync(dataPath("formats/hupd", name), "utf8")).claims),
];

/** A line that opens with a number or a range of numbers, a full stop and a space. */
const NUMBERED_LINE = /^(\d+)(?:\.?\s?-\s?\d+)?\s?\.\s/gm;

// The halves are scored apart because the parser's rules were written from the even one: see docs/claims.md.
test.each([
  ["even", 0],
  ["odd", 1],
])("on one line, the records at %s places give the numbers and starts of their numbered lines", (name, parity) => {
  const records = fullText
    .filter((_, index) => index % 2 === parity)
    .map((text) => ({ text, lines: Array.from(text.matchAll(NUMBERED_LINE), (line) => [Number(line[1]), line.index]) }))
    .filter(({ lines }) => lines.length > 0 && lines.every(([number], i) => i === 0 || number > lines[i - 1][0]));
  const same = records.filter(({ text, lines }) => {
    const claims = parseClaims(text.replaceAll("\n", " "));
    return claims.map((claim) => [claim.number, claim.span.start]).join() === lines.join();
  });
  console.log(`Claim starts, ${name} places: ${same.length} of ${records.length} records`);
  expect(records.length).toBeGreaterThan(750);
  expect(same.length / records.length).toBeGreaterThanOrEqual(0.99);
});

test("a claim that opens with a plain reference depends on the claim it names", () => {
  const missed = [...fullText, ...hupd].flatMap((text) =>
    parseClaims(text).flatMap(({ body, dependsOn }) => {
      const opening = /^(?:The|An?) [\w -]{1,80} (?:of|to|in) claim (\d+)\b/.exec(text.slice(body.start, body.end));
      return opening && !dependsOn.includes(Number(opening[1])) ? [opening[0]] : [];
    }),
  );
  expect(missed).toEqual([]);
});

test("every HUPD record has measures, and its first claim refers to no other", () => {
  expect(hupd).toHaveLength(217);
  for (const text of hupd) {
    const first = parseClaims(text).find((claim) => !claim.canceled);
    expect(first.dependsOn.filter((number) => number !== first.number)).toEqual([]);
    expect(measureClaims(text).firstClaimWords).toBeGreaterThan(5);
  }
});
