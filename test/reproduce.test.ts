import { beforeAll, expect, test } from "vitest";
import { reproduce, train } from "../src/index.js";
import { packagePath } from "../src/package.js";
import { publishedRecipe } from "../src/studies/reproduce/designs.js";
import { PUBLISHED } from "../src/studies/reproduce/published.js";
import { generated, workspaceWith } from "./support/generated.js";
import { hasRuntime } from "./support/runtime.js";

const cut = (text) => text.slice(0, 200);
const records = generated({ count: 3000, effects: { censoring: 0, wording: 2 } })
  .map(({ application }) => ({
    ...application,
    claims: cut(application.claims),
    full_description: cut(application.full_description),
  }))
  .filter(({ main_ipcr_label: code }) => code.startsWith("G06F17/30") || /^(G06F|H01L|G01N)/.test(code));
let workspace;
beforeAll(async () => {
  workspace = await workspaceWith(records);
});

test("every table runs, beside the published figures, marked as generated", async () => {
  const study = await reproduce({ workspace, tables: Object.keys(PUBLISHED), models: ["bernoulli-nb"], offline: true });
  const table = (id) => study.tables.find((own) => own.id === id);
  expect(study.generated).toBe(true);
  const figure = expect.objectContaining({ value: expect.any(Number) });
  expect(table("report-3").rows[1]).toEqual(["claims", "bernoulli-nb", "accuracy", 64.37, figure, figure, null]);
  expect(table("paper-5").rows[1]).toEqual([
    "abstract",
    "bernoulli-nb",
    "top-5",
    63.92,
    expect.objectContaining({ value: 1 }),
    figure,
    null,
  ]);
  expect(table("paper-7").rows[0][4].value).toBeGreaterThan(0.65);
  expect(table("paper-7").rows.at(-1)[4]).toEqual({ missing: "The corpus has none of these applications." });
  expect(table("report-4").notes[0]).toMatch(/cannot be reproduced/);
});

test.runIf(hasRuntime)("the quick setting marks its networks as not comparable", async () => {
  const backbones = Object.fromEntries(
    ["roberta", "t5"].map((model) => [model, packagePath(`test/fixtures/tiny-${model}`)]),
  );
  const { tables } = await reproduce({
    workspace,
    tables: ["report-1", "paper-6"],
    models: ["roberta", "t5"],
    backbones,
    quick: true,
    offline: true,
  });
  expect(tables.map(({ rows }) => rows.length)).toEqual([2, 6]);
  for (const row of tables.flatMap(({ rows }) => rows))
    expect([row[4].rows > 0, row[6]]).toEqual([true, expect.stringMatching(/^Not comparable/)]);
});

test("it says first what it needs, by the report's list if the corpus has that and else by its rule", async () => {
  const listed = records
    .slice(0, 40)
    .map(({ id }) => `${id}.json\n`)
    .join("");
  const needs = async (reply) => {
    const asked = [];
    const fetch = async (url) => asked.push(String(url)) && reply();
    const { tables } = await reproduce({ workspace, tables: ["report-1"], dryRun: true, fetch, wait: async () => {} });
    expect(asked[0]).toMatch(/\/data\/bal_data_files\.txt$/);
    return tables[0].rows[0];
  };
  const rejected = records.filter((one) => one.main_ipcr_label === "G06F17/30" && one.decision === "REJECTED");
  const accepted = records.filter((one) => one.main_ipcr_label === "G06F17/30" && one.decision === "ACCEPTED");
  expect((await needs(() => new Response("", { status: 404 })))[2]).toBe(
    2 * Math.min(rejected.length, accepted.length),
  );
  expect(await needs(() => new Response(listed))).toEqual([
    "report-1",
    10,
    40,
    expect.any(String),
    expect.stringMatching(/^patentlab fetch hupd/),
  ]);
});

test("the code's reading has random weights and the narrower layers", () => {
  const entry = PUBLISHED["report-1"].entries.at(-1);
  expect(publishedRecipe("report", entry, "code")).toMatchObject({
    fromScratch: true,
    mlpWidth: 128,
    embeddingWidth: 64,
    epochs: 10,
    batchSize: 64,
  });
  expect(Object.keys(publishedRecipe("report", entry, "text"))).not.toContain("fromScratch");
});

test("the papers' split is refused to a model that would learn the rows that score it", () =>
  expect(train({ workspace, task: "acceptance", name: "x", split: "papers" })).rejects.toThrow(
    /learns from its validation rows/,
  ));
