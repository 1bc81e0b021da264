// Expected values come from Python's transformers: see test/reference/encoders.py.
import { readFileSync } from "node:fs";
import { describe, expect, it } from "vitest";
import {
  batchOf,
  descend,
  fixture,
  gradientOf,
  largestDifference,
  openFixture,
} from "../../../test/support/networks.js";
import { integers } from "../torch/create.js";
import { crossEntropy } from "../torch/layers.js";
import { readSafetensors } from "../torch/safetensors.js";
import { liveTensors } from "../torch/scope.js";
import { EXACT } from "./text-network.js";

describe.each(["distilbert", "bert", "roberta"])("%s", (family) => {
  const folder = fixture(`tiny-${family}`);
  const { ids, labels, loss } = JSON.parse(readFileSync(`${folder}/expected.json`, "utf8"));
  const expected = readSafetensors(`${folder}/expected.safetensors`);
  const batch = batchOf(ids);
  const lossOf = (network, pass) =>
    descend(() => crossEntropy(network.logits(batch, pass), integers(labels)).div(labels.length));

  it("gives the states and logits of transformers", () => {
    using network = openFixture(folder, "saved");
    const states = network.text.states(network.text.embed(batch.ids), batch.lengths, false, EXACT);
    expect(largestDifference(states, expected.get("states"))).toBeLessThan(1e-5);
    expect(largestDifference(network.logits(batch, EXACT), expected.get("logits"))).toBeLessThan(1e-5);
  });

  it.each([false, true])("gives its loss and every gradient (recompute: %s)", (recompute) => {
    using network = openFixture(folder, "saved");
    const before = liveTensors();
    expect(lossOf(network, { ...EXACT, recompute })).toBeCloseTo(loss, 5);
    expect(liveTensors()).toBe(before);
    const parameters = network.parameters.named();
    expect([...parameters.keys(), "logits", "states"].sort()).toEqual([...expected.keys()].sort());
    for (const [name, parameter] of parameters) {
      expect(largestDifference(gradientOf(parameter), expected.get(name)), name).toBeLessThan(1e-5);
    }
  });

  it("stays close in bf16, with float32 gradients", () => {
    using network = openFixture(folder, "saved");
    const gap = Math.abs(lossOf(network, { ...EXACT, dtype: "bfloat16" }) - loss);
    expect(gap).toBeGreaterThan(1e-6);
    expect(gap).toBeLessThan(0.02);
    for (const [name, parameter] of network.parameters.named()) {
      expect(gradientOf(parameter).dtype).toBe("float32");
      expect(largestDifference(gradientOf(parameter), expected.get(name)), name).toBeLessThan(0.03);
    }
  });

  it("takes the encoder from a backbone and starts a new head", () => {
    using network = openFixture(folder, "backbone");
    const stored = readSafetensors(`${folder}/model.safetensors`);
    for (const [name, parameter] of network.parameters.named()) {
      expect(largestDifference(parameter, stored.get(name)) === 0, name).toBe(name.startsWith(`${family}.`));
    }
  });
});

it("loads a bare BERT with the old names and no pooler, and names a missing weight", () => {
  using network = openFixture(fixture("tiny-bert"), undefined);
  const stored = readSafetensors(fixture("tiny-bert/model.safetensors"));
  const rename = (name) =>
    name.replace("bert.", "").replace("Norm.weight", "Norm.gamma").replace("Norm.bias", "Norm.beta");
  const old = new Map([...stored].filter(([name]) => !name.includes("pooler")).map(([name, x]) => [rename(name), x]));
  network.text.loadBackbone(old, "old");
  const name = "bert.embeddings.LayerNorm.bias";
  expect(largestDifference(network.parameters.named().get(name), stored.get(name))).toBe(0);
  old.delete("embeddings.LayerNorm.beta");
  expect(() => network.text.loadBackbone(old, "old")).toThrow(/^old .*embeddings.LayerNorm.bias is missing/);
});
