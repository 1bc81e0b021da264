import { readFileSync } from "node:fs";
import { expect, test } from "vitest";
import { packagePath } from "../package.js";
import { aucWithin } from "./auc.js";
import { scoreBinary } from "./binary.js";
import { calibration } from "./calibration.js";
import { normalPValue, signTestPValue } from "./intervals.js";
import { compareBinary } from "./paired.js";

// Made by test/reference/metrics.py.
const expected = JSON.parse(readFileSync(packagePath("test/fixtures/metrics.json"), "utf8"));
const labels = Int32Array.from(expected.labels);
const [first, second] = [Float64Array.from(expected.first), Float64Array.from(expected.second)];

const near = (value) =>
  typeof value === "number"
    ? expect.closeTo(value, 10)
    : Object.fromEntries(Object.entries(value).map(([key, inner]) => [key, near(inner)]));

test("scores and intervals match scikit-learn and SciPy, with and without ties", () => {
  expect(scoreBinary(labels, first)).toMatchObject(near(expected.scores[0]));
  expect(scoreBinary(labels, second)).toMatchObject(near(expected.scores[1]));
});

test("paired tests match McNemar's, DeLong's and the normal test", () => {
  expect(compareBinary(labels, first, second)).toMatchObject(near(expected.paired));
});

test("a model does not differ from itself", () => {
  const same = { value: 0, pValue: 1 };
  expect(compareBinary(labels, first, first)).toMatchObject({ accuracy: same, auc: same, logLoss: same, brier: same });
});

test("calibration bins match scikit-learn's", () => {
  const { bins } = calibration(labels, first);
  expect(bins.map((bin) => bin.observed.value)).toEqual(expected.calibration.observed.map(near));
  expect(bins.map((bin) => bin.predicted)).toEqual(expected.calibration.predicted.map(near));
});

test("equal probabilities share a bin, so the order of rows cannot change the error", () => {
  const { error, bins } = calibration(Int32Array.of(1, 1, 1, 0), Float64Array.of(0.5, 0.5, 0.5, 0.5));
  expect([error, bins.length]).toEqual([0.25, 1]);
});

test.each(expected.normalTails)("the normal tail beyond %f", (z, tail) => {
  expect(normalPValue(z) / tail).toBeCloseTo(1, 10);
});

test("the sign test does not underflow on many rows", () => {
  expect(signTestPValue(50_000, 50_620)).toBeCloseTo(0.051, 3);
});

test("the AUC within strata ignores pairs across them", () => {
  const outcomes = Int32Array.of(0, 0, 1, 0, 1, 1);
  const byStratum = Float64Array.of(0.3, 0.3, 0.3, 0.7, 0.7, 0.7);
  expect(scoreBinary(outcomes, byStratum).auc.value).toBeCloseTo(2 / 3);
  expect(
    aucWithin(outcomes, byStratum, [
      [0, 1, 2],
      [3, 4, 5],
    ]).value,
  ).toBe(0.5);
});

test("what one row cannot tell is null or as wide as can be, never NaN", () => {
  const scores = scoreBinary(Int32Array.of(0), Float64Array.of(0.2));
  expect(scores).toMatchObject({
    auc: null,
    balancedAccuracy: null,
    precision: null,
    recall: null,
    brier: { low: 0, high: 1 },
  });
  expect(JSON.parse(JSON.stringify(scores))).toEqual(scores);
});
