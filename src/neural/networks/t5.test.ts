// Expected values come from Python's transformers: see test/reference/text_networks.py.
import { readFileSync } from "node:fs";
import { describe, expect, it } from "vitest";
import { descend, fixture, IDLE_JOB, largestDifference, openT5, t5Loss } from "../../../test/support/networks.js";
import { packTokens } from "../../models/network/token-rows.js";
import { forgetPrepared } from "../torch/inference.js";
import { readSafetensors } from "../torch/safetensors.js";
import { liveTensors } from "../torch/scope.js";
import { write } from "../training/writing.js";
import { EXACT } from "./text-network.js";

describe.each(["tiny-t5", "tiny-t5-gated"])("%s", (name) => {
  const folder = fixture(name);
  const summary = JSON.parse(readFileSync(`${folder}/expected.json`, "utf8"));
  const expected = readSafetensors(`${folder}/expected.safetensors`);

  it.each([false, true])("gives the logits, loss and gradients of transformers (recompute: %s)", (recompute) => {
    using network = openT5(folder);
    const before = liveTensors();
    const loss = descend(() => {
      const { logits, loss } = t5Loss(network, summary, { ...EXACT, recompute });
      expect(largestDifference(logits, expected.get("logits"))).toBeLessThan(1e-4);
      return loss;
    });
    expect(loss).toBeCloseTo(summary.loss, 5);
    expect(liveTensors()).toBe(before);
    expect([...network.parameters.named().keys(), "logits"].sort()).toEqual([...expected.keys()].sort());
    for (const [key, parameter] of network.parameters.named())
      expect(largestDifference(parameter.grad(), expected.get(key)), key).toBeLessThan(1e-4);
  });

  it("stays close in bf16", () => {
    using network = openT5(folder);
    const gap = Math.abs(descend(() => t5Loss(network, summary, { ...EXACT, dtype: "bfloat16" }).loss) - summary.loss);
    expect(gap).toBeGreaterThan(1e-6);
    expect(gap).toBeLessThan(0.05);
  });

  it.each(summary.searches)("writes what transformers writes with $decoding", async ({ decoding, ids }) => {
    using network = openT5(folder);
    const before = liveTensors();
    const sources = packTokens(summary.sources.map((ids) => ({ ids })));
    expect(await write(network, { sources, decoding }, IDLE_JOB)).toEqual(ids);
    forgetPrepared();
    expect(liveTensors()).toBe(before);
  });
});
