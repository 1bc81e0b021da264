// An option that would be dropped, or would quietly change the question, is refused.
import { cpSync } from "node:fs";
import { join } from "node:path";
import { beforeAll, expect, test } from "vitest";
import { buildIndex, countApplications, queryCorpus, train } from "../src/index.js";
import { packagePath } from "../src/package.js";
import { runCommand } from "./support/command.js";
import { temporaryFolder } from "./support/folders.js";
import { collect, generated, workspaceWith, writeJsonLines } from "./support/generated.js";

const DRAFT = packagePath("test/fixtures/drafts/draft.docx");
const records = generated({ count: 200, effects: { censoring: 0 } }).map(({ application }) => application);
let workspace;
beforeAll(async () => {
  workspace = await workspaceWith(records);
  for (const name of ["a", "b"]) await train({ workspace, task: "acceptance", name, model: "bernoulli-nb" });
  await buildIndex({ workspace });
});

test.each([
  ["evaluate a --labels published", /select nothing by themselves/],
  ["evaluate a --precision bf16", /scored in training/],
  [`review ${DRAFT} --use a,b`, /names 2 models for acceptance/],
  ["study drift --epochs 2", /--epochs means nothing to tfidf/],
  ["study ablation --text preface", /--text cannot be "preface"/],
  ["reproduce report-1 --backbone distillbert=x", /--backbone is wrong. Its model must be one of/],
  ["clusters --labels published", /Leave out --labels/],
  ["train acceptance --name c --text ,", /Give at least one, or none/],
  ["export --out a.xlsx", /would not hold what its name says/],
  ["export --out a.parquet.gz", /would not hold what its name says/],
  ["export --out a.csv --format jsonl", /would not hold what its name says/],
  ["list --where random()<0.5", /the same applications every time/],
  ["list --where exists(from\tmain.csv)", /may read only the tables/],
])("%s", async (line, message) => {
  expect(await runCommand(["-w", workspace, ...line.split(" ")], {}, workspace)).toMatchObject({
    code: 2,
    stderr: expect.stringMatching(message),
  });
});

test("an empty list is not taken for every application", async () => {
  await expect(countApplications({ workspace, cohort: { classes: [] } })).rejects.toThrow("at least one value");
});

test("predict says that it left out the drafts in a folder of records", async () => {
  const folder = join(writeJsonLines(records.slice(0, 1)), "..");
  cpSync(DRAFT, join(folder, "draft.docx"));
  expect((await runCommand(["-w", workspace, "predict", "a", folder])).stderr).toContain("Left out 1 file");
});

test("SQL sees the text however it names it, in a workspace whose path looks like a pattern", async () => {
  const moved = join(temporaryFolder(), "w[1]");
  cpSync(workspace, moved, { recursive: true });
  const first = async (value) =>
    (
      await collect(
        queryCorpus({ workspace: moved, sql: `SELECT ${value} AS x FROM applications a ORDER BY id LIMIT 1` }),
      )
    )[0].x;
  expect(await first("abstract.upper()")).toBe(records[0].abstract.toUpperCase());
  expect(JSON.parse(await first("to_json(a)::VARCHAR")).claims).toBe(records[0].claims);
});
