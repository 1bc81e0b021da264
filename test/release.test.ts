// The promises to users of each release: what they stored opens and scores as it did, and what they wrote against it
// still runs. scripts/pin-release.js made the zips. If this fails, add a migration or an alias; never change a zip.
import { mkdirSync, readdirSync, readFileSync, writeFileSync } from "node:fs";
import { dirname, join } from "node:path";
import { unzipSync } from "fflate";
import { describe, expect, test } from "vitest";
import { createProgram } from "../src/cli/program.js";
import { serve } from "../src/index.js";
import { packagePath } from "../src/package.js";
import { describeApi } from "../src/server/openapi.js";
import { jsonLines, runCommand } from "./support/command.js";
import { temporaryFolder } from "./support/folders.js";
import { hasRuntime } from "./support/runtime.js";
import { askRoute, commandLineOf, inputsOfRoutes, keysOf } from "./support/surface.js";
import { typeErrors } from "./support/typecheck.js";

const RELEASES = packagePath("test/fixtures/releases");
const NEURAL = /^predict (cnn|sum|mlp|distilbert|frozen|longformer|language|t5) |^similar .*--device/;

const lacking = (promised, present) => promised.filter((fact) => !new Set(present).has(fact));

/** Matches a value whose numbers are the same to four places, and which may have more keys. Warnings are prose. */
function like(value) {
  if (typeof value === "number") return expect.closeTo(value, 4 - Math.ceil(Math.log10(1 + Math.abs(value))) + 1);
  if (Array.isArray(value)) return value.map(like);
  if (typeof value !== "object" || value === null) return value;
  return Object.fromEntries(
    Object.entries(value).flatMap(([key, item]) => (key === "warnings" ? [] : [[key, like(item)]])),
  );
}

describe.each(readdirSync(RELEASES))("release %s", (zip) => {
  const folder = temporaryFolder();
  for (const [path, bytes] of Object.entries(unzipSync(readFileSync(join(RELEASES, zip))))) {
    mkdirSync(dirname(join(folder, path)), { recursive: true });
    writeFileSync(join(folder, path), bytes);
  }
  const pinned = JSON.parse(readFileSync(join(folder, "pinned.json"), "utf8"));

  async function outputOf(line) {
    const { code, stdout, stderr } = await runCommand(["-w", "workspace", "--json", ...line.split(" ")], {}, folder);
    expect(code, stderr).toBe(0);
    return jsonLines(stdout);
  }

  test.for(Object.keys(pinned.exact))("`%s` gives the same", async (line, { skip }) => {
    skip(!hasRuntime && NEURAL.test(line));
    expect(await outputOf(line)).toMatchObject(like(pinned.exact[line]));
  });

  test("the routes keep their inputs and their keys", async () => {
    expect(lacking(pinned.routes, inputsOfRoutes(describeApi()))).toEqual([]);
    await using server = await serve({ workspace: join(folder, "workspace"), port: 0 });
    for (const [path, reply] of Object.entries(pinned.replies))
      expect(lacking(keysOf(reply), keysOf(await askRoute(server, path))), path).toEqual([]);
  });

  test.for(Object.keys(pinned.keyed))("`%s` keeps its keys", async (line, { skip }) => {
    // The index has an encoder, which a review uses.
    skip(!hasRuntime && line.startsWith("review"));
    expect(lacking(keysOf(pinned.keyed[line]), keysOf(await outputOf(line)))).toEqual([]);
  });

  test("the command keeps its arguments and flags", () => {
    expect(lacking(pinned.commandLine, commandLineOf(createProgram()))).toEqual([]);
  });

  test("every export can stand where the release's did", () => {
    const index = readFileSync(join(folder, "types/index.d.ts"), "utf8");
    const names = [...index.matchAll(/\{([^}]*)\}/g)].flatMap(([, list]) => list.match(/(?!type\b)\b\w+/g));
    const program = `
      import type { ${names.join(", ")} } from "patentlab";
      import * as now from "patentlab";
      import type * as released from "./types/index.js";
      export const stillFits: typeof released = now;`;
    expect(typeErrors(folder, { "program.ts": program })).toBe("");
  });
});
