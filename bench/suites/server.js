// The API on loopback, with the default model of a field of 25,000 applications. Each request scores one real abstract with its claims.
import { execFile, spawn } from "node:child_process";
import { once } from "node:events";
import { readFileSync } from "node:fs";
import { Agent, request } from "node:http";
import { join } from "node:path";
import { json } from "node:stream/consumers";
import { setTimeout } from "node:timers/promises";
import { promisify } from "node:util";
import { packagePath } from "../../dist/package.js";
import { withField } from "../field.js";
import { gigabytes, median, readRecords, report } from "../harness.js";
import { writeYearArchive } from "../year-archive.js";

const [RATE, REQUESTS, CLIENTS] = [200, 10_000, 50];

/** Of a process and its children. */
async function residentBytes(pid) {
  const rows = (await promisify(execFile)("ps", ["-A", "-o", "pid=,ppid=,rss="])).stdout.trim().split("\n");
  return rows
    .map((row) => row.trim().split(/\s+/).map(Number))
    .reduce((sum, [own, parent, size]) => sum + (own === pid || parent === pid ? 1024 * size : 0), 0);
}

/** Requests leave on a schedule, answered or not, and each is timed from when it was due. */
async function steadyLoad(score, pid) {
  const [times, readings, pending, start] = [[], [], [], performance.now()];
  for (let sent = 0; sent < REQUESTS; sent++) {
    const due = start + (1000 * sent) / RATE;
    if (due > performance.now()) await setTimeout(due - performance.now());
    pending.push(score(sent).then((isSound) => isSound && times.push(performance.now() - due)));
    if (sent % 1000 === 999) readings.push(residentBytes(pid));
  }
  await Promise.all(pending);
  const memory = await Promise.all(readings);
  const [slow, errors] = [times.toSorted((a, b) => a - b)[Math.floor(0.99 * times.length)], REQUESTS - times.length];
  const figure = `median ${median(times).toFixed(1)} ms, 99th percentile ${slow.toFixed(0)} ms, ${errors} errors`;
  report(`${RATE} predictions a second`, figure, "99th under 100 ms", slow < 100 && errors === 0);
  const [early, late] = [median(memory.slice(2, 5)), median(memory.slice(7))];
  report(
    `memory over ${REQUESTS} requests`,
    `${gigabytes(early)} early, ${gigabytes(late)} late`,
    "within 5%",
    late < 1.05 * early,
  );
}

async function duringImport(score, ask, archive) {
  let job = (await ask("/jobs/import?name=2016.tar.gz", readFileSync(archive))).body;
  const isRunning = () => job.state === "waiting" || job.state === "running";
  const outcomes = [];
  const clients = Array.from({ length: CLIENTS }, async (_, client) => {
    while (isRunning())
      outcomes.push(
        client % 10 ? await score(outcomes.length) : (await ask("/applications?classes=G06F")).status === 200,
      );
  });
  while (isRunning()) job = await setTimeout(200).then(async () => (await ask(`/jobs/${job.id}`)).body);
  await Promise.all(clients);
  const errors = outcomes.filter((isSound) => !isSound).length;
  report(
    `${CLIENTS} clients during an import`,
    `${errors} errors in ${outcomes.length} requests; the import is ${job.state}`,
    "no errors",
    errors === 0 && job.state === "done",
  );
}

export default () =>
  withField(async (workspace) => {
    const archive = join(workspace, "2016.tar.gz");
    await writeYearArchive(archive, 100e6, 1);
    const bodies = readRecords("full-text.jsonl.gz")
      .filter(({ abstract, claims }) => abstract && claims)
      .map(({ title, abstract, claims }) => JSON.stringify({ records: [{ title, abstract, claims }] }));
    const server = spawn(process.execPath, [
      packagePath("dist/cli/main.js"),
      "-w",
      workspace,
      "serve",
      "--port",
      "0",
      "--json",
    ]);
    const agent = new Agent({ keepAlive: true });
    try {
      const { url } = JSON.parse(await once(server.stdout, "data"));
      async function ask(path, body) {
        const [response] = await once(
          request(`${url}api/v1${path}`, { method: body ? "POST" : "GET", agent }).end(body),
          "response",
        );
        return { status: response.statusCode, body: await json(response) };
      }
      const score = (row) =>
        ask("/models/review-acceptance/predictions", bodies[row % bodies.length]).then(
          ({ body }) => body.results?.[0].probability > 0,
          () => false,
        );
      for (let row = 0; row < 300; row++) await score(row);
      await steadyLoad(score, server.pid);
      await duringImport(score, ask, archive);
    } finally {
      agent.destroy();
      server.kill("SIGINT");
      await once(server, "close");
    }
  });
