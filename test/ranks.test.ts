// Ranks on the CPU, over Gloo on loopback: started as a launcher would start them, and by --gpus.
import { execFileSync } from "node:child_process";
import { once } from "node:events";
import { cpSync, existsSync, readdirSync, readFileSync, writeFileSync } from "node:fs";
import { createServer } from "node:net";
import { join } from "node:path";
import { beforeAll, describe, expect, test, vi } from "vitest";
import { buildIndex, findSimilar, predict, train, withRanks } from "../src/index.js";
import { packagePath } from "../src/package.js";
import { runCommand, startCommand } from "./support/command.js";
import { temporaryFolder } from "./support/folders.js";
import { collect, generated, workspaceWith } from "./support/generated.js";
import { hasRuntime } from "./support/runtime.js";

vi.stubEnv("OMP_NUM_THREADS", "1");

const records = generated({ count: 200, effects: { censoring: 0 } }).map(({ application }) => application);
let workspace;
beforeAll(async () => {
  workspace = await workspaceWith(records);
});

function withoutDropout(name) {
  const folder = temporaryFolder();
  cpSync(packagePath(`test/fixtures/${name}`), folder, { recursive: true });
  const config = JSON.parse(readFileSync(join(folder, "config.json"), "utf8"));
  for (const key of Object.keys(config)) if (key.includes("dropout")) config[key] = 0;
  writeFileSync(join(folder, "config.json"), JSON.stringify(config));
  return folder;
}

function weightsOf(name) {
  const folder = join(workspace, "models", name);
  const file = readdirSync(folder, { recursive: true }).find((path) => path.endsWith("model.safetensors"));
  const bytes = readFileSync(join(folder, file));
  return new Float32Array(Uint8Array.from(bytes.subarray(8 + Number(bytes.readBigUInt64LE()))).buffer);
}

function distance(a, b) {
  expect(a.length).toBe(b.length);
  return a.reduce((most, value, i) => Math.max(most, Math.abs(value - b[i])), 0);
}

/** Starts the command as two ranks. The second has a workspace of its own, which stays empty. */
async function launch(line, env = {}) {
  const server = createServer().listen(0, "127.0.0.1");
  await once(server, "listening");
  const { port } = server.address();
  await once(server.close(), "close");
  const loopback = process.platform === "darwin" ? "lo0" : "lo";
  const shared = { WORLD_SIZE: "2", MASTER_ADDR: "127.0.0.1", MASTER_PORT: port, GLOO_SOCKET_IFNAME: loopback, ...env };
  return [workspace, temporaryFolder()].map((folder, rank) => ({
    folder,
    ...startCommand(["-w", folder, ...line.split(" ")], { ...shared, RANK: rank, LOCAL_RANK: rank }),
  }));
}

const neuralProcessOf = ({ child }) => Number(execFileSync("pgrep", ["-P", String(child.pid)]));

const firstCheckpoint = (name) =>
  vi.waitFor(
    () => expect(existsSync(join(workspace, "runs", name, "checkpoints/training/checkpoint.safetensors"))).toBe(true),
    { timeout: 200_000, interval: 10 },
  );

describe.skipIf(!hasRuntime)("two ranks under a launcher", () => {
  let training;
  beforeAll(async () => {
    const backbone = withoutDropout("tiny-distilbert");
    const recipe = `--model distilbert --backbone ${backbone} --precision fp32 --device cpu --epochs 8 --patience 8 --lr 1e-4 --batch-size 9`;
    training = (name) => `train acceptance --name ${name} ${recipe}`;
    await runCommand(["-w", workspace, ...training("alone").split(" ")]);
  });

  test("learn the weights of one process with the same batches, and only the first speaks", async () => {
    const ranks = await launch(training("pair"));
    const [first, second] = await Promise.all(ranks.map(({ finished }) => finished));
    expect(first).toMatchObject({ code: 0, stderr: expect.stringContaining("on 2 ranks") });
    expect(second).toMatchObject({ code: 0, stdout: "" });
    expect(readdirSync(ranks[1].folder)).toEqual([]);
    expect(distance(weightsOf("pair"), weightsOf("alone"))).toBeLessThan(1e-5);
  });

  test.each([
    ["second is killed", 1, "SIGKILL", /another rank has ended.*--resume/],
    ["first is killed", 0, "SIGKILL", /another rank has ended.*--resume/],
    ["second hangs", 1, "SIGSTOP", /another rank was silent for 15 s/],
  ])("when the %s, the other stops and says so, and the run resumes", async (_, victim, signal, message) => {
    const name = `${signal}${victim}`;
    const ranks = await launch(training(name), { PATENTLAB_RANK_TIMEOUT: "15" });
    await firstCheckpoint(name);
    const pid = neuralProcessOf(ranks[victim]);
    process.kill(pid, signal);
    expect(await ranks[1 - victim].finished).toMatchObject({ code: 1, stderr: expect.stringMatching(message) });
    if (signal === "SIGSTOP") process.kill(pid, "SIGKILL");
    expect((await ranks[victim].finished).code).toBe(1);

    // The number of ranks may change.
    const line = `train acceptance --name ${name} --device cpu --resume`;
    const resumed =
      signal === "SIGKILL" && victim === 1 ? await launch(line) : [startCommand(["-w", workspace, ...line.split(" ")])];
    const [{ code, stderr }] = await Promise.all(resumed.map(({ finished }) => finished));
    expect([code, stderr]).toEqual([0, expect.stringContaining("Resuming after step")]);
    expect(distance(weightsOf(name), weightsOf("alone"))).toBeLessThan(1e-5);
  });
});

