import { once } from "node:events";
import { existsSync, readdirSync, readFileSync } from "node:fs";
import { createServer } from "node:http";
import { join } from "node:path";
import { buffer } from "node:stream/consumers";
import { gzipSync } from "node:zlib";
import { tableFromArrays, tableToIPC, utf8 } from "@uwdata/flechette";
import { beforeAll, describe, expect, test, vi } from "vitest";
import { packagePath } from "../src/package.js";
import { packFiles } from "../src/sources/hupd/pack-files.js";
import { jsonLines, runCommand, startCommand } from "./support/command.js";
import { temporaryFolder } from "./support/folders.js";
import { generated, relabelled, workspaceWith, writeJsonLines } from "./support/generated.js";
import { hasRuntime } from "./support/runtime.js";
import { sendFile } from "./support/servers.js";

const applications = generated({ count: 600, effects: { censoring: 0 } }).map(
  ({ application: { summary, entity_size, ...rest } }) => rest,
);
let workspace;
const patentlab = (line, env) => runCommand(["-w", workspace, ...line.split(" ")], env);

beforeAll(async () => {
  workspace = await workspaceWith(applications);
  expect((await patentlab("train acceptance --name nb --model bernoulli-nb")).code).toBe(0);
});

test("predict --json prints a line for each record", async () => {
  const file = writeJsonLines([applications[0], { id: "bare" }]);
  const { code, stdout } = await patentlab(`predict nb ${file} --json`);
  expect(code).toBe(0);
  expect(jsonLines(stdout)).toMatchObject([
    { id: applications[0].id, probability: expect.any(Number) },
    { id: "bare", error: expect.stringContaining("no abstract") },
  ]);
});

test.each(["evaluate nb", "explain nb", `explain nb ${applications[0].id}`, "models"])(
  "%s says that the data is generated, and has JSON",
  async (line) => {
    expect((await patentlab(line)).stdout).toMatch(/generated data/i);
    expect([JSON.parse((await patentlab(`${line} --json`)).stdout)].flat()[0].generated).toBe(true);
  },
);

test.each([
  ["train acceptance --name x --model gpt", 2, /no model called "gpt". Choose one of: ensemble/],
  ["train value --name x", 2, /cannot be "value". Choose from: acceptance/],
  ["train acceptance --name ../x", 2, /cannot name a model/],
  ["train acceptance --name nb", 2, /already exists.*--force/],
  ["train acceptance --name x --text preface", 2, /--text cannot be "preface"/],
  ["train acceptance --name x --epochs 3", 2, /--epochs means nothing to ensemble/],
  ["train acceptance --name x --model bernoulli-nb --meta year", 2, /cannot read the year/],
  ["train acceptance --name x --text none --meta none", 2, /nothing to learn from/],
  ["train acceptance --name x --text summary", 1, /has the summary section. Choose another/],
  ["train acceptance --name x --meta entity", 1, /has the entity field/],
  ["train acceptance --name x --filed 1990", 1, /\(filed 1990\) is empty. Widen it/],
  ["train acceptance --name x --decision accepted", 1, /one class only/],
  ["train acceptance --name x --test-from 2050", 1, /too few applications for testing/],
  ["evaluate missing", 1, /no model called "missing"/],
  ["explain nb 99999999", 1, /neither a file nor an application/],
])("%s fails with one line", async (line, exitCode, message) => {
  const { code, stdout, stderr } = await patentlab(line);
  expect(stderr).toMatch(message);
  expect([code, stdout, stderr.trim().split("\n").length]).toEqual([exitCode, "", 1]);
  expect(existsSync(join(workspace, "runs/x"))).toBe(false);
});

test("training says when the test rows cannot tell a model from chance", async () => {
  const training = ["train", "acceptance", "--name", "titles", "--model", "bernoulli-nb", "--text", "title"];
  const unrelated = await workspaceWith(
    applications.map((own, row) => relabelled(own, row % 2 ? "ACCEPTED" : "REJECTED")),
  );
  expect((await runCommand(["-w", unrelated, ...training])).stdout).toContain("better than chance");
  const { code, stdout } = await runCommand(["-w", workspace, ...training]);
  expect([code, stdout.includes("better than chance")]).toEqual([0, false]);
});

