// Expected values come from Python's transformers: see test/reference/longformer.py.
import { readFileSync } from "node:fs";
import { expect, it } from "vitest";
import { settingsOf } from "../../../test/support/examples.js";
import {
  batchOf,
  descend,
  fixture,
  gradientOf,
  largestDifference,
  openFixture,
} from "../../../test/support/networks.js";
import { encoderKind } from "../../models/encoder/encoders.js";
import { integers } from "../torch/create.js";
import { seedRandom } from "../torch/device.js";
import { crossEntropy } from "../torch/layers.js";
import { readSafetensors } from "../torch/safetensors.js";
import { liveTensors } from "../torch/scope.js";
import { openNetwork } from "../training/open-network.js";
import { EXACT } from "./text-network.js";

const folder = fixture("tiny-longformer");
const { ids, labels, loss } = JSON.parse(readFileSync(`${folder}/expected.json`, "utf8"));
const expected = readSafetensors(`${folder}/expected.safetensors`);
const batch = batchOf(ids);

const statesOf = ({ text }, { ids, lengths }, pass = EXACT) => text.states(text.embed(ids), lengths, false, pass);
const lossOf = (network, pass) =>
  descend(() => crossEntropy(network.logits(batch, pass), integers(labels)).div(labels.length));
const gradientsOf = (network) => [...network.parameters.named()].map(([name, x]) => [name, gradientOf(x)]);

function reopen(changes) {
  using stored = openFixture(folder, "saved");
  const spec = { ...stored.spec, text: { ...stored.spec.text, ...changes } };
  return openNetwork({ spec, seed: 1, device: "cpu", weights: { kind: "saved", folder } });
}

it("gives the states and logits of transformers", () => {
  using network = openFixture(folder, "saved");
  expect(largestDifference(statesOf(network, batch), expected.get("states"))).toBeLessThan(1e-5);
  expect(largestDifference(network.logits(batch, EXACT), expected.get("logits"))).toBeLessThan(1e-5);
});

it.each([
  ["plainly", EXACT, 1e-5],
  ["with checkpointing", { ...EXACT, recompute: true }, 1e-5],
  ["on the path that training takes", { ...EXACT, training: true }, 1e-5],
  ["in bf16", { ...EXACT, training: true, dtype: "bfloat16" }, 0.03],
])("gives its loss and every gradient %s", (_, pass, tolerance) => {
  using network = reopen({ dropout: 0, headDropout: 0, attentionDropout: 1e-9 });
  const before = liveTensors();
  expect(Math.abs(lossOf(network, pass) - loss)).toBeLessThan(tolerance);
  expect(liveTensors()).toBe(before);
  const gradients = gradientsOf(network);
  expect(gradients).toHaveLength(expected.size - 2);
  for (const [name, gradient] of gradients)
    expect(largestDifference(gradient, expected.get(name)), name).toBeLessThan(tolerance);
});

it("drops the same elements when a layer is computed again", () => {
  const [kept, recomputed] = [false, true].map((recompute) => {
    using network = openFixture(folder, "saved");
    seedRandom(1);
    expect(lossOf(network, { ...EXACT, training: true, recompute })).not.toBeCloseTo(loss, 3);
    return gradientsOf(network);
  });
  for (const [index, [name, gradient]] of kept.entries())
    expect(largestDifference(gradient, recomputed[index][1]), name).toBeLessThan(1e-6);
});

it.each(["bert", "distilbert", "roberta"])(
  "started from %s, is that encoder on a short text, and reads 4,096 tokens",
  async (family) => {
    const backbone = fixture(`tiny-${family}`);
    const input = await encoderKind("longformer").text.fit(undefined, settingsOf({ text: ["claims"], backbone }), {});
    using source = openFixture(backbone, "backbone");
    using network = openNetwork({
      spec: { ...source.spec, text: input.spec },
      seed: 1,
      device: "cpu",
      weights: { kind: "backbone", folder: backbone },
    });
    const rowOf = (length) => batchOf([Array.from({ length }, (_, place) => 5 + (place % 50))]);
    expect(largestDifference(statesOf(network, rowOf(200)), statesOf(source, rowOf(200)))).toBeLessThan(1e-5);

    const positions = network.parameters.named().get("longformer.embeddings.position_embeddings.weight");
    const { firstPosition } = input.spec;
    expect(
      largestDifference(positions.narrow(0, firstPosition + 7 * 512, 512), positions.narrow(0, firstPosition, 512)),
    ).toBe(0);
    expect(input.maxTokens).toBe(4096);
    expect(network.logits(rowOf(4096), EXACT).floats().every(Number.isFinite)).toBe(true);
  },
);
