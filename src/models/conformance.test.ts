// What every model in the registry must do.
import { afterAll, beforeAll, describe, expect, test } from "vitest";
import { examplesOf, settingsOf } from "../../test/support/examples.js";
import { temporaryFolder } from "../../test/support/folders.js";
import { hasRuntime } from "../../test/support/runtime.js";
import { selectInputs } from "../features/inputs.js";
import { auc } from "../metrics/auc.js";
import { logOddsOf } from "../metrics/log-odds.js";
import { packagePath } from "../package.js";
import { Random } from "../random.js";
import { findEstimator, MODEL_NAMES } from "./registry.js";

const CUES = ["old", "new", "red"];
const FILLER = "a the system method device first second with for data light water power".split(" ");
const TINY = {
  distilbert: "distilbert",
  bert: "bert",
  roberta: "roberta",
  distilroberta: "roberta",
  minilm: "bert",
  longformer: "longformer",
};

/** Rows whose label shows in one word and in the examiner. */
function examples(count, seed, classCount = 2) {
  const random = new Random(seed);
  const rows = Array.from({ length: count }, (_, row) => {
    const label = row % classCount;
    const words = [CUES[label], CUES[label], ...Array.from({ length: 3 }, () => random.pick(FILLER))];
    const examiner = `${label} ${random.below(2)}`;
    return {
      label,
      abstract: random.shuffle(words).join(" "),
      examiner,
      year: 2010 + random.below(3),
      group: 1000 * seed + row,
    };
  });
  return examplesOf(rows, classCount);
}

function settingsFor(name, estimator, extra) {
  const quick = {
    epochs: 5,
    lr: 0.01,
    headLr: 0.01,
    batchSize: 16,
    precision: "fp32",
    backbone: packagePath(`test/fixtures/tiny-${TINY[name]}`),
  };
  return settingsOf({
    text: estimator.text === "none" ? [] : ["abstract"],
    meta: ["examiner", "year"].filter((field) => estimator.meta.includes(field)),
    ...Object.fromEntries(Object.entries(quick).filter(([option]) => estimator.tuning.includes(option))),
    ...extra,
  });
}

const variants = [
  ...MODEL_NAMES.map((name) => ({ title: name, name })),
  { title: "minilm, frozen", name: "minilm", extra: { frozen: true } },
  {
    title: "ensemble with distilbert",
    name: "ensemble",
    extra: { with: "distilbert", backbone: packagePath("test/fixtures/tiny-distilbert"), epochs: 1 },
  },
];

for (const { title, name, extra } of variants) {
  const estimator = await findEstimator(name);
  const settings = settingsFor(name, estimator, extra);
  const [train, validation, unseen] = [examples(120, 1), examples(30, 2), examples(30, 3)];
  const fit = (context, parts = [train, validation]) =>
    estimator.fit(...parts, settings, { folder: temporaryFolder(), refit: false, ...context });

  describe.skipIf((estimator.needsRuntime || extra?.with) && !hasRuntime)(title, () => {
    let model;
    let predicted;
    beforeAll(async () => {
      model = await fit();
      predicted = await model.predict(unseen);
    });
    afterAll(() => model?.[Symbol.asyncDispose]());

    test("learns, and gives log probabilities", () => {
      expect(auc(unseen.labels, logOddsOf(predicted)).value).toBeGreaterThan(0.9);
      for (let row = 0; row < 30; row++)
        expect(Math.exp(predicted[2 * row]) + Math.exp(predicted[2 * row + 1])).toBeCloseTo(1, 5);
    });

    test("predicts the same once saved and loaded", async () => {
      const folder = temporaryFolder();
      await model.save(folder);
      await using loaded = await estimator.load(folder, settings, {});
      expect(await loaded.predict(unseen)).toEqual(predicted);
    });

    test("is the same from the same seed", async () => {
      await using again = await fit();
      expect(await again.predict(unseen)).toEqual(predicted);
    });

    test("scores a row the same alone as in a batch", async () => {
      expect((await model.predict(selectInputs(unseen, [7])))[1]).toBeCloseTo(predicted[15], 4);
    });

    test("scores empty text and unknown metadata", async () => {
      const odd = await model.predict(examplesOf([{}, { abstract: "Ω 😀 zzz", examiner: "stranger", year: 2099 }]));
      expect([...odd].map(Number.isFinite)).toEqual([true, true, true, true]);
    });

    test("explains a score with contributions that sum to it", async () => {
      const { method, baseline, score, contributions } = await model.explain(selectInputs(unseen, [1]), { label: 1 });
      const sum = contributions.reduce((total, { effect }) => total + effect, baseline);
      expect(score).toBeCloseTo(logOddsOf(predicted)[1], 3);
      expect(Math.abs(sum - score)).toBeLessThan(method === "exact" ? 1e-5 : 0.01 + 0.02 * Math.abs(score - baseline));
    });

    test("stops when cancelled", async () => {
      await expect(fit({ signal: AbortSignal.abort() })).rejects.toMatchObject({ code: "cancelled" });
    });

    test("takes three classes, and refits on the validation rows", async () => {
      await using three = await fit({ refit: true }, [examples(120, 1, 3), examples(30, 2, 3)]);
      const scores = await three.predict(examples(30, 3, 3));
      const right = Array.from(
        { length: 30 },
        (_, row) => scores[3 * row + (row % 3)] === Math.max(...scores.subarray(3 * row, 3 * row + 3)),
      );
      expect(right.filter(Boolean).length).toBeGreaterThan(20);

      const folder = temporaryFolder();
      await three.save(folder);
      await using loaded = await estimator.load(folder, settings, {});
      expect(await loaded.predict(examples(30, 3, 3))).toEqual(scores);
      const { baseline, score, contributions } = await loaded.explain(examples(1, 3, 3), { label: 1 });
      expect(score).toBeCloseTo(scores[1] - Math.log(Math.exp(scores[0]) + Math.exp(scores[2])), 3);
      const sum = contributions.reduce((total, { effect }) => total + effect, baseline);
      expect(Math.abs(sum - score)).toBeLessThan(0.01 + 0.02 * Math.abs(score - baseline));
    });
  });
}