describe.skipIf(!hasRuntime)("three ranks on one machine", () => {
  const together = (work) => withRanks({ gpus: 3 }, work);
  const common = { device: "cpu", precision: "fp32", epochs: 1 };

  test.each([
    // Batches of two leave a rank without a row.
    ["language", "distilbert", "tiny-distilbert-language", { text: ["title"], batchSize: 2, lr: 2e-5 }],
    ["abstract", "t5", "tiny-t5", { maxTokens: 24, beams: 1, lr: 2e-5 }],
  ])("train and score for %s as one does", async (task, model, fixture, tuning) => {
    const recipe = { workspace, task, model, backbone: withoutDropout(fixture), ...common, ...tuning };
    const alone = await train({ ...recipe, name: task });
    const shared = await together((signal) => train({ ...recipe, name: `${task}-3`, signal }));
    expect(distance(weightsOf(task), weightsOf(`${task}-3`))).toBeLessThan(1e-5);
    const [own, other] = [alone, shared].map(({ scores }) => (scores.perplexity ?? scores.rouge1).value);
    expect(other).toBeCloseTo(own, 3);
  });

  test("train on a frozen encoder, predict and index, with results in the order of the rows", async () => {
    const backbone = packagePath("test/fixtures/tiny-bert");
    const predicting = (signal) => collect(predict({ workspace, name: "frozen", records, device: "cpu", signal }));
    const search = async () =>
      (await findSimilar({ workspace, query: records[5].abstract, method: "meaning" })).matches;
    const shared = await together(async (signal) => {
      await train({
        workspace,
        task: "acceptance",
        name: "frozen",
        model: "bert",
        backbone,
        frozen: true,
        ...common,
        signal,
      });
      await buildIndex({ workspace, encoder: backbone, device: "cpu", signal });
      return { predictions: await predicting(signal), matches: await search() };
    });
    const odds = (results) => results.map(({ probability }) => probability);
    expect(new Set(odds(shared.predictions)).size).toBeGreaterThan(100);
    expect(distance(odds(shared.predictions), odds(await predicting()))).toBeLessThan(1e-5);
    await buildIndex({ workspace, rebuild: true, device: "cpu" });
    const scores = (matches) => matches.map(({ score }) => score);
    expect(distance(scores(shared.matches), scores(await search()))).toBeLessThan(1e-3);
  });
});

test.each([
  [{ WORLD_SIZE: "2" }, [], /MASTER_ADDR is not/],
  [{ WORLD_SIZE: "two" }, [], /WORLD_SIZE is "two"/],
  [{ WORLD_SIZE: "2", MASTER_ADDR: "127.0.0.1", RANK: "2" }, [], /RANK is "2". Set it to a whole number from 0 to 1/],
  [{ WORLD_SIZE: "2", MASTER_ADDR: "127.0.0.1", RANK: "0" }, ["--gpus", "2"], /Leave out --gpus/],
  [{}, ["--gpus", "65"], /--gpus/],
])("%o %o is refused", async (env, flags, message) => {
  expect(await runCommand(["-w", workspace, "index", ...flags], env)).toMatchObject({
    code: 2,
    stderr: expect.stringMatching(message),
  });
});
