// The API and its guards, on servers that these tests start.
import { execFileSync } from "node:child_process";
import { once } from "node:events";
import { readdirSync, readFileSync } from "node:fs";
import { request } from "node:http";
import { json } from "node:stream/consumers";
import { afterAll, beforeAll, describe, expect, test } from "vitest";
import { checkDraft, predict, serve, train } from "../src/index.js";
import { packagePath } from "../src/package.js";
import { ROUTES } from "../src/server/routes.js";
import { startCommand } from "./support/command.js";
import { temporaryFolder } from "./support/folders.js";
import { collect, generated, workspaceWith } from "./support/generated.js";
import { hasRuntime } from "./support/runtime.js";

const records = generated({ count: 400 }).map(({ application }) => application);
const recipe = { task: "acceptance", name: "bayes", model: "bernoulli-nb", force: true };
const CLAIMS = "1. A pump comprising a rotor.\n2. The pump of claim 3, in steel.";
let workspace;
let server;

const open = (path, options, url = server.url) => request(`${url}/api/v1${path}`, { agent: false, ...options });

async function reply(sent) {
  const [response] = await once(sent, "response");
  return { status: response.statusCode, headers: response.headers, body: await json(response) };
}

const get = (path, headers, url) => reply(open(path, { headers }, url).end());
const post = (path, body) =>
  reply(open(path, { method: "POST" }).end(Buffer.isBuffer(body) ? body : JSON.stringify(body)));
const refusal = (status, code, message = /./) => ({
  status,
  body: { error: { code, message: expect.stringMatching(message) } },
});
const scoreOne = (name) => post(`/models/${name}/predictions`, { records: [records[0]] });

async function finished({ body: { id } }) {
  await expect
    .poll(async () => (await get(`/jobs/${id}`)).body.state, { timeout: 60_000 })
    .not.toMatch(/waiting|running/);
  return (await get(`/jobs/${id}`)).body;
}

/** The processes below this one whose command line matches. */
function descendants(pattern, parent = process.pid) {
  const rows = execFileSync("ps", ["-A", "-ww", "-o", "pid=,ppid=,args="], { encoding: "utf8" }).trim().split("\n");
  const below = (id) =>
    rows
      .filter((row) => Number(row.trim().split(/\s+/)[1]) === id)
      .flatMap((row) => [row, ...below(Number.parseInt(row, 10))]);
  return below(parent)
    .filter((row) => pattern.test(row))
    .map((row) => Number.parseInt(row, 10));
}

beforeAll(async () => {
  workspace = await workspaceWith(records);
  await train({ workspace, ...recipe });
  server = await serve({ workspace, port: 0 });
});
afterAll(() => server[Symbol.asyncDispose]());

describe("answers", () => {
  test("are the library's, and follow a model that is trained again", async () => {
    const expected = async () => collect(predict({ workspace, name: "bayes", records: [records[0]] }));
    const before = (await scoreOne("bayes")).body.results;
    expect(before).toEqual(await expected());
    await train({ workspace, ...recipe, text: ["title"] });
    expect((await scoreOne("bayes")).body.results).toEqual(await expected());
    expect(await expected()).not.toEqual(before);
    expect((await post("/drafts/check", { text: CLAIMS })).body).toEqual(await checkDraft({ draft: { text: CLAIMS } }));
  });

  test("come in pages that neither overlap nor skip", async () => {
    const pages = await Promise.all([0, 150, 300].map((offset) => get(`/applications?limit=150&offset=${offset}`)));
    expect(pages.flatMap(({ body }) => body.items.map(({ id }) => id))).toEqual(records.map(({ id }) => id).sort());
    expect(pages[2].body).toMatchObject({ total: 400, offset: 300, limit: 150 });
  });

  test("count an examiner's cases, and take a quote as text", async () => {
    const [busiest] = (await get("/examiners")).body.items;
    expect(busiest.applications).toBe(records.filter(({ examiner_id }) => examiner_id === busiest.id).length);
    expect((await get(`/examiners?query=${encodeURIComponent("') OR true --")}`)).body.total).toBe(0);
  });

  test("are described, each route with its parameters", async () => {
    const { paths } = (await get("/openapi.json")).body;
    expect(
      Object.values(paths)
        .flatMap((methods) => Object.values(methods).map(({ operationId }) => operationId))
        .sort(),
    ).toEqual(Object.keys(ROUTES).sort());
    const { parameters, requestBody } = paths["/models/{name}/predictions"].post;
    expect(parameters).toMatchObject([{ name: "name", in: "path", required: true }]);
    expect(requestBody.content["application/json"].schema.required).toEqual(["records"]);
  });

  test("leave no trace of a draft in the workspace", async () => {
    const files = readdirSync(workspace, { recursive: true });
    const { text } = (
      await post("/drafts/text?name=a.docx", readFileSync(packagePath("test/fixtures/drafts/draft.docx")))
    ).body;
    expect((await post("/drafts/review", { text })).body.claims).toHaveLength(7);
    expect(readdirSync(workspace, { recursive: true })).toEqual(files);
  });
});

