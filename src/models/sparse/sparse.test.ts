import { readdirSync, readFileSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { describe, expect, test } from "vitest";
import reference from "../../../test/fixtures/sparse.json" with { type: "json" };
import { examplesOf, settingsOf } from "../../../test/support/examples.js";
import { temporaryFolder } from "../../../test/support/folders.js";
import { Spool } from "../../features/spool.js";
import { Random } from "../../random.js";
import { findEstimator } from "../registry.js";
import { fitSectionModels } from "./cross-fit.js";
import { TfidfTrainer } from "./tfidf.js";
import { TrainingSet } from "./training-set.js";

const MODELS = ["tfidf", "bernoulli-nb", "multinomial-nb"];
const settings = settingsOf({ text: ["title", "abstract"] });
const contextOf = (context) => ({ folder: temporaryFolder(), refit: false, ...context });
const distance = (a, b) => Math.max(...Array.from(a, (value, i) => Math.abs(value - b[i])));

/** Rows whose abstracts hold their class's cue word with probability `signal`, and otherwise any class's. */
function rowsOf(count, { classCount = 2, signal = 0.8, seed = 1 } = {}) {
  const random = new Random(seed);
  const noise = (length) => Array.from({ length }, () => `w${random.below(300)}`).join(" ");
  return Array.from({ length: count }, () => {
    const label = random.below(classCount);
    const cue = random.next() < signal ? label : random.below(classCount);
    return { title: noise(3), abstract: `${noise(8)} cue${cue} ${noise(8)}`, label };
  });
}

async function fit(name, train, { validation = [], classCount = 2, balance = "none", ...context } = {}) {
  const [first, second] = [train, validation].map((rows) => examplesOf(rows, classCount));
  return (await findEstimator(name)).fit(first, second, { ...settings, balance }, contextOf(context));
}

async function fitTfidfAt(c, train, options, spool = new Spool(temporaryFolder())) {
  const set = new TrainingSet(train, examplesOf([]), options.balance, false);
  const counts = await set.countTerms(options.text, true, spool, {});
  return (await TfidfTrainer.prepare(set, counts, options, spool, {})).fitAt(c, 1e-6, {});
}

test.each(reference.cases)(
  "$model matches scikit-learn: $classCount classes, $text, balance $balance, C $c",
  async ({ model: name, c, classCount, text, balance, expected }) => {
    const rows = reference.train.map((row) => ({ ...row, label: row.label % classCount }));
    const [train, options] = [examplesOf(rows, classCount), settingsOf({ text, balance })];
    const model = c
      ? await fitTfidfAt(c, train, options)
      : await (await findEstimator(name)).fit(train, examplesOf([]), { ...options, vocabularySize: 30 }, contextOf());
    const actual = await model.predict(examplesOf(reference.test));
    expect(actual).toHaveLength(expected.length);
    expect(distance(actual, expected)).toBeLessThan(c ? 1e-4 : 1e-9);
  },
);

describe.each(MODELS)("%s", (name) => {
  const probes = examplesOf([...rowsOf(5, { seed: 9 }), {}]);

  test.each([2, 5])("explains and names the cue of each of %i classes", async (classCount) => {
    const model = await fit(name, rowsOf(400, { classCount }), { classCount });
    const input = examplesOf([{ title: "w1", abstract: "w2 cue1 w3 w3 unheard" }]);
    for (let label = 0; label < classCount; label++) {
      const logOdds = (table) => table[label] - Math.log(-Math.expm1(table[label]));
      const { baseline, score, contributions } = await model.explain(input, { label });
      expect(score).toBeCloseTo(logOdds(await model.predict(input)), 9);
      expect(baseline).toBeCloseTo(logOdds(await model.predict(examplesOf([{}]))), 9);
      expect(contributions.reduce((sum, { effect }) => sum + effect, baseline)).toBeCloseTo(score, 9);
      if (label === 1) expect(contributions[0]).toMatchObject({ name: "cue1", section: "abstract" });
      const top = await model.topWords(label, 3);
      expect(top).toHaveLength(3);
      expect(top).toContainEqual(expect.objectContaining({ word: `cue${label}`, section: "abstract" }));
    }
  });

  test.each([2, 3])("predicts the same after saving, with %i classes", async (classCount) => {
    const [model, folder] = [await fit(name, rowsOf(100, { classCount }), { classCount }), temporaryFolder()];
    await model.save(folder);
    const loaded = await (await findEstimator(name)).load(folder, settings, {});
    expect(await loaded.predict(probes)).toEqual(await model.predict(probes));
    expect(loaded.details).toEqual(model.details);
  });

  test("learns from the validation rows only on a refit", async () => {
    const validation = rowsOf(40, { seed: 2 }).map((row) => ({ ...row, title: row.label ? "novel" : "" }));
    const effects = async (refit) => {
      const model = await fit(name, rowsOf(100), { validation, refit });
      const { contributions } = await model.explain(examplesOf([{ title: "novel" }]), { label: 1 });
      return contributions.map(({ effect }) => Math.sign(effect));
    };
    expect([await effects(false), await effects(true)]).toEqual([[], [1]]);
  });

  test.each([
    ["no text", [{ label: 0 }, { label: 1 }, { label: 1 }]],
    ["one row", rowsOf(1)],
    ["one class", rowsOf(30).map((row) => ({ ...row, label: 1 }))],
    ["one text with two labels", rowsOf(30).map(({ label }) => ({ abstract: "a rotor", label, group: 1 }))],
  ])("gives probabilities from %s, and a class without rows never wins", async (_, rows) => {
    for (const classCount of [2, 3]) {
      const [model, folder] = [await fit(name, rows, { classCount, balance: "sample" }), temporaryFolder()];
      await model.save(folder);
      const table = await (await (await findEstimator(name)).load(folder, settings, {})).predict(probes);
      expect(table.every(Number.isFinite)).toBe(true);
      expect(table.reduce((sum, value) => sum + Math.exp(value), 0)).toBeCloseTo(6, 9);
      if (classCount === 3) expect(Math.exp(table[2])).toBeLessThan(0.01);
    }
  });

  test("reports progress, and stops when told to", async () => {
    const controller = new AbortController();
    const monitor = { signal: controller.signal, onProgress: ({ done }) => done > 0 && controller.abort() };
    await expect(fit(name, rowsOf(100), monitor)).rejects.toMatchObject({ code: "cancelled" });
  });
});

describe("tfidf", () => {
  test.each([20, 1200])("regularises noise more than signal, with %i validation rows", async (count) => {
    const chosen = async (signal) =>
      (await fit("tfidf", rowsOf(600, { signal }), { validation: rowsOf(count, { signal, seed: 2 }) })).details.c;
    expect(await chosen(0)).toBeLessThan(0.3);
    expect(await chosen(1)).toBeGreaterThan(30);
  });

  test("a few validation rows do not overrule the folds, but many decide alone", async () => {
    const contrary = (count) => rowsOf(count, { seed: 2 }).map((row) => ({ ...row, label: 1 - row.label }));
    expect((await fit("tfidf", rowsOf(600), { validation: contrary(10) })).details.c).toBeGreaterThan(1);
    expect((await fit("tfidf", rowsOf(600), { validation: contrary(1000) })).details.c).toBe(0.01);
  });

  test.each([2, 3])("gives the same weights from disk as from memory, with %i classes", async (classCount) => {
    const train = examplesOf(rowsOf(classCount === 2 ? 18_000 : 3000, { classCount }), classCount);
    const folder = temporaryFolder();
    using spool = new Spool(folder, 100_000);
    const [spilled, held] = [await fitTfidfAt(0.3, train, settings, spool), await fitTfidfAt(0.3, train, settings)];
    expect(readdirSync(folder)).toHaveLength(1);
    expect(await spilled.topWords(1, 500)).toEqual(await held.topWords(1, 500));
  });
});

describe("cross-fitting", () => {
  const folds = Uint8Array.from({ length: 300 }, (_, row) => row % 5);
  const crossFit = (rows, classCount, options = settings) =>
    fitSectionModels(examplesOf(rows, classCount), examplesOf([]), "abstract", folds, options, contextOf());

  test.each([2, 3])("no score depends on a label in its own fold, with %i classes", async (classCount) => {
    const rows = rowsOf(300, { classCount });
    const changed = rows.with(0, { ...rows[0], label: (rows[0].label + 1) % classCount });
    const balanced = { ...settings, balance: "sample" };
    const [before, after] = [await crossFit(rows, classCount, balanced), await crossFit(changed, classCount, balanced)];
    const inFold = ({ outOfFold }, fold) => outOfFold.filter((_, at) => folds[Math.floor(at / classCount)] === fold);
    for (const i of [0, 1]) {
      expect(after[i].model.details).toEqual(before[i].model.details);
      expect(inFold(after[i], 0)).toEqual(inFold(before[i], 0));
      expect(inFold(after[i], 1)).not.toEqual(inFold(before[i], 1));
    }
  });

  test("finds the signal, and its models reopen under their names", async () => {
    const rows = rowsOf(300);
    for (const { name, model, outOfFold } of await crossFit(rows, 2)) {
      expect(rows.filter(({ label }, row) => outOfFold[2 * row + label] > Math.log(0.5)).length).toBeGreaterThan(230);
      const folder = temporaryFolder();
      await model.save(folder);
      const loaded = await (await findEstimator(name)).load(folder, settingsOf({ text: ["abstract"] }), {});
      expect(await loaded.predict(examplesOf(rows))).toEqual(await model.predict(examplesOf(rows)));
    }
  });
});

test.each([
  ["weights.bin", (bytes) => bytes.subarray(0, -9), /weights.bin is damaged: it is too short/],
  ["weights.bin", (bytes) => Buffer.concat([bytes, bytes]), /weights.bin is damaged: it is too long/],
  ["weights.bin", (bytes) => bytes.fill(255, 16, 24), /weights.bin is damaged: a number is out of range/],
  ["weights.bin", () => "", /weights.bin is damaged/],
  ["terms.json", (bytes) => bytes.subarray(0, 50), /terms.json is damaged/],
  ["terms.json", () => "null", /terms.json is damaged/],
  ["terms.json", () => '{"version":2}', /terms.json has format version 2, from a newer patentlab/],
])("refuses a changed %s (%#)", async (file, change, message) => {
  const folder = temporaryFolder();
  await (await fit("bernoulli-nb", rowsOf(50))).save(folder);
  writeFileSync(join(folder, file), change(readFileSync(join(folder, file))));
  const loading = (await findEstimator("bernoulli-nb")).load(folder, settings, {});
  await expect(loading).rejects.toMatchObject({ code: "storage", message: expect.stringMatching(message) });
});

test("refuses missing weights, and those of another model", async () => {
  const [folder, tfidf] = [temporaryFolder(), await findEstimator("tfidf")];
  await expect(tfidf.load(folder, settings, {})).rejects.toThrow(/damaged: it is missing/);
  await (await fit("bernoulli-nb", rowsOf(50))).save(folder);
  await expect(tfidf.load(folder, settings, {})).rejects.toThrow(/another model/);
});
