// The CPU's kernel against PyTorch's own attention, which is what a GPU runs.
import fc from "fast-check";
import { expect, it } from "vitest";
import { largestDifference } from "../../../test/support/networks.js";
import { attendAnywhere, attendOnCpu } from "./attend.js";
import { backward } from "./autograd.js";
import { full, normal } from "./create.js";
import { seedRandom } from "./device.js";
import { tidy } from "./scope.js";

const total = (lengths) => lengths.reduce((sum, length) => sum + length);

function inputsFor({ queries, keys, biased }) {
  const projections = [queries, keys, keys].map((lengths) => normal([total(lengths), 2, 8]).requireGrad());
  const bias = biased ? normal([2, 2 * Math.max(...keys) + 3]).requireGrad() : undefined;
  return { projections, bias, all: bias ? [...projections, bias] : projections, pull: normal(projections[0].shape) };
}

const lengths = fc.array(fc.oneof(fc.integer({ min: 1, max: 9 }), fc.integer({ min: 120, max: 300 })), {
  minLength: 1,
  maxLength: 3,
});
const cases = fc.oneof(
  fc.record({ keys: lengths, causal: fc.boolean(), biased: fc.boolean() }),
  fc.record({ keys: lengths, reach: fc.integer({ min: 1, max: 140 }) }),
  lengths.map((keys) => ({ keys, queries: keys.map((length) => 1 + (length % 5)) })),
);

it("gives the same output and gradients, for any lengths, mask and bias", () => {
  fc.assert(
    fc.property(cases, (shape) =>
      tidy(() => {
        seedRandom(1);
        const how = { queries: shape.keys, ...shape, scale: 0.4, dropping: 0 };
        const { projections, bias, all, pull } = inputsFor(how);
        const [own, reference] = [attendOnCpu, attendAnywhere].map((attend) => {
          for (const x of all) x.clearGrad();
          const output = attend(projections, { ...how, bias });
          backward(() => output.mul(pull).sum());
          return [output, ...all.map((x) => x.grad())];
        });
        for (const [i, x] of own.entries()) expect(largestDifference(x, reference[i])).toBeLessThan(3e-5);
      }),
    ),
    { seed: 1, numRuns: 60 },
  );
});

it.each([{ biased: true }, { reach: 20 }])("differentiates through the dropout that it drew (%o)", (shape) => {
  seedRandom(1);
  const how = { queries: [150, 7], keys: [150, 7], scale: 0.4, dropping: 0.3, ...shape };
  const { all, pull } = inputsFor(how);
  const lossOf = ([q, k, v, bias]) => {
    seedRandom(2);
    return attendOnCpu([q, k, v], { ...how, bias })
      .mul(pull)
      .sum();
  };
  backward(() => lossOf(all));
  for (const x of all) {
    const step = x.grad().mul(0.01);
    const [ahead, behind] = [1, -1].map((sign) => lossOf(all.map((y) => (y === x ? y.add(step.mul(sign)) : y))).item());
    expect((ahead - behind) / 2 / x.grad().mul(step).sum().item()).toBeCloseTo(1, 2);
  }
});

it("drops each weight independently, at the rate asked for", () => {
  // Equal weights on values of 1: a query's output is the share of its keys that were kept, scaled up.
  const [zero, one] = [0, 1].map((value) => full([400, 4, 1], value));
  seedRandom(1);
  const means = attendOnCpu([zero, zero, one], { queries: [400], keys: [400], scale: 1, dropping: 0.2 }).floats();
  const variance = total(means.map((mean) => (mean - 1) ** 2)) / means.length;
  expect(total(means) / means.length).toBeCloseTo(1, 2);
  expect(variance / (0.2 / 0.8 / 400)).toBeCloseTo(1, 0.6);
});

it("passes NaN on, and refuses lengths that do not fit", () => {
  const x = full([3, 1, 4], Number.NaN);
  const how = { queries: [3], keys: [3], scale: 1, dropping: 0 };
  expect(
    attendOnCpu([x, x, full(x.shape, 1)], how)
      .floats()
      .every(Number.isNaN),
  ).toBe(true);
  expect(() => attendOnCpu([x, x, x], { ...how, keys: [4] })).toThrow("add up to 4, not 3");
});
