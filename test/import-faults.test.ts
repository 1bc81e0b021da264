import { spawnSync } from "node:child_process";
import { cpSync, existsSync, readdirSync } from "node:fs";
import { join } from "node:path";
import { setTimeout } from "node:timers/promises";
import { beforeAll, expect, test } from "vitest";
import { openCorpus } from "../src/corpus/corpus.js";
import { importFiles } from "../src/index.js";
import { packagePath } from "../src/package.js";
import { Random } from "../src/random.js";
import { runCommand, startCommand } from "./support/command.js";
import { temporaryFolder } from "./support/folders.js";
import { collect, generated, workspaceWith, writeJsonLines } from "./support/generated.js";

const records = generated({ count: 1600 }).map(({ application }) => application);
const paths = [400, 800, 1200].map((start) => writeJsonLines(records.slice(start, start + 400)));
let start, before, after, milliseconds;

/** The fingerprint, and proof that every text can be read. */
async function stateOf(workspace) {
  const corpus = await openCorpus(workspace);
  return [corpus.fingerprint, (await collect(corpus.texts({}, ["claims"]))).flat().length];
}

function copy() {
  const workspace = temporaryFolder();
  cpSync(start, workspace, { recursive: true });
  return workspace;
}

async function until(condition) {
  while (!condition()) await setTimeout(2);
}

async function startImport(workspace) {
  const running = startCommand(["-w", workspace, "import", ...paths]);
  await until(() => existsSync(join(workspace, "corpus/lock.holder")) || running.child.exitCode !== null);
  return running;
}

beforeAll(async () => {
  start = await workspaceWith(records.slice(0, 400));
  const workspace = copy();
  const { finished } = await startImport(workspace);
  const started = performance.now();
  await finished;
  milliseconds = performance.now() - started;
  [before, after] = [await stateOf(start), await stateOf(workspace)];
  expect([before[1], after[1]]).toEqual([400, 1600]);
});

test.each([0, 1, 2, 3, 4, 5, 6, 7])(
  "a kill in eighth %i leaves all or nothing, and a rerun ends it",
  async (eighth) => {
    const workspace = copy();
    const { child, finished } = await startImport(workspace);
    await setTimeout((milliseconds * (eighth + new Random(eighth).next())) / 8);
    child.kill("SIGKILL");
    await finished;
    expect([before, after]).toContainEqual(await stateOf(workspace));
    await importFiles({ workspace, paths });
    expect(await stateOf(workspace)).toEqual(after);
  },
);

test("a rerun keeps the files that a failed import had finished", async () => {
  const workspace = copy();
  const texts = () => readdirSync(join(workspace, "corpus/text"));
  const bad = writeJsonLines([{ id: "x", decision: "MAYBE" }]);
  expect((await runCommand(["-w", workspace, "import", "--strict", ...paths, bad])).code).toBe(1);
  const staged = texts();
  expect([staged.length, await stateOf(workspace)]).toEqual([4, before]);
  await importFiles({ workspace, paths });
  expect([texts(), await stateOf(workspace)]).toEqual([staged, after]);
});

// A limit on the size of a file makes writes fail as a full disk does.
test.skipIf(process.platform === "win32").each([8, 200])("no room past %i blocks loses nothing", async (blocks) => {
  const workspace = copy();
  const command = [process.execPath, packagePath("dist/cli/main.js"), "-w", workspace, "import", ...paths];
  const { status, stderr } = spawnSync("sh", ["-c", `ulimit -f ${blocks}; exec "$@"`, "sh", ...command]);
  expect([status, String(stderr)]).toEqual([1, expect.stringMatching(/^error: The disk is full.*\n$/m)]);
  expect(await stateOf(workspace)).toEqual(before);
  await importFiles({ workspace, paths });
  expect(await stateOf(workspace)).toEqual(after);
});
