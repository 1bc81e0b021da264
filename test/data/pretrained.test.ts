// Published weights, downloaded by name. Expected values come from Python's transformers: see test/reference.
import { readFileSync } from "node:fs";
import { expect, test } from "vitest";
import { openEmbedder } from "../../src/models/encoder/embedder.js";
import { readEncoderInput } from "../../src/models/encoder/encoder-input.js";
import { packTokens } from "../../src/models/network/token-rows.js";
import { EXACT } from "../../src/neural/networks/text-network.js";
import { floats } from "../../src/neural/torch/create.js";
import { readSafetensors } from "../../src/neural/torch/safetensors.js";
import { write } from "../../src/neural/training/writing.js";
import { resolveBackbone } from "../../src/runtime/hub.js";
import { examplesOf, settingsOf } from "../support/examples.js";
import {
  batchOf,
  descend,
  fixture,
  gradientOf,
  IDLE_JOB,
  largestDifference,
  openFixture,
  openT5,
  t5Loss,
} from "../support/networks.js";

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
  descend(() => {
    const states = network.text.read(network.text.embed(batch.ids), batch.lengths, EXACT);
    expect(largestDifference(states, expected.get("states"))).toBeLessThan(1e-4);
    const direction = floats(Array.from({ length: 768 }, (_, i) => Math.sin(i)));
    return states.mul(direction).sum(1).mean();
  });
  for (const [name, parameter] of network.text.parameters.named()) {
    const sampled = gradientOf(parameter)
      .reshape(-1)
      .indexSelect(0, expected.get(`${name}.places`));
    expect(largestDifference(sampled, expected.get(name)), name).toBeLessThan(1e-4);
  }
});

test("T5-small's probabilities, gradients and searches are those of transformers", async () => {
  const summary = JSON.parse(readFileSync(fixture("pretrained-t5/expected.json"), "utf8"));
  const expected = readSafetensors(fixture("pretrained-t5/expected.safetensors"));
  const gapOf = (name, tensor) =>
    largestDifference(tensor.reshape(-1).indexSelect(0, expected.get(`${name}.places`)), expected.get(name));
  using network = openT5(await resolveBackbone("google-t5/t5-small", {}, { weights: true }));
  const loss = descend(() => {
    const { logits, loss } = t5Loss(network, summary, EXACT);
    expect(gapOf("logits", logits.softmax(1))).toBeLessThan(1e-4);
    return loss;
  });
  expect(loss).toBeCloseTo(summary.loss, 4);
  for (const [name, parameter] of network.parameters.named())
    expect(gapOf(name, gradientOf(parameter)), name).toBeLessThan(1e-4);
  const sources = packTokens(summary.sources.map((ids) => ({ ids })));
  for (const { decoding, ids } of summary.searches)
    expect(await write(network, { sources, decoding }, IDLE_JOB)).toEqual(ids);
});

test("MiniLM's embeddings are those of transformers", async () => {
  const { texts } = JSON.parse(readFileSync(fixture("pretrained-minilm/expected.json"), "utf8"));
  const expected = readSafetensors(fixture("pretrained-minilm/expected.safetensors")).get("vectors");
  await using embedder = await openEmbedder("minilm", {});
  expect(largestDifference(floats(await embedder.embed(texts, {}), expected.shape), expected)).toBeLessThan(1e-5);
});
