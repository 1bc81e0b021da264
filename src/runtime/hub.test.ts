import { createHash } from "node:crypto";
import { once } from "node:events";
import { mkdirSync, readdirSync, readFileSync, readlinkSync, writeFileSync } from "node:fs";
import { createServer } from "node:http";
import { join } from "node:path";
import { afterAll, afterEach, beforeEach, expect, test, vi } from "vitest";
import { temporaryFolder } from "../../test/support/folders.js";
import { resolveBackbone } from "./hub.js";

const COMMIT = "c".repeat(40);
const WEIGHTS = "w".repeat(5000);
const sha256 = (text) => createHash("sha256").update(text).digest("hex");
const gitHash = (text) => createHash("sha1").update(`blob ${text.length}\0${text}`).digest("hex");

let [files, requests, sendWeights, home] = [];

// Answers as the hub does: small files directly, and large ones by a redirect that carries their hash and size.
const hub = createServer((request, response) => {
  requests.push({ url: request.url, token: request.headers.authorization });
  if (request.url === "/large") return sendWeights(response);
  const [, repository, name] = request.url.match(/^\/(.*)\/resolve\/[^/]+\/(.*)$/);
  if (repository === "old-name")
    return response.writeHead(307, { location: request.url.replace("old-name", "lab/model") }).end();
  if (repository !== "lab/model") return response.writeHead(401).end();
  if (!(name in files)) return response.writeHead(404).end();
  response.setHeader("x-repo-commit", COMMIT);
  if (name.endsWith(".json")) return response.writeHead(200, { etag: `W/"${gitHash(files[name])}"` }).end(files[name]);
  response.writeHead(302, { location: "/large", "x-linked-etag": `"${sha256(WEIGHTS)}"`, "x-linked-size": 5000 }).end();
});
await once(hub.listen(0, "127.0.0.1"), "listening");
afterAll(() => hub.close());

beforeEach(() => {
  files = { "config.json": "{}", "tokenizer.json": "[]", "model.safetensors": WEIGHTS, "pytorch_model.bin": WEIGHTS };
  requests = [];
  sendWeights = (response) => response.end(WEIGHTS);
  home = temporaryFolder();
  for (const name of Object.keys(process.env))
    if (/^(HF|HUGGINGFACE|TRANSFORMERS)_/.test(name)) vi.stubEnv(name, undefined);
  vi.stubEnv("HF_HOME", home);
  vi.stubEnv("HF_ENDPOINT", `http://127.0.0.1:${hub.address().port}/`);
});
afterEach(() => vi.unstubAllEnvs());

const stored = (...parts) => join(home, "hub/models--lab--model", ...parts);
const resolve = (name = "lab/model", monitor = {}, weights = true) =>
  resolveBackbone(name, { wait: async () => {}, ...monitor }, { weights });

test("fills the cache as Python does, with progress, and then needs no hub", async () => {
  const events = [];
  const folder = await resolve("lab/model", { onProgress: (event) => events.push(event) });
  expect(folder).toBe(stored("snapshots", COMMIT));
  expect(readdirSync(folder).sort()).toEqual(["config.json", "model.safetensors", "tokenizer.json"]);
  expect(readlinkSync(join(folder, "model.safetensors"))).toBe(`../../blobs/${sha256(WEIGHTS)}`);
  expect(readFileSync(stored("refs/main"), "utf8")).toBe(COMMIT);
  expect(events.at(-1)).toMatchObject({ done: 5000, total: 5000, unit: "bytes" });

  requests = [];
  expect([await resolve(), await resolve(`lab/model@${COMMIT}`)]).toEqual([folder, folder]);
  expect(requests).toEqual([]);
});

test("takes weights only when asked, and the pickle only when there is nothing else", async () => {
  delete files["model.safetensors"];
  expect(readdirSync(await resolve("lab/model", {}, false))).not.toContain("pytorch_model.bin");
  expect(readdirSync(await resolve())).toContain("pytorch_model.bin");
});

test("two downloads at once agree, and a renamed model is followed", async () => {
  for (const folder of await Promise.all([resolve(), resolve(), resolve("old-name")])) {
    expect(readFileSync(join(folder, "model.safetensors"), "utf8")).toBe(WEIGHTS);
  }
});

