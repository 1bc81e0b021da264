// Through the real neural process, with the tiny backbones.
import { describe, expect, it, vi } from "vitest";
import { examplesOf, settingsOf } from "../../../test/support/examples.js";
import { temporaryFolder } from "../../../test/support/folders.js";
import { hasRuntime } from "../../../test/support/runtime.js";
import { packagePath } from "../../package.js";
import { Random } from "../../random.js";
import { findEstimator } from "../registry.js";

vi.stubEnv("OMP_NUM_THREADS", "1");

const CUES = ["battery", "rotor", "sensor"];
const FILLER = "the a of system method device".split(" ");
const tiny = (family) => ({
  backbone: packagePath(`test/fixtures/tiny-${family}`),
  lr: 0.01,
  headLr: 0.01,
  epochs: 6,
  patience: 6,
  precision: "fp32",
});

/** The abstract's cue and the examiner each give away the class. */
function cohort(count, stream, cues) {
  const random = new Random(1, stream);
  const rows = Array.from({ length: count }, (_, row) => {
    const label = row % cues.length;
    const words = [cues[label], ...Array.from({ length: 2 + random.below(12) }, () => random.pick(FILLER))];
    return {
      title: "a unit",
      abstract: `the ${random.shuffle(words).join(" ")}`,
      examiner: `e${label}`,
      year: 2010 + random.below(2),
      label,
    };
  });
  return examplesOf(rows, cues.length);
}

async function fit(name, settings, cues = CUES) {
  const all = settingsOf({ text: ["title", "abstract"], batchSize: 16, ...settings });
  return (await findEstimator(name)).fit(cohort(120, "train", cues), cohort(12, "validation", cues), all, {
    folder: temporaryFolder(),
    refit: false,
  });
}

const inputWith = (cue) =>
  examplesOf(
    [{ title: "A unit", abstract: `The method of the ${cue} system device of a method`, examiner: "e1", year: 2011 }],
    3,
  );
const logOdds = (scores, label) =>
  scores[label] - Math.log(scores.reduce((sum, score, other) => sum + (other === label ? 0 : Math.exp(score)), 0));

function expectComplete({ baseline, score, contributions }) {
  const sum = contributions.reduce((total, { effect }) => total + effect, 0);
  expect(Math.abs(score - baseline)).toBeGreaterThan(0.1);
  expect(Math.abs(sum / (score - baseline) - 1)).toBeLessThan(0.01);
}

describe.skipIf(!hasRuntime)("explaining a network", () => {
  it.each([
    ["embedding-logistic", { lr: 0.01, epochs: 8 }],
    ["cnn", { epochs: 4 }],
    ["distilbert", { ...tiny("distilbert"), fromScratch: true }],
    ["longformer", { ...tiny("longformer"), fromScratch: true, gradientCheckpointing: false }],
  ])("%s: the words sum to the change in output, and the cue leads", async (name, settings) => {
    await using model = await fit(name, settings, CUES.slice(0, 2));
    // The blank input may already look like one class, so the other is the one with something to explain.
    const label = (await model.explain(inputWith("rotor"), { label: 1 })).baseline < 0 ? 1 : 0;
    const input = inputWith(CUES[label]);
    const explanation = await model.explain(input, { label });
    expectComplete(explanation);
    expect(explanation.score).toBeCloseTo(logOdds(await model.predict(input), label), 4);
    expect(explanation.contributions[0]).toMatchObject({ kind: "word", name: CUES[label], section: "abstract" });
    expect(explanation.contributions.map(({ section, name }) => `${section} ${name}`).sort()).toEqual([
      ...["a", "device", "method", "of", CUES[label], "system", "the"].map((word) => `abstract ${word}`).sort(),
      ...["title a", "title unit"],
    ]);

    const smooth = await model.explain(input, { label, method: "smoothgrad" });
    expect(smooth).toMatchObject({ method: "smoothgrad", score: explanation.score, baseline: explanation.baseline });
    expect(smooth.contributions).not.toEqual(explanation.contributions);
    expect(await model.explain(input, { label, method: "smoothgrad" })).toEqual(smooth);
    expect((await model.explain(examplesOf([{}]), { label: 0 })).contributions).toEqual([]);
  });

  it("embedding-logistic starts from the empty text, and has top words unless it takes metadata", async () => {
    await using model = await fit("embedding-logistic", { lr: 0.01 });
    const input = inputWith("rotor");
    const { baseline } = await model.explain(input, { label: 2 });
    expect(baseline).toBeCloseTo(logOdds(await model.predict(examplesOf([{}])), 2), 4);
    expect((await model.explain(input, { label: 1, method: "smoothgrad" })).contributions[0].name).toBe("rotor");
    for (const [label, word] of CUES.entries()) expect(await model.topWords(label, 1)).toMatchObject([{ word }]);
    await using mixed = await fit("embedding-logistic", { meta: ["year"], epochs: 1, mlpWidth: 8 });
    expect(mixed.topWords).toBeUndefined();
  });

  it("metadata has its share, and what is unknown has none", async () => {
    const settings = { text: [], meta: ["examiner", "year", "entity"], mlpWidth: 16, lr: 0.01, epochs: 3 };
    await using model = await fit("metadata-mlp", settings);
    const explanation = await model.explain(inputWith(""), { label: 1 });
    expectComplete(explanation);
    expect(explanation.contributions).toMatchObject([
      { kind: "metadata", name: "examiner", value: "e1" },
      { name: "year", value: 2011 },
      { name: "entity", value: null, effect: 0 },
    ]);
  });

  it.each(["bert", "roberta"])(
    "%s: pieces join into the words of the text, beside conditions and metadata",
    async (family) => {
      const settings = {
        ...tiny(family),
        text: ["abstract"],
        conditional: true,
        epochs: 2,
        meta: ["examiner", "examiner-rate"],
        mlpWidth: 16,
      };
      await using model = await fit(family, settings);
      const odd = examplesOf([{ title: "Gears", abstract: "😀 Café turbines, café", examiner: "e1" }], 3);
      const explanation = await model.explain(odd, { label: 1 });
      expectComplete(explanation);
      const namesIn = (section) =>
        explanation.contributions.flatMap((part) => (part.section === section ? part.name : [])).sort();
      expect(namesIn("abstract")).toEqual([",", "café", "turbines", "😀"]);
      expect(namesIn(undefined)).toEqual(["abstract", "examiner", "examiner-rate", "gears", "ipc", "title", "year"]);
      await expect(model.explain(odd, { label: 1, signal: AbortSignal.abort() })).rejects.toMatchObject({
        code: "cancelled",
      });
    },
  );
});