test.each([
  ["an unknown route", () => get("/nowhere"), refusal(404, "not-found")],
  ["SQL", () => get("/applications?where=true"), refusal(400, "usage", /where/)],
  [
    "a path to train from",
    () => post("/jobs/train", { ...recipe, backbone: workspace }),
    refusal(400, "usage", /backbone/),
  ],
  [
    "a path as an application",
    () => get(`/applications/${encodeURIComponent(packagePath("README.md"))}/similar`),
    refusal(404, "not-found"),
  ],
  ["a path as a study", () => get("/studies/..%2Fcorpus"), refusal(404, "not-found")],
  ["a path as a model", () => scoreOne("..%2Fmodels%2Fbayes"), refusal(400, "usage")],
  [
    "a path as an upload's name",
    () => post("/jobs/import?name=../a.csv", Buffer.from("a")),
    refusal(400, "usage", /without a folder/),
  ],
  ["a page too long", () => get("/applications?limit=201"), refusal(400, "usage", /^limit/)],
  ["a value given twice", () => get("/applications?filed=2012&filed=2013"), refusal(400, "usage", /^filed/)],
  ["a wrong date", () => get("/applications?filed=soon"), refusal(400, "usage", /soon/)],
  ["a body that is not JSON", () => post("/drafts/check", Buffer.from("{")), refusal(400, "usage", /not JSON/)],
  ["a body that is no object", () => post("/drafts/check", null), refusal(400, "usage")],
  ["a draft without claims", () => post("/drafts/check", { text: "Hello." }), refusal(422, "input", /no claims/)],
  ["another host's name", () => get("/status", { host: "patents.example" }), refusal(403, "forbidden")],
  ["a name that starts like ours", () => get("/status", { host: "localhost.example" }), refusal(403, "forbidden")],
  ["another site's page", () => get("/status", { origin: "http://patents.example" }), refusal(403, "forbidden")],
  ["another port's page", () => get("/status", { "sec-fetch-site": "same-site" }), refusal(403, "forbidden")],
  [
    "a body of unknown length",
    () => reply(open("/drafts/check", { method: "POST", headers: { "transfer-encoding": "chunked" } }).end("{}")),
    refusal(411, "length-required"),
  ],
])("%s is refused", async (_, ask, expected) => {
  expect(await ask()).toMatchObject({
    ...expected,
    headers: { "content-security-policy": expect.stringContaining("default-src 'none'") },
  });
});

