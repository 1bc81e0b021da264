// Expected values come from PyTorch modules: see test/reference/word_networks.py.
import { readFileSync } from "node:fs";
import { describe, expect, it } from "vitest";
import { batchOf, fixture, largestDifference } from "../../../test/support/networks.js";
import { backward } from "../torch/autograd.js";
import { floats, integers } from "../torch/create.js";
import { crossEntropy } from "../torch/layers.js";
import { liveTensors } from "../torch/scope.js";
import { attribute } from "../training/attribution.js";
import { Classifier } from "./classifier.js";
import { EXACT } from "./text-network.js";

const { ids, labels, ...expected } = JSON.parse(readFileSync(fixture("word-networks.json"), "utf8"));

function open(kind) {
  const network = new Classifier(
    { kind: "classifier", text: { kind, vocabulary: 12 }, fields: [], embeddingWidth: 1, mlpWidth: 1, classCount: 3 },
    "cpu",
  );
  const weights = [...network.parameters.named()].map(([name, { numel, shape }]) => [
    name,
    floats(
      Array.from({ length: numel }, (_, place) => 0.2 * Math.sin((place ** 2 % 1009) + name.length)),
      shape,
    ),
  ]);
  network.parameters.load(new Map(weights), kind);
  return network;
}

describe.each(["embedding-sum", "cnn"])("%s", (kind) => {
  const { logits, gradients, attributions } = expected[kind];

  it("gives PyTorch's logits and gradients, also for empty and short rows", () => {
    using network = open(kind);
    const batch = batchOf(ids);
    expect(largestDifference(network.logits(batch, EXACT), floats(logits, [4, 3]))).toBeLessThan(1e-5);
    backward(() => crossEntropy(network.logits(batch, EXACT), integers(labels)).div(labels.length));
    expect([...network.parameters.named().keys()].sort()).toEqual(Object.keys(gradients).sort());
    for (const [name, parameter] of network.parameters.named()) {
      const found = parameter.grad().reshape(-1).indexSelect(0, integers(gradients[name].places));
      expect(largestDifference(found, floats(gradients[name].values)), name).toBeLessThan(1e-5);
    }
  });

  it("gives PyTorch's Integrated Gradients, and leaves the network as it was", async () => {
    using network = open(kind);
    const tokens = {
      storage: Int32Array.from(ids[0]),
      starts: Float64Array.of(0),
      lengths: Uint32Array.of(ids[0].length),
    };
    const request = {
      rows: { tokens, fields: new Float32Array() },
      fixed: ids[0].map(() => 0),
      label: 1,
      method: "integrated-gradients",
      seed: 1,
    };
    const before = liveTensors();
    const found = await attribute(network, request, { emit() {}, signal: new AbortController().signal });
    expect(liveTensors()).toBe(before);
    expect(largestDifference(floats(found.tokens), floats(attributions))).toBeLessThan(
      0.01 * Math.max(...attributions.map(Math.abs)),
    );
    expect(network.parameters.list().every((parameter) => parameter.requiresGrad && !parameter.grad())).toBe(true);
  });
});
