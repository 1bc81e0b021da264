// Through the real neural process, with the tiny backbones.
import { cpSync, existsSync, readFileSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { beforeAll, describe, expect, it, vi } from "vitest";
import { examplesOf, settingsOf } from "../../../test/support/examples.js";
import { temporaryFolder } from "../../../test/support/folders.js";
import { hasRuntime } from "../../../test/support/runtime.js";
import { META_FIELDS } from "../../features/inputs.js";
import { packagePath } from "../../package.js";
import { Random } from "../../random.js";
import { NeuralProcess } from "../../runtime/process.js";
import { encoderEstimator } from "../encoder/encoders.js";
import { metadataMlp } from "./metadata-mlp.js";

const [distilbert, roberta] = ["distilbert", "roberta"].map(encoderEstimator);
vi.stubEnv("OMP_NUM_THREADS", "1");

const backbone = (family) => packagePath(`test/fixtures/tiny-${family}`);
const FILLER = "the a of system method device signal unit layer power".split(" ");

/** The text says "rotor" for half the rows, and examiner "kind" grants what does not. */
function cohort(count, stream) {
  const random = new Random(1, stream);
  return examplesOf(
    Array.from({ length: count }, () => {
      const [cue, examiner] = [random.pick(["rotor", "battery"]), random.pick(["kind", "strict"])];
      const words = Array.from({ length: 2 + random.below(6) }, () => random.pick(FILLER));
      const label = Number(cue === "rotor" || examiner === "kind");
      return { abstract: random.shuffle([cue, ...words]).join(" "), examiner, year: 2010 + random.below(3), label };
    }),
  );
}

const [train, validation, test] = [cohort(160, "train"), cohort(40, "validation"), cohort(100, "test")];
const TINY = {
  text: ["abstract"],
  backbone: backbone("distilbert"),
  lr: 5e-3,
  headLr: 5e-3,
  mlpWidth: 16,
  embeddingWidth: 4,
};
const fit = (estimator, settings, context = {}, rows = [train, validation]) =>
  estimator.fit(...rows, settingsOf(settings), { folder: temporaryFolder(), refit: false, ...context });
const accuracy = (scores) =>
  test.labels.filter((label, row) => scores[2 * row + label] > Math.log(0.5)).length / test.labels.length;

describe.skipIf(!hasRuntime)("an encoder with metadata", () => {
  const settings = { ...TINY, meta: META_FIELDS, epochs: 8, patience: 8, balance: "sample" };
  const saved = temporaryFolder();
  const events = [];
  let scores = null;

  beforeAll(async () => {
    await using model = await fit(distilbert, settings, { onProgress: (event) => events.push(event) });
    scores = await model.predict(test);
    await model.save(saved);
  });

  it("learns what needs both the text and the examiner", () => {
    expect(accuracy(scores)).toBeGreaterThan(0.95);
  });

  it("estimates the time before it shows progress", () => {
    const estimate = events.findIndex(({ message }) => /^Training up to 8 epochs on .*: about \d+ s/.test(message));
    expect(estimate).toBeGreaterThanOrEqual(0);
    expect(events.findIndex(({ step }) => step === "Training")).toBeGreaterThan(estimate);
    expect(events.findLast(({ step }) => step === "Training")).toMatchObject({ done: 80, total: 80 });
  });

  it("scores the same once loaded, and takes unknown metadata and empty text", async () => {
    await using model = await distilbert.load(saved, settingsOf({ ...settings, backbone: "gone" }), {});
    expect(await model.predict(test)).toEqual(scores);
    const blank = await model.predict(examplesOf([{}, { examiner: "new", year: 2030 }]));
    expect(Math.exp(blank[0]) + Math.exp(blank[1])).toBeCloseTo(1, 5);
    expect(blank[2]).toBeCloseTo(blank[0], 5);
    expect(await model.predict(examplesOf([]))).toHaveLength(0);
  });

  it.each(["cancel", "kill"])("resumes after a %s to the very same weights", async (way) => {
    const folder = temporaryFolder();
    const controller = new AbortController();
    const calls = vi.spyOn(NeuralProcess.prototype, "call");
    const stop = () =>
      way === "cancel" ? controller.abort() : process.kill(calls.mock.contexts.at(-1).pid, "SIGKILL");
    const onProgress = ({ step, done }) => step === "Training" && done === 13 && stop();
    await expect(fit(distilbert, settings, { folder, signal: controller.signal, onProgress })).rejects.toMatchObject(
      way === "cancel" ? { code: "cancelled" } : { code: "runtime", message: expect.stringContaining("was killed") },
    );
    calls.mockRestore();

    const notes = [];
    await using model = await fit(distilbert, settings, { folder, onProgress: ({ message }) => notes.push(message) });
    expect(notes.join()).toMatch(/Resuming after step [1-7]\d of 80/);
    const again = temporaryFolder();
    await model.save(again);
    expect(readFileSync(join(again, "model.safetensors")).equals(readFileSync(join(saved, "model.safetensors")))).toBe(
      true,
    );
  });

  it.each([
    ["model.safetensors", (bytes) => bytes.subarray(0, -2), /model.safetensors is damaged/],
    ["network.json", (bytes) => bytes.subarray(0, 40), /network.json is damaged/],
    ["network.json", (bytes) => String(bytes).replace('"version":1', '"version":2'), /format version 2, from a newer/],
  ])("refuses a changed %s by name", async (name, change, message) => {
    const copy = temporaryFolder();
    cpSync(saved, copy, { recursive: true });
    writeFileSync(join(copy, name), change(readFileSync(join(copy, name))));
    await expect(distilbert.load(copy, settingsOf(settings), {})).rejects.toThrow(message);
  });
});

describe.skipIf(!hasRuntime)("an encoder on text alone", () => {
  it("learns from scratch, needing no weights, and then serves as a backbone", async () => {
    const [bare, saved] = [temporaryFolder(), temporaryFolder()];
    for (const name of ["config.json", "tokenizer.json"]) cpSync(join(backbone("roberta"), name), join(bare, name));
    const byText = (examples) => ({ ...examples, labels: examples.labels.map((_, row) => row % 2) });
    const rows = examplesOf(Array.from({ length: 64 }, (_, row) => ({ abstract: row % 2 ? "a rotor" : "a battery" })));
    const parts = [byText(rows), byText(rows)];
    await using model = await fit(
      roberta,
      { ...TINY, backbone: bare, fromScratch: true, epochs: 20, patience: 20 },
      {},
      parts,
    );
    expect(model.history.at(-1).validationAccuracy).toBe(1);
    await model.save(saved);
    await using second = await fit(roberta, { ...TINY, backbone: saved, epochs: 1, lr: 1e-9, headLr: 0.1 }, {}, parts);
    expect(second.history[0].validationAccuracy).toBe(1);
  });

  it("says before training how many texts it cuts, and refuses more tokens than it has positions", async () => {
    const events = [];
    await using _ = await fit(
      distilbert,
      { ...TINY, maxTokens: 8, epochs: 1 },
      { onProgress: (event) => events.push(event) },
    );
    const cut = [train, validation].flatMap(({ texts }) =>
      [...texts.abstract.lengths].filter((length, row) => {
        const start = texts.abstract.starts[row];
        return texts.abstract.storage.toString("utf8", start, start + length).split(" ").length > 6;
      }),
    );
    expect(events.find(({ message }) => message)).toEqual({
      type: "warning",
      message: `The model reads 8 tokens, so it misses the end of ${cut.length} of 200 applications. To read more, raise --max-tokens (up to 512) or use --model longformer.`,
    });
    await expect(fit(distilbert, { ...TINY, maxTokens: 513 })).rejects.toThrow("at most 512 tokens, not 513");
  });
});

describe.skipIf(!hasRuntime)("the metadata MLP", () => {
  const settings = { meta: ["examiner", "examiner-rate"], lr: 0.01, mlpWidth: 16, embeddingWidth: 4 };
  const rowsOf = (examiner, count, granted) =>
    Array.from({ length: count }, (_, row) => ({ examiner, label: Number(row < granted) }));
  const known = [...rowsOf("kind", 600, 540), ...rowsOf("strict", 200, 20)];
  const grantRates = async (model, examiners) => {
    const scores = await model.predict(examplesOf(examiners.map((examiner) => ({ examiner }))));
    return examiners.map((_, row) => Math.exp(scores[2 * row + 1]));
  };

  it("gives an unknown examiner the overall rate, though no training row lacks one", async () => {
    await using model = await fit(metadataMlp, { ...settings, lr: 0.003, patience: 20 }, {}, [
      examplesOf(known),
      examplesOf(known),
    ]);
    const rates = await grantRates(model, ["kind", "strict", null]);
    for (const [index, rate] of [0.9, 0.1, 0.7].entries()) expect(Math.abs(rates[index] - rate)).toBeLessThan(0.08);
  });

  it.each([false, true])("learns from the validation rows only when it refits (%s)", async (refit) => {
    const folder = temporaryFolder();
    const parts = [examplesOf(known), examplesOf(rowsOf("new", 200, 0))];
    await using model = await fit(metadataMlp, settings, { refit, folder }, parts);
    expect((await grantRates(model, ["new"]))[0] < 0.2).toBe(refit);
    expect(existsSync(join(folder, "refitting"))).toBe(refit);
  });
});