test("sends the saved token, or HF_TOKEN before it, and never quotes one", async () => {
  writeFileSync(join(home, "token"), "saved\n");
  await resolve("lab/model", {}, false);
  vi.stubEnv("HF_TOKEN", "given");
  await resolve();
  expect([requests[0].token, requests.at(-1).token]).toEqual(["Bearer saved", "Bearer given"]);
  vi.stubEnv("HF_TOKEN", "two\nlines");
  await expect(resolve("old-name")).rejects.toThrow(/^HF_TOKEN holds a character that no key has. Copy it again.$/);
  vi.stubEnv("HF_HUB_DISABLE_IMPLICIT_TOKEN", "1");
  await resolve("old-name");
  expect(requests.at(-1).token).toBeUndefined();
});

test("expands ~ and variables in the cache's path, and takes a revision with slashes", async () => {
  vi.stubEnv("HOME", home);
  vi.stubEnv("PART", "mine");
  vi.stubEnv("HF_HUB_CACHE", "~/$PART");
  await resolve("lab/model@refs/pr/1");
  expect(readFileSync(join(home, "mine/models--lab--model/refs/refs/pr/1"), "utf8")).toBe(COMMIT);
  await expect(resolve("lab/model@../../x")).rejects.toThrow("no such folder");
});

test("rides out a 429, and resumes a download that was cut", async () => {
  let cut;
  const ranges = [];
  sendWeights = (response) => {
    const count = ranges.push(response.req.headers.range);
    if (count === 1) return response.writeHead(429).end();
    if (count > 2) return response.writeHead(206, { "content-range": "bytes 3000-4999/5000" }).end(WEIGHTS.slice(3000));
    cut = () => response.destroy();
    response.writeHead(200, { "content-length": 5000 }).write(WEIGHTS.slice(0, 3000));
  };
  const folder = await resolve("lab/model", { onProgress: ({ done }) => done === 3000 && cut() });
  expect(readFileSync(join(folder, "model.safetensors"), "utf8")).toBe(WEIGHTS);
  expect(ranges).toEqual([undefined, undefined, "bytes=3000-"]);
});

test("offline, asks nothing", async () => {
  vi.stubEnv("HF_HUB_OFFLINE", "1");
  await expect(resolve()).rejects.toThrow("Unset HF_HUB_OFFLINE");
  expect(requests).toEqual([]);
});

test.each([
  ["altered", (response) => response.end("x".repeat(5000))],
  ["cut short", (response) => response.writeHead(200, { "content-length": 5000 }).write("w", () => response.destroy())],
  ["refused", (response) => response.writeHead(503).end()],
])("a download that is %s leaves no weights, and can be run again", async (_, send) => {
  const sendWell = sendWeights;
  sendWeights = send;
  await expect(resolve()).rejects.toMatchObject({
    code: "network",
    message: expect.stringMatching(/lab.model.*model.safetensors/),
  });
  expect(readdirSync(stored("blobs"))).not.toContain(sha256(WEIGHTS));
  sendWeights = sendWell;
  expect(readdirSync(await resolve())).toContain("model.safetensors");
});

test("stops when cancelled", async () => {
  const controller = new AbortController();
  sendWeights = (response) => response.write("w", () => controller.abort());
  await expect(resolve("lab/model", { signal: controller.signal })).rejects.toMatchObject({ code: "cancelled" });
  expect(readdirSync(stored("blobs"))).not.toContain(sha256(WEIGHTS));
});

test("says what is wrong with a name or folder", async () => {
  await expect(resolve("lab/typo")).rejects.toThrow("Check the name; for a private model, set HF_TOKEN");
  await expect(resolve("./lab/typo")).rejects.toThrow("./lab/typo: there is no such folder");
  delete files["tokenizer.json"];
  await expect(resolve()).rejects.toThrow("lab/model has no tokenizer.json");

  const folder = join(home, "mine");
  mkdirSync(folder);
  for (const name of ["config.json", "tokenizer.json"]) writeFileSync(join(folder, name), "{}");
  expect(await resolve(folder, {}, false)).toBe(folder);
  await expect(resolve(folder)).rejects.toThrow("has no model.safetensors or pytorch_model.bin");
  await expect(resolve(join(folder, "config.json"))).rejects.toThrow("is a file");
});
