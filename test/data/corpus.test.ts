import { join } from "node:path";
import { expect, test } from "vitest";
import { corpusStats, evaluate, exportCorpus, importFiles, predict, train } from "../../src/index.js";
import { dataPath, temporaryFolder } from "../support/folders.js";
import { collect } from "../support/generated.js";

async function imported(...names) {
  const workspace = temporaryFolder();
  return { workspace, ...(await importFiles({ workspace, paths: names.map((name) => dataPath(name)), strict: true })) };
}

test("HUPD's archive imports, trains, and warns of its pending years", async () => {
  const { workspace, applications } = await imported("hupd-computing.tar.gz");
  expect(applications).toBe(2890);
  expect((await corpusStats({ workspace })).decisions).toMatchObject({ ACCEPTED: 341, REJECTED: 69 });
  const events = [];
  const { rows } = await train({ workspace, task: "acceptance", name: "a", onProgress: (event) => events.push(event) });
  expect(rows.train + rows.validation + rows.test).toBe(410);
  expect(events).toContainEqual({ type: "warning", message: expect.stringContaining("still pending") });
});

test("one application is in both energy.jsonl and peds.csv, and Parquet keeps the merged corpus", async () => {
  const { workspace, records, applications, fingerprint } = await imported("energy.jsonl", "peds.csv");
  expect([records, applications]).toEqual([1123 + 3030, 1123 + 3030 - 1]);
  const out = join(temporaryFolder(), "corpus.parquet");
  await exportCorpus({ workspace, out });
  expect((await importFiles({ workspace: temporaryFolder(), paths: [out] })).fingerprint).toBe(fingerprint);
});

test("the default model learns from energy.jsonl, and scores every record of it", async () => {
  const { workspace } = await imported("energy.jsonl");
  await train({ workspace, task: "acceptance", name: "default" });
  await train({ workspace, task: "acceptance", name: "bayes", model: "bernoulli-nb" });
  const { scores, against } = await evaluate({ workspace, name: "default", against: "bayes" });
  expect(scores.auc.low).toBeGreaterThan(0.5);
  expect(against.difference.rows).toBe(scores.rows);
  const results = await collect(predict({ workspace, name: "default", paths: [dataPath("energy.jsonl")] }));
  expect(results.filter(({ probability }) => probability > 0 && probability < 1)).toHaveLength(1123);
});
