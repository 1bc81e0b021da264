// Every command that writes is killed at a random moment, given a full disk, and run twice at once. Each time, readers
// must see the state before or the state after, and a rerun must reach the state after. STRESS_ROUNDS repeats it all.
import { spawnSync } from "node:child_process";
import { cpSync, existsSync, readdirSync, readFileSync } from "node:fs";
import { join } from "node:path";
import { setTimeout } from "node:timers/promises";
import { beforeAll, describe, expect, test } from "vitest";
import { buildIndex, findSimilar, importFiles, listModels, predict, queryCorpus, train } from "../../src/index.js";
import { packagePath } from "../../src/package.js";
import { Random } from "../../src/random.js";
import { readStudy } from "../../src/studies/output/saved-studies.js";
import { runCommand, startCommand } from "../support/command.js";
import { temporaryFolder } from "../support/folders.js";
import { collect, generated, workspaceWith, writeJsonLines } from "../support/generated.js";

const ROUNDS = Number(process.env.STRESS_ROUNDS ?? 1);

const records = generated({ count: 700, effects: { censoring: 0 } }).map(({ application }) => application);
const [second, third] = [400, 550].map((start) => writeJsonLines(records.slice(start, start + 150)));

const absent = (error) => {
  if (error.code !== "not-found") throw error;
  return "absent";
};
const corpus = (workspace) =>
  collect(
    queryCorpus({ workspace, sql: "SELECT count(*), sum(hash(id, claims, decision))::VARCHAR FROM applications" }),
  );
const model = (name) => async (workspace) => [
  (await listModels({ workspace })).length,
  await collect(predict({ workspace, name, records: records.slice(0, 2) })).catch(absent),
];
const index = async (workspace) => (await findSimilar({ workspace, query: records[450].abstract })).matches;
const file = (name) => (workspace) => existsSync(join(workspace, name)) && readFileSync(join(workspace, name), "utf8");
const study = (workspace) => readStudy({ workspace, name: "rates" }).catch(absent);

/** The command, run in the workspace, and how to read all that it may change. */
const WRITERS = [
  ["import", `import ${third} --no-index`, corpus],
  ["forget", `forget ${second} --no-index`, corpus],
  ["train", "train acceptance --name old --model tfidf --force", model("old")],
  ["models add", "models add abstract --name rules --force", model("rules")],
  ["models remove", "models remove old", model("old")],
  ["index", "index", index],
  ["index --rebuild", "index --rebuild --text claims", index],
  ["export", "export --out all.csv", file("all.csv")],
  ["study", "study rates", study],
  ["review", `review ${packagePath("test/fixtures/drafts/draft.docx")} --html review.html`, file("review.html")],
];

let start;
beforeAll(async () => {
  start = await workspaceWith(records.slice(0, 400));
  await buildIndex({ workspace: start });
  await importFiles({ workspace: start, paths: [second] });
  await train({ workspace: start, task: "acceptance", name: "old", model: "bernoulli-nb" });
});

function copy() {
  const workspace = temporaryFolder();
  cpSync(start, workspace, { recursive: true });
  return workspace;
}

/** Changes whenever a file or folder appears or goes. */
function listing(workspace) {
  try {
    return readdirSync(workspace, { recursive: true }).join();
  } catch {
    return "changing";
  }
}

describe.each(WRITERS)("%s", (name, line, stateOf) => {
  const args = ["-w", ".", ...line.split(" ")];
  // These two have nothing left to do once they are done, and say so.
  const isOnce = name === "forget" || name === "models remove";
  let before, after, milliseconds;

  /** Returns once the command has begun to write, so that no kill is spent on its start-up. */
  async function begin(workspace) {
    const untouched = listing(workspace);
    const running = startCommand(args, {}, workspace);
    while (listing(workspace) === untouched && running.child.exitCode === null) await setTimeout(1);
    return running;
  }

  async function expectRecovery(workspace) {
    const state = await stateOf(workspace);
    expect([before, after]).toContainEqual(state);
    const { code, stderr } = await runCommand(args, {}, workspace);
    if (!isOnce) expect(code, stderr).toBe(0);
    expect(await stateOf(workspace)).toEqual(after);
  }

  beforeAll(async () => {
    const workspace = copy();
    const { finished } = await begin(workspace);
    const started = performance.now();
    expect(await finished).toMatchObject({ code: 0 });
    milliseconds = performance.now() - started;
    [before, after] = [await stateOf(start), await stateOf(workspace)];
    expect(after).not.toEqual(before);
  });

  test.each(Array.from({ length: ROUNDS }, (_, round) => round))("survives a kill (round %i)", async (round) => {
    const workspace = copy();
    const { child, finished } = await begin(workspace);
    await setTimeout((milliseconds * (round + new Random(round, name).next())) / ROUNDS);
    child.kill("SIGKILL");
    await finished;
    await expectRecovery(workspace);
  });

  // A limit on the size of a file makes writes fail as a full disk does.
  test.skipIf(process.platform === "win32").each([1, 0, 16, 128].slice(0, ROUNDS))(
    "survives a disk that takes %i blocks a file",
    async (blocks) => {
      const workspace = copy();
      const command = [process.execPath, packagePath("dist/cli/main.js"), ...args];
      const { status, stderr } = spawnSync("sh", ["-c", `ulimit -f ${blocks}; exec "$@"`, "sh", ...command], {
        cwd: workspace,
      });
      if (status !== 0)
        expect([status, String(stderr)]).toEqual([1, expect.stringMatching(/^error: The disk is full.*\n$/m)]);
      await expectRecovery(workspace);
    },
  );

  test("run twice at once, ends as if run once", { repeats: Math.floor(ROUNDS / 4) }, async () => {
    const workspace = copy();
    const results = await Promise.all([0, 1].map(() => runCommand(args, {}, workspace)));
    expect(results.map(({ code }) => code)).toContain(0);
    for (const { stderr } of results.filter(({ code }) => code !== 0))
      expect(stderr).toMatch(isOnce ? /in use by|was not imported|no model called/ : /in use by/);
    expect(await stateOf(workspace)).toEqual(after);
  });
});
