// The language and abstract tasks, from import to prediction, with tiny networks.
import { beforeAll, describe, expect, test } from "vitest";
import { addModel, buildIndex, evaluate, explain, predict, train } from "../src/index.js";
import { packagePath } from "../src/package.js";
import { runCommand } from "./support/command.js";
import { temporaryFolder } from "./support/folders.js";
import { collect, workspaceWith } from "./support/generated.js";
import { hasRuntime } from "./support/runtime.js";

const fixture = (name) => packagePath(`test/fixtures/${name}`);
const PARTS = ["rotor", "battery", "blade"];
const records = Array.from({ length: 120 }, (_, row) => ({
  id: `r${row}`,
  filing_date: `${2010 + (row % 2)}-05-01`,
  decision: row % 3 ? "ACCEPTED" : "REJECTED",
  claims: `1. A system comprising a ${PARTS[row % 3]} cell.`,
  // Abstracts must differ to fall into different parts. T5's tiny tokenizer reads any run of Greek as one unknown token.
  abstract: `a ${PARTS[row % 3]} cell ${"λ".repeat(row + 1)}`,
}));
let workspace;
beforeAll(async () => {
  workspace = await workspaceWith([
    ...records,
    { id: "void", claims: "1-3. (canceled)", abstract: "Nothing is left." },
  ]);
});

describe.skipIf(!hasRuntime)("language", () => {
  const recipe = {
    task: "language",
    model: "distilbert",
    backbone: fixture("tiny-distilbert-language"),
    lr: 0.02,
    epochs: 25,
    patience: 25,
  };
  let info;
  beforeAll(async () => {
    info = await train({ workspace, name: "lm", ...recipe });
  });

  test("training lowers held-out perplexity, which is given by year", async () => {
    expect(info.scores.perplexity.value).toBeLessThan(info.baselines.backbone.perplexity.value / 5);
    expect((await evaluate({ workspace, name: "lm" })).byYear.map(({ year }) => year)).toEqual([2010, 2011]);
  });

  test("added weights score as the backbone did, on the same masks", async () => {
    await addModel({ workspace, task: "language", name: "plain", backbone: recipe.backbone });
    const { scores, against } = await evaluate({ workspace, name: "lm", against: "plain", cohort: {} });
    expect(scores.perplexity.value).toBeCloseTo(info.scores.perplexity.value, 3);
    expect(against.scores.perplexity.value).toBeCloseTo(info.baselines.backbone.perplexity.value, 2);
  });

  test("fills a mask, and points to the token that does not belong", async () => {
    const { stdout } = await runCommand([
      "-w",
      workspace,
      "predict",
      "lm",
      "--query",
      "1. A system <mask> a rotor cell.",
      "--json",
    ]);
    expect(JSON.parse(stdout).fills).toMatchObject([{ 0: { token: "comprising" } }]);
    const { tokens } = await explain({
      workspace,
      name: "lm",
      application: { claims: "1. A system comprising a rotor network." },
    });
    expect(tokens[0]).toMatchObject({ token: "network", place: 7, expected: { token: "cell" } });
  });

  test("serves by name as a backbone and as the index's encoder", async () => {
    const { scores } = await train({
      workspace,
      task: "acceptance",
      name: "on-lm",
      model: "distilbert",
      backbone: "lm",
      text: ["claims"],
      lr: 0.01,
    });
    expect(scores.auc.value).toBeGreaterThan(0.9);
    expect((await buildIndex({ workspace, encoder: "lm" })).encoder).toMatch(/lm.weights$/);
  });

  test("Longformer starts from another encoder's head, and a long text is read whole", async () => {
    const short = await addModel({ workspace, task: "language", name: "windows", backbone: "lm", maxTokens: 16 });
    const long = await addModel({ workspace, task: "language", name: "long", model: "longformer", backbone: "lm" });
    const text = [{ claims: "a rotor ".repeat(700) }];
    const counts = await Promise.all(
      [short, long].map(async ({ name }) => (await evaluate({ workspace, name, records: text })).scores.tokens),
    );
    expect(counts).toEqual([200, 210]);
    const [{ fills }] = await collect(predict({ workspace, name: "long", query: "1. A system [MASK] a rotor cell." }));
    expect(fills[0]).toHaveLength(5);
  });
});

describe("abstract", () => {
  const drafts = [
    { claims: "1. (canceled)" },
    { title: "No claims" },
    { claims: "1. A system comprising a blade cell." },
  ];

  test("the extractive writer needs no corpus, and a record without live claims fails alone", async () => {
    const own = { workspace: temporaryFolder(), name: "rules" };
    await addModel({ ...own, task: "abstract" });
    expect(await collect(predict({ ...own, records: drafts }))).toEqual([
      { id: "record-1", error: expect.stringMatching(/^Every claim is cancelled/) },
      { id: "record-2", error: expect.stringMatching(/has no claims/) },
      { id: "record-3", abstract: "A system includes a blade cell." },
    ]);
    await expect(addModel({ ...own, task: "abstract" })).rejects.toThrow(/already exists/);
    await expect(addModel({ ...own, task: "acceptance" })).rejects.toThrow(/must be trained/);
  });

  test("refuses to write an abstract from itself", () =>
    expect(train({ workspace, task: "abstract", name: "x", text: ["abstract"] })).rejects.toThrow(
      /written from the claims/,
    ));

  test.runIf(hasRuntime)("T5 learns to write, and beats the rules on the same rows", async () => {
    await train({ workspace, task: "abstract", name: "rules" });
    await train({
      workspace,
      task: "abstract",
      name: "t5",
      model: "t5",
      backbone: fixture("tiny-t5"),
      fromScratch: true,
      lr: 0.01,
      epochs: 15,
      patience: 15,
      beams: 2,
    });
    const [cancelled, , written] = await collect(predict({ workspace, name: "t5", records: drafts }));
    expect(cancelled.error).toMatch(/^Every claim is cancelled/);
    expect(written.abstract).toBe("A blade cell.");
    const { against } = await evaluate({ workspace, name: "t5", against: "rules" });
    expect(against.difference.rouge1.low).toBeGreaterThan(0);
  });
});
