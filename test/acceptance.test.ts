// The library from import to prediction, on generated records whose true odds are known.
import { cpSync, readFileSync, rmSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { beforeAll, describe, expect, test } from "vitest";
import { evaluate, explain, listModels, predict, removeModel, topWords, train } from "../src/index.js";
import { auc } from "../src/metrics/auc.js";
import { mean } from "../src/metrics/intervals.js";
import { packagePath } from "../src/package.js";
import { Random } from "../src/random.js";
import { jsonLines } from "./support/command.js";
import { temporaryFolder } from "./support/folders.js";
import { collect, generated, relabelled, workspaceWith, writeJsonLines } from "./support/generated.js";
import { hasRuntime } from "./support/runtime.js";

const task = "acceptance";
const effects = { censoring: 0, lateCue: 0, claimLength: 0 };
const short = ({ application: { claims, background, summary, full_description, ...rest } }) => rest;
const heldOut = (workspace, name) => jsonLines(readFileSync(join(workspace, "models", name, "held-out.jsonl"), "utf8"));
const manifest = (workspace, name) =>
  JSON.parse(readFileSync(join(workspace, "models", name, "manifest.json"), "utf8"));

describe("on 10,000 applications", () => {
  const all = generated({ count: 10_000, effects });
  const fresh = generated({ count: 14_000, effects }).slice(10_000).map(short);
  let workspace;
  beforeAll(async () => {
    workspace = await workspaceWith(all.map(short));
    await train({ workspace, task, name: "all" });
    await train({ workspace, task, name: "text", meta: [] });
  });

  test("metadata beats text alone by about the planted amount", async () => {
    const truths = new Map(all.map(({ application, truth }) => [application.id, truth]));
    const rows = heldOut(workspace, "all");
    const best = (logOdds) =>
      auc(
        Int32Array.from(rows, ({ label }) => label),
        Float64Array.from(rows, ({ id }) => logOdds(truths.get(id))),
      ).value;
    // Topic words give the art unit away, so text alone can know its effect too.
    const planted = best((truth) => truth.logOdds) - best((truth) => truth.wording + truth.artUnit);
    const { against } = await evaluate({ workspace, name: "all", against: "text" });
    expect(planted).toBeGreaterThan(0.05);
    expect(Math.abs(against.difference.auc.value - planted)).toBeLessThan(0.025);
    expect(against.difference.auc.pValue).toBeLessThan(0.001);
  });

  test("probabilities are calibrated on new applications, and on the same as drafts", async () => {
    const { scores, asDraft } = await evaluate({ workspace, name: "all", records: fresh });
    expect(scores.calibrationError).toBeLessThan(0.035);
    expect(asDraft.calibrationError).toBeLessThan(0.035);
    expect(asDraft.auc.value).toBeLessThan(scores.auc.value);
  });

  test.each([
    ["bernoulli-nb", "sample"],
    ["multinomial-nb", "cut"],
    ["ensemble", "cut"],
  ])("%s balanced by %s still predicts the real grant rate, on the same test rows", async (model, balance) => {
    const name = `${model}-${balance}`;
    const { grantRate, leftOut } = await train({ workspace, task, name, model, balance, text: ["abstract"], meta: [] });
    const rows = heldOut(workspace, name);
    expect(grantRate).toBeGreaterThan(0.55);
    expect(leftOut.cut > 0).toBe(balance === "cut");
    expect(Math.abs(mean(rows.map(({ probability }) => probability)) - grantRate)).toBeLessThan(0.015);
    expect(rows.map(({ id }) => id)).toEqual(heldOut(workspace, "all").map(({ id }) => id));
  });

  test("predict gives a test row the probability that was stored for it", async () => {
    const [row] = heldOut(workspace, "all");
    const record = short(all.find(({ application }) => application.id === row.id));
    const { examiner_id, ...byName } = record;
    const results = await collect(predict({ workspace, name: "all", records: [record, byName] }));
    expect(results.map(({ probability }) => probability)).toEqual([row.probability, row.probability]);
  });

  test("no evaluation counts what the model learned from, even under another number", async () => {
    const { scores, rows } = manifest(workspace, "all");
    const whole = await evaluate({ workspace, name: "all", cohort: {} });
    expect(whole.scores).toEqual(scores);
    expect(whole.leftOut.seen).toBe(rows.train + rows.validation);
    const renumbered = all
      .slice(0, 200)
      .map(({ application: { abstract, decision } }, i) => ({ id: `copy-${i}`, abstract, decision }));
    expect((await evaluate({ workspace, name: "all", records: renumbered })).leftOut.seen).toBeGreaterThan(140);
  });

  test("each record gets one result, in order, and a bad one fails alone", async () => {
    const records = [
      { id: "a", abstract: "A rotor." },
      { id: "b" },
      { id: "c", abstract: "A rotor.", filing_date: "never" },
      { abstract: "A pump." },
    ];
    const results = await collect(predict({ workspace, name: "text", paths: [writeJsonLines(records)] }));
    expect(results.map((result) => "probability" in result)).toEqual([true, false, false, true]);
    expect(results.map(({ id }) => id)).toEqual(["a", "b", expect.any(String), "records.jsonl#4"]);
  });

  test("an input unlike the training data is warned of, and few like it are", async () => {
    const abstract =
      "Whisk eggs with sugar until pale, fold flour through gently, butter your cake tins, bake twenty minutes, then leave them cooling beside some open window.";
    const [odd, ...usual] = await collect(
      predict({
        workspace,
        name: "all",
        records: [
          { ...fresh[0], abstract, filing_date: "2031-01-01", filing_year: 2031, main_ipcr_label: "A21D13/80" },
          ...fresh.slice(0, 300),
        ],
      }),
    );
    expect(odd.warnings).toEqual([
      expect.stringContaining("A21D"),
      expect.stringContaining("2031"),
      expect.stringContaining("words of its abstract"),
    ]);
    expect(
      usual.filter(({ warnings }) => warnings?.some((warning) => !warning.includes("continuation"))).length,
    ).toBeLessThan(15);
  });

  test("a year beyond training counts as unknown", async () => {
    const { filing_date, filing_year, examiner_id, examiner_name_last, ...draft } = fresh[0];
    const [undated, late] = await collect(
      predict({ workspace, name: "all", records: [draft, { ...draft, filing_year: 2031 }] }),
    );
    expect(late.probability).toBe(undated.probability);
  });

  test("explain agrees with predict, and names the planted words", async () => {
    const { id, probability } = heldOut(workspace, "all")[0];
    const explained = await explain({ workspace, name: "all", application: id });
    expect(explained.probability).toBeCloseTo(probability, 6);
    expect(explained.contributions.reduce((sum, { effect }) => sum + effect, explained.baseline)).toBeCloseTo(
      explained.score,
      5,
    );
    const [accepted, rejected] = await topWords({ workspace, name: "text", top: 8 });
    expect(accepted.words.map(({ word }) => word)).toContain("adaptive");
    expect(rejected.words.map(({ word }) => word)).toContain("conventional");
  });

  describe("a copied model", () => {
    function copy() {
      const other = temporaryFolder();
      cpSync(join(workspace, "models/all"), join(other, "models/copy"), { recursive: true });
      return {
        options: { workspace: other, name: "copy", records: fresh.slice(0, 5) },
        file: (name) => join(other, "models/copy", name),
      };
    }

    test("predicts the same in a workspace without a corpus, until it is removed", async () => {
      const { options } = copy();
      expect(await collect(predict(options))).toEqual(await collect(predict({ ...options, workspace, name: "all" })));
      await removeModel(options);
      expect(await listModels(options)).toEqual([]);
    });

    test.each([
      [
        "a changed file",
        (file) => writeFileSync(file("weights/ensemble.json"), "{}"),
        /"copy" is damaged: .*ensemble.json has changed/,
      ],
      ["a missing file", (file) => rmSync(file("seen.f64")), /"copy" is damaged: .*seen.f64 is missing/],
      [
        "a cut manifest",
        (file) => writeFileSync(file("manifest.json"), '{"version": 1, "ta'),
        /copy.manifest.json is damaged/,
      ],
      [
        "a newer version",
        (file) => writeFileSync(file("manifest.json"), '{"version": 2}'),
        /copy.manifest.json has format version 2/,
      ],
    ])("is refused by name with %s", async (_, damage, message) => {
      const { options, file } = copy();
      damage(file);
      await expect(collect(predict(options))).rejects.toThrow(message);
    });
  });
});

test("shuffled labels score at chance", async () => {
  const applications = generated({ count: 4000, effects }).map(short);
  const decisions = new Random(1).shuffle(applications.map(({ decision }) => decision));
  const workspace = await workspaceWith(applications.map((application, i) => relabelled(application, decisions[i])));
  for (const model of ["ensemble", "bernoulli-nb"]) {
    const { scores, baselines } = await train({ workspace, task, name: model, model });
    expect(Math.abs(scores.auc.value - 0.5)).toBeLessThan(0.06);
    expect(scores.logLoss.value).toBeLessThan(baselines.majority.logLoss.value + 0.01);
  }
});

describe("changing the test rows' labels changes no feature and no weight", () => {
  const applications = generated({ count: 500, effects }).map(({ application }) =>
    relabelled(application, application.decision),
  );
  const tiny = { model: "distilbert", backbone: packagePath("test/fixtures/tiny-distilbert"), epochs: 1 };
  const recipes = [
    ["the ensemble", { text: ["abstract", "claims"] }, true],
    ["the ensemble, split by time", { text: ["abstract"], split: "time" }, true],
    ["naive Bayes, cut to balance", { model: "bernoulli-nb", balance: "cut" }, true],
    ["DistilBERT with metadata", { ...tiny, meta: ["examiner", "year", "examiner-rate"] }, hasRuntime],
  ];
  for (const [title, recipe, canRun] of recipes) {
    test.runIf(canRun)(title, async () => {
      const fit = async (records) => {
        const workspace = await workspaceWith(records);
        await train({ workspace, task, name: "m", ...recipe });
        return { rows: heldOut(workspace, "m"), saved: manifest(workspace, "m") };
      };
      const before = await fit(applications);
      const flips = new Map(before.rows.map(({ id, label }) => [id, label ? "REJECTED" : "ACCEPTED"]));
      const after = await fit(applications.map((one) => ({ ...one, decision: flips.get(one.id) ?? one.decision })));
      expect(after.rows).toEqual(before.rows.map((row) => ({ ...row, label: 1 - row.label })));
      expect(after.saved.files).toEqual({ ...before.saved.files, "held-out.jsonl": expect.any(String) });
    });
  }
});

test("years with many pending cases are warned of, and `mature` leaves them out", async () => {
  const workspace = await workspaceWith(generated({ count: 2000 }).map(short));
  const events = [];
  const options = { workspace, task, text: [], meta: ["year"], onProgress: (event) => events.push(event) };
  const whole = await train({ ...options, name: "whole" });
  expect(events.filter(({ type }) => type === "warning")).toEqual([
    { type: "warning", message: expect.stringMatching(/2017 are still pending/) },
  ]);
  const mature = await train({ ...options, name: "mature", mature: 0.1 });
  expect(mature.leftOut.immature).toBeGreaterThan(100);
  expect(mature.grantRate).toBeLessThan(whole.grantRate);
  expect(Math.max(...heldOut(workspace, "mature").map(({ year }) => year))).toBeLessThan(2016);
});