test("too much, or too many at once, is refused before it is read", async () => {
  function announce(length) {
    const sent = open("/drafts/check", { method: "POST", headers: { "content-length": length } }).on("error", () => {});
    sent.flushHeaders();
    return sent;
  }
  expect(await reply(announce(25_000_001))).toMatchObject(refusal(413, "too-large", /25.* MB/));
  const held = Array.from({ length: 128 }, () => announce(10));
  await expect
    .poll(() => get("/jobs"), { timeout: 20_000 })
    .toMatchObject({ ...refusal(429, "busy"), headers: { "retry-after": "1" } });
  for (const sent of held) sent.destroy();
  await expect.poll(async () => (await get("/jobs")).status, { timeout: 20_000 }).toBe(200);
});

test("an address that others reach needs a token, and a token is checked", async () => {
  await expect(serve({ workspace, host: "0.0.0.0" })).rejects.toThrow(/needs a token/);
  await expect(serve({ workspace, token: "short" })).rejects.toThrow(/at least 16/);
  const token = "a-token-of-some-length";
  await using locked = await serve({ workspace, port: 0, token });
  expect(await get("/jobs", {}, locked.url)).toMatchObject(refusal(401, "unauthorized"));
  expect(await get("/jobs", { authorization: `Bearer ${token}x` }, locked.url)).toMatchObject(
    refusal(401, "unauthorized"),
  );
  expect((await get("/jobs", { authorization: `Bearer ${token}`, host: "lab.example" }, locked.url)).status).toBe(200);
});

test("a corrected upload outranks the earlier one of its name", async () => {
  for (const title of ["A first title", "A second title", "A third title"]) {
    const { state } = await finished(
      await post("/jobs/import?name=fix.csv", Buffer.from(`id,title\nfixed,${title}\n`)),
    );
    expect([state, (await get("/applications/fixed")).body.title]).toEqual(["done", title]);
  }
  await expect.poll(() => readdirSync(`${workspace}/uploads`)).toEqual([]);
});

test("a job that fails names the file as it was sent, and the next one runs", async () => {
  const jobs = [await post("/jobs/import?name=mine.csv", Buffer.from("a,b\n1,2\n")), await post("/jobs/index", {})];
  expect(await finished(jobs[0])).toMatchObject({
    state: "failed",
    error: { code: "input", message: expect.stringMatching(/^mine\.csv/) },
  });
  expect(await finished(jobs[1])).toMatchObject({
    state: "done",
    result: { applications: (await get("/status")).body.applications },
  });
  expect((await post("/search", { query: records[7].abstract })).body.matches[0].id).toBe(records[7].id);
});

async function expectRecovery(pattern, probability) {
  const before = await probability();
  const ids = descendants(pattern);
  expect([before > 0, ids.length > 0]).toEqual([true, true]);
  for (const id of ids) process.kill(id, "SIGKILL");
  await probability();
  expect(await probability()).toBe(before);
}

const predicted = (name) => async () => (await scoreOne(name)).body.results?.[0].probability;

test("the server goes on when a working process dies", () => expectRecovery(/worker\/main\.js/, predicted("bayes")));

test.runIf(hasRuntime)("the server goes on when the neural process dies", async () => {
  await train({
    workspace,
    ...recipe,
    name: "network",
    model: "distilbert",
    backbone: packagePath("test/fixtures/tiny-distilbert"),
    epochs: 1,
  });
  await expectRecovery(/neural\/main\.js/, predicted("network"));
  const draft = { text: `Abstract\n${records[0].abstract}\nClaims\n${CLAIMS}`, use: ["network"] };
  await expectRecovery(/neural\/main\.js/, async () => (await post("/drafts/review", draft)).body.odds?.probability);
});

test("the command prints its address and nothing else, and stops cleanly on Ctrl-C", async () => {
  const { child, finished } = startCommand(["-w", temporaryFolder(), "serve", "--port", "0", "--json"]);
  await once(child.stdout, "readable");
  child.kill("SIGINT");
  expect(await finished).toMatchObject({
    code: 0,
    stderr: "",
    stdout: expect.stringMatching(/^\{"url":"http:\/\/127\.0\.0\.1:\d+\/"\}\n$/),
  });
});
