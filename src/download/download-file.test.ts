import { createHash } from "node:crypto";
import { existsSync, readdirSync, readFileSync } from "node:fs";
import { join } from "node:path";
import { expect, test } from "vitest";
import { temporaryFolder } from "../../test/support/folders.js";
import { sendFile, serve } from "../../test/support/servers.js";
import { bytesToFetch, downloadFile } from "./download-file.js";
import { Service } from "./service.js";

const BYTES = Buffer.from(Array.from({ length: 1000 }, (_, index) => index % 251));
const SHA256 = createHash("sha256").update(BYTES).digest("hex");

async function setUp(handle, settings = {}, monitor = {}) {
  const { url, requests } = await serve(handle);
  const waits = [];
  const credential = { variable: "THE_KEY", header: "x-api-key", value: "secret" };
  const wait = async (milliseconds) => void waits.push(milliseconds);
  const service = new Service(
    { name: "the service", baseUrl: url, credential, patienceMs: 20_000, retryMs: 5000, wait, ...settings },
    monitor,
  );
  const folder = temporaryFolder();
  const download = { url: `${url}/a.zip`, path: join(folder, "a.zip"), size: 1000, sha256: SHA256 };
  return {
    requests,
    waits,
    folder,
    service,
    download,
    run: (changes) => downloadFile(service, { ...download, ...changes }),
  };
}

test("resumes after each cut, and never asks for a finished file", async () => {
  const { run, requests, download, folder } = await setUp((request, response, count) =>
    sendFile(request, response, BYTES, count < 7 ? 100 : undefined),
  );
  await run();
  await run();
  expect(requests.map(({ headers }) => headers.range)).toEqual([
    undefined,
    ...[1, 2, 3, 4, 5, 6].map((n) => `bytes=${n}00-`),
  ]);
  expect(readFileSync(download.path)).toEqual(BYTES);
  expect(readdirSync(folder)).toEqual(["a.zip"]);
});

test("spares a rationed file, and resumes in the next run unless the file has changed", async () => {
  const { run, requests, download } = await setUp(
    (request, response, count) => sendFile(request, response, BYTES, count <= 2 ? 300 : undefined),
    { requestsPerFile: 2 },
  );
  await expect(run()).rejects.toThrow(/a\.zip: the download broke off at 600 B .* resume/);
  expect(existsSync(download.path)).toBe(false);
  expect([bytesToFetch(download), bytesToFetch({ ...download, version: "new" })]).toEqual([400, 1000]);
  await run();
  expect(requests.at(-1).headers.range).toBe("bytes=600-");
  expect(readFileSync(download.path)).toEqual(BYTES);
});

test.each([
  ["ignores ranges", (response) => response.end(BYTES)],
  ["refuses ranges", (response) => response.writeHead(416).end()],
  [
    "sends another range",
    (response) => response.writeHead(206, { "content-range": "bytes 5-999/1000" }).end(BYTES.subarray(5)),
  ],
])("starts again when the server %s", async (_, answerRange) => {
  const { run, download } = await setUp((request, response, count) =>
    request.headers.range ? answerRange(response) : sendFile(request, response, BYTES, count === 1 ? 300 : undefined),
  );
  await run();
  expect(readFileSync(download.path)).toEqual(BYTES);
});

test.each([
  ["another size", (response) => response.end("<html>"), /it has 6 bytes, where 1,000 were expected/],
  ["too much", (response) => response.write(BYTES, () => response.end(BYTES)), /at least [\d,]+ bytes/],
  ["too little", (response) => response.write("a", () => response.end()), /sent too little/],
  ["other content", (response) => response.end(Buffer.alloc(1000)), /wrong checksum/],
  ["401", (response) => response.writeHead(401).end("secret"), /\(HTTP 401\)\. Check the key in THE_KEY\.$/],
  ["403", (response) => response.writeHead(403).end(), /\(HTTP 403\)\. Check the key/],
  ["404", (response) => response.writeHead(404).end(), /does not have it/],
  ["500", (response) => response.writeHead(500).end(), /HTTP 500\)\. Run this again later/],
  ["a long wait", (response) => response.writeHead(429, { "retry-after": 7200 }).end(), /again in 2\.0 h/],
  ["endless redirects", (response) => response.writeHead(302, { location: "/a.zip" }).end(), /without end/],
  ["a redirect off the web", (response) => response.writeHead(302, { location: "data:,a" }).end(), /not secure/],
  ["a dropped connection", (response) => response.destroy(), /^Cannot reach the service at 127\.0\.0\.1/],
])("gives no file its name after %s", async (_, answer, message) => {
  const { run, download } = await setUp((_request, response) => answer(response));
  await expect(run()).rejects.toMatchObject({ code: "network", message: expect.stringMatching(message) });
  expect(existsSync(download.path)).toBe(false);
});

test("gives up on silence", async () => {
  const { run } = await setUp(() => {}, { patienceMs: 50 });
  await expect(run()).rejects.toThrow(/Cannot reach .*no answer/);
});

test("waits after a 429, as long as it is asked to", async () => {
  const { run, waits } = await setUp((request, response, count) =>
    count > 3
      ? sendFile(request, response, BYTES)
      : response.writeHead(429, count === 2 ? { "retry-after": 60 } : {}).end(),
  );
  await run();
  expect(waits).toEqual([5000, 60_000, 20_000]);
});

test("keeps the key from other origins, and renews a signed address that ran out", async () => {
  const store = await serve((request, response, count) =>
    count === 1 ? response.writeHead(403).end() : sendFile(request, response, BYTES),
  );
  const { run, requests } = await setUp(({ path }, response) =>
    response.writeHead(302, { location: path === "/a.zip" ? "/moved" : `${store.url}/signed?s=1` }).end(),
  );
  await run();
  expect(requests.map(({ headers }) => headers["x-api-key"])).toEqual(new Array(4).fill("secret"));
  expect(store.requests).toHaveLength(2);
  expect(JSON.stringify(store.requests)).not.toContain("secret");
});

test("refuses a key with a line break without quoting it", async () => {
  const credential = { variable: "THE_KEY", header: "x-api-key", value: "sec\nret" };
  await expect(setUp(() => {}, { credential })).rejects.toThrow(
    /^THE_KEY holds a character that no key has\. Copy it again\.$/,
  );
});

test("stops when cancelled, and keeps what it has", async () => {
  const controller = new AbortController();
  const { run, download } = await setUp(
    (_request, response) => response.writeHead(200, { "content-length": 1000 }).write(BYTES.subarray(0, 100)),
    {},
    { signal: controller.signal, onProgress: () => controller.abort() },
  );
  await expect(run()).rejects.toMatchObject({ code: "cancelled" });
  expect(bytesToFetch(download)).toBe(900);
});

test("asks again for JSON that was cut, and refuses what is not JSON", async () => {
  const { service, download } = await setUp((request, response, count) =>
    sendFile(request, response, Buffer.from(count < 3 ? '{"a":1}' : "<html>"), count === 1 ? 3 : undefined),
  );
  expect(await service.json(download.url)).toEqual({ a: 1 });
  await expect(service.json(download.url)).rejects.toThrow(/it is not JSON/);
});
