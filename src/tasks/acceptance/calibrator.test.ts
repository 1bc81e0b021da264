import { expect, test } from "vitest";
import { mean } from "../../metrics/intervals.js";
import { logit, sigmoid } from "../../metrics/log-odds.js";
import { Random } from "../../random.js";
import { fitLine } from "./calibrator.js";

const random = new Random(2);
const truth = Float64Array.from({ length: 20_000 }, () => 0.6 + random.normal());
const labels = Int32Array.from(truth, (logOdds) => random.next() < sigmoid(logOdds));

test("overconfident scores at even odds are put right", () => {
  const line = fitLine(
    truth.map((logOdds) => 10 * (logOdds - 0.6)),
    labels,
    mean(labels),
  );
  expect(line).toEqual({ slope: expect.closeTo(0.1, 2), intercept: expect.closeTo(0.6, 1) });
});

test("the height follows the cohort's rate, not that of the validation rows", () => {
  expect(fitLine(new Float64Array(4), Int32Array.of(1, 1, 1, 0), 0.3).intercept).toBeCloseTo(logit(0.3));
  expect(fitLine(new Float64Array(2), Int32Array.of(1, 1), 0.3).intercept).toBeCloseTo(logit(0.3));
});

test("validation rows that disagree with the model flatten it, and never reverse it", () => {
  const { slope } = fitLine(
    truth.map((logOdds) => -logOdds),
    labels,
    0.6,
  );
  expect(slope).toBeGreaterThan(0);
  expect(slope).toBeLessThan(0.03);
});