test("a network without the runtime names the command that installs it", async () => {
  const { code, stderr } = await patentlab("train acceptance --name x --model distilbert", {
    PATENTLAB_CACHE: temporaryFolder(),
  });
  expect([code, stderr]).toEqual([1, expect.stringMatching(/^error: .*patentlab runtime install.*\n$/)]);
});

describe.skipIf(!hasRuntime)("a network that is interrupted", () => {
  const recipe = `--model distilbert --backbone ${packagePath("test/fixtures/tiny-distilbert")} --meta examiner,year --epochs 6 --patience 6`;
  const weights = (name) => JSON.parse(readFileSync(join(workspace, "models", name, "manifest.json"), "utf8")).files;
  beforeAll(() => patentlab(`train acceptance --name unbroken ${recipe}`));

  test.each(["SIGINT", "SIGKILL"])("by %s resumes to the same weights", async (signal) => {
    const { child, finished } = startCommand([
      "-w",
      workspace,
      "train",
      "acceptance",
      "--name",
      signal,
      ...recipe.split(" "),
    ]);
    const checkpoints = join(workspace, "runs", signal, "checkpoints");
    const isSaved = (file) => file.endsWith(".safetensors");
    await vi.waitFor(() => expect(readdirSync(checkpoints, { recursive: true }).some(isSaved)).toBe(true), {
      timeout: 100_000,
      interval: 10,
    });
    child.kill(signal);
    expect((await finished).code).not.toBe(0);
    expect((await patentlab(`train acceptance --name ${signal} ${recipe}`)).stderr).toMatch(
      /unfinished. Go on with --resume/,
    );
    expect((await patentlab(`train acceptance --name ${signal} --resume --seed 2`)).stderr).toMatch(
      /began with another --seed/,
    );
    expect((await patentlab(`train acceptance --name ${signal} --resume`)).code).toBe(0);
    expect(weights(signal)).toEqual(weights("unbroken"));
  });
});

describe("demo", () => {
  async function demoAgainst(handler) {
    const server = createServer(handler).listen(0, "127.0.0.1");
    await once(server, "listening");
    const own = temporaryFolder();
    const result = await runCommand(["-w", own, "demo", "--json"], {
      HF_ENDPOINT: `http://127.0.0.1:${server.address().port}`,
    });
    server.close();
    expect(readdirSync(own)).toEqual(["demo"]);
    return result;
  }

  test("downloads HUPD's sample with its metadata, and learns from it", async () => {
    const sample = applications.map(({ generated, ...rest }) => rest);
    const files = sample.map((record) => ({ name: `sample/2016/${record.id}.json`, content: JSON.stringify(record) }));
    const archive = gzipSync(await buffer(packFiles([files])));
    const columns = {
      application_number: sample.map(({ id }) => id),
      small_entity_indicator: sample.map(() => "SMALL"),
    };
    const types = { application_number: utf8(), small_entity_indicator: utf8() };
    const feather = Buffer.from(tableToIPC(tableFromArrays(columns, { types }), { format: "file" }));
    const { stdout, stderr } = await demoAgainst((request, response) =>
      sendFile(request, response, request.url.endsWith(".feather") ? feather : archive),
    );
    expect(stderr).not.toMatch(/generated|error/i);
    const { data, model } = JSON.parse(stdout);
    expect([data, model.generated]).toEqual(["hupd-sample", false]);
    expect(model.settings.meta).toContain("entity");
  });

  test("says so and uses the generated corpus when the sample cannot be had", async () => {
    const { stdout, stderr } = await demoAgainst((_, response) => response.writeHead(404).end());
    expect(stderr).toMatch(/sample cannot be downloaded/);
    const { data, model, prediction } = JSON.parse(stdout);
    expect([data, model.generated, prediction.generated]).toEqual(["generated", true, true]);
    expect(model.scores.auc.low).toBeGreaterThan(0.6);
  });
});
