// Random input never makes a parser fail with anything but a clear error. bench/suites/hostile.js times the same parsers.

import { createHash } from "node:crypto";
import { cpSync, readdirSync, readFileSync, statSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import fc from "fast-check";
import { beforeAll, expect, test } from "vitest";
import { buildIndex, evaluate, findSimilar, predict, train } from "../../src/index.js";
import { Random } from "../../src/random.js";
import { temporaryFolder } from "../support/folders.js";
import { collect, generated, workspaceWith } from "../support/generated.js";
import { attempt, PARSERS } from "../support/parsers.js";

const ROUNDS = Number(process.env.STRESS_ROUNDS ?? 1);

test.each(PARSERS)("$name", ({ parse, pieces, frame }) => {
  const body = fc.array(fc.constantFrom(...pieces), { maxLength: 60, size: "max" }).map((parts) => parts.join(""));
  const property = fc.property(body, fc.boolean(), (text, isFramed) =>
    attempt(parse, isFramed ? frame.join(text) : text),
  );
  fc.assert(property, { seed: 1, numRuns: 300 * ROUNDS });
});

const records = generated({ count: 300, effects: { censoring: 0 } }).map(({ application }) => application);
let start;
beforeAll(async () => {
  start = await workspaceWith(records);
  for (const task of ["acceptance", "subject"]) await train({ workspace: start, task, name: task, text: ["abstract"] });
  await buildIndex({ workspace: start });
});

function damage(bytes, random) {
  const at = random.below(bytes.length);
  if (random.next() < 0.3) return bytes.subarray(0, at);
  // Digits keep a JSON file valid, and so reach the checks behind the parser.
  return Buffer.from(bytes).fill(
    random.pick([0, 0x30, 0x39, 0x7f, 0xff]),
    at,
    Math.min(bytes.length, at + random.pick([1, 4, 8])),
  );
}

/** A model that someone else made may hold anything under checksums that fit. */
function vouchFor(folder, path) {
  const manifest = JSON.parse(readFileSync(join(folder, "manifest.json"), "utf8"));
  manifest.files[path] = createHash("sha256")
    .update(readFileSync(join(folder, path)))
    .digest("hex");
  writeFileSync(join(folder, "manifest.json"), JSON.stringify(manifest));
}

const useModel = (name) => async (workspace) => {
  await evaluate({ workspace, name });
  return collect(predict({ workspace, name, records: records.slice(0, 2) }));
};

test.each([
  ["models/acceptance", useModel("acceptance")],
  ["models/subject", useModel("subject")],
  ["index", (workspace) => findSimilar({ workspace, query: records[0].abstract })],
])("a damaged file of %s is read or refused by name", async (part, use) => {
  const workspace = temporaryFolder();
  const [original, folder] = [join(start, part), join(workspace, part)];
  cpSync(start, workspace, { recursive: true });
  const random = new Random(1, part);
  const paths = readdirSync(original, { recursive: true }).filter(
    (path) => statSync(join(original, path)).isFile() && path !== "lock",
  );
  let refused = 0;
  for (const path of Array.from({ length: 2 * ROUNDS }, () => paths).flat()) {
    writeFileSync(join(folder, path), damage(readFileSync(join(original, path)), random));
    if (part !== "index" && path !== "manifest.json") vouchFor(folder, path.replaceAll("\\", "/"));
    const error = await use(workspace).then(
      () => undefined,
      (thrown) => thrown,
    );
    if (error) expect(error, `${path}: ${error.stack}`).toMatchObject({ name: "PatentlabError", code: "storage" });
    if (error) refused++;
    for (const name of [path, "manifest.json"]) cpSync(join(original, name), join(folder, name));
  }
  expect(refused).toBeGreaterThan(0);
});
