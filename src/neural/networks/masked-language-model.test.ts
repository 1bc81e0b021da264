// Expected values come from Python's transformers: see test/reference/text_networks.py.
import { readFileSync } from "node:fs";
import { expect, it } from "vitest";
import { descend, fixture, gradientOf, largestDifference } from "../../../test/support/networks.js";
import { parseEncoderConfig } from "../../models/encoder/config.js";
import { Random } from "../../random.js";
import { integers } from "../torch/create.js";
import { crossEntropy } from "../torch/layers.js";
import { readSafetensors } from "../torch/safetensors.js";
import { maskRow } from "../training/masked-language.js";
import { openNetwork } from "../training/open-network.js";
import { EXACT } from "./text-network.js";

function open(folder) {
  const encoder = parseEncoderConfig(readFileSync(`${folder}/config.json`, "utf8"), folder);
  const spec = { kind: "masked-language", encoder, maskId: 4 };
  return openNetwork({ spec, seed: 1, device: "cpu", weights: { kind: "backbone", folder } });
}

it.each(["distilbert", "bert", "roberta", "longformer"])(
  "%s gives the logits, loss and gradients of transformers",
  (family) => {
    const folder = fixture(`tiny-${family}-language`);
    const { ids: rows, loss } = JSON.parse(readFileSync(`${folder}/expected.json`, "utf8"));
    const expected = readSafetensors(`${folder}/expected.safetensors`);
    const hidden = rows.flatMap((row) => row.map((_, place) => place % 3 === 1));
    const places = [...hidden.keys()].filter((place) => hidden[place]);
    const batch = {
      ids: rows.flat().map((id, place) => (hidden[place] ? 4 : id)),
      lengths: rows.map((row) => row.length),
      places,
    };
    using network = open(folder);
    const actual = descend(() => {
      const logits = network.logits(batch, EXACT);
      expect(largestDifference(logits, expected.get("logits"))).toBeLessThan(1e-5);
      return crossEntropy(logits, integers(places.map((place) => rows.flat()[place]))).div(places.length);
    });
    expect(actual).toBeCloseTo(loss, 5);
    expect([...network.parameters.named().keys(), "logits"].sort()).toEqual([...expected.keys()].sort());
    for (const [key, parameter] of network.parameters.named())
      expect(largestDifference(gradientOf(parameter) ?? parameter.mul(0), expected.get(key)), key).toBeLessThan(1e-5);
  },
);

it("refuses a backbone that has no head for masked words", () => {
  expect(() => open(fixture("tiny-bert"))).toThrow(/has no head for masked words/);
});

it("chooses 15% of the ordinary tokens, masks 80% of those and leaves 10%", () => {
  const ids = new Int32Array(20_002).fill(7);
  const places = maskRow(ids, { maskId: 4, encoder: { vocabulary: 1e6 } }, new Random(1));
  expect(new Set(places).size).toBe(3000);
  expect(places.every((place) => place > 0 && place < 20_001)).toBe(true);
  expect(ids.filter((id) => id === 4).length / 3000).toBeCloseTo(0.8, 1);
  expect(places.filter((place) => ids[place] === 7).length / 3000).toBeCloseTo(0.1, 1);
});
