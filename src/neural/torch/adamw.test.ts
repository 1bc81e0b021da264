import { readFileSync } from "node:fs";
import { expect, it } from "vitest";
import { fixture, largestDifference } from "../../../test/support/networks.js";
import { AdamW } from "./adamw.js";
import { backward } from "./autograd.js";
import { floats } from "./create.js";

it("takes the steps of torch.optim.AdamW, with groups, a schedule and clipping", () => {
  const expected = JSON.parse(readFileSync(fixture("adamw.json"), "utf8"));
  const a = floats([0.5, -1, 2, 0.25], [2, 2]).requireGrad();
  const b = floats([1.5, -0.75]).requireGrad();
  const unused = floats([1]).requireGrad();
  using optimizer = new AdamW([
    { parameters: [a, unused], lr: 0.1, weightDecay: 0.2 },
    { parameters: [b], lr: 0.01, weightDecay: 0 },
  ]);
  for (let step = 0; step < 5; step++) {
    backward(() => a.matmul(b).mul(a.matmul(b)).sum());
    expect(optimizer.step(1 / (step + 1), 15).item()).toBeCloseTo(expected.norms[step], 4);
  }
  expect(largestDifference(a, floats(expected.a, [2, 2]))).toBeLessThan(1e-6);
  expect(largestDifference(b, floats(expected.b))).toBeLessThan(1e-6);
  expect(unused.item()).toBe(1);
});
