// Published weights, downloaded by name. Expected values come from Python's transformers: see test/reference.
import { readFileSync } from "node:fs";
import { expect, test } from "vitest";
import { readEncoderInput } from "../../src/models/encoder/encoder-input.js";
import { EXACT } from "../../src/neural/networks/text-network.js";
import { backward } from "../../src/neural/torch/autograd.js";
import { floats } from "../../src/neural/torch/create.js";
import { readSafetensors } from "../../src/neural/torch/safetensors.js";
import { resolveBackbone } from "../../src/runtime/hub.js";
import { examplesOf, settingsOf } from "../support/examples.js";
import { batchOf, fixture, largestDifference, openFixture } from "../support/networks.js";

test("DistilBERT's tokens, states and gradients are those of transformers", async () => {
  const folder = await resolveBackbone("distilbert/distilbert-base-uncased", {}, { weights: true });
  const { texts, ids } = JSON.parse(readFileSync(fixture("pretrained-distilbert/expected.json"), "utf8"));
  const expected = readSafetensors(fixture("pretrained-distilbert/expected.safetensors"));
  const input = await readEncoderInput(folder, settingsOf({ text: ["abstract"] }));
  expect((await input.tokenize(examplesOf(texts.map((abstract) => ({ abstract }))))).map((row) => row.ids)).toEqual(
    ids,
  );

  using network = openFixture(folder, "backbone");
  const batch = batchOf(ids);
  backward(() => {
    const states = network.text.read(network.text.embed(batch.ids), batch.lengths, EXACT);
    expect(largestDifference(states, expected.get("states"))).toBeLessThan(1e-4);
    const direction = floats(Array.from({ length: 768 }, (_, i) => Math.sin(i)));
    return states.mul(direction).sum(1).mean();
  });
  for (const [name, parameter] of network.text.parameters.named()) {
    const sampled = parameter
      .grad()
      .reshape(-1)
      .indexSelect(0, expected.get(`${name}.places`));
    expect(largestDifference(sampled, expected.get(name)), name).toBeLessThan(1e-4);
  }
});
