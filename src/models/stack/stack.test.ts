import { expect, test } from "vitest";
import { calibration } from "../../metrics/calibration.js";
import { sigmoid } from "../../metrics/log-odds.js";
import { Random } from "../../random.js";
import { fitBlend } from "../ensemble/blend.js";
import { fitBlockLogistic } from "./block-logistic.js";
import { fitStack, Stack } from "./stack.js";

const ROWS = 20_000;
const random = new Random(11);
const noise = () => Float64Array.from({ length: ROWS }, () => random.normal());
const [a, own, idle] = [noise(), noise(), noise()];
const b = a.map((value, row) => 0.6 * value + 0.8 * own[row]);
const labels = Int32Array.from(a, (value, row) => random.next() < sigmoid(0.5 + value + 1.5 * b[row]));
const column = (values, block, nonNegative = false) => ({ values, block, nonNegative });

test("true weights are recovered, and an idle block is shrunk away", () => {
  const { intercept, weights } = fitBlockLogistic([column(a, "a"), column(b, "b"), column(idle, "idle")], labels);
  expect([intercept, ...weights]).toEqual([0.5, 1, 1.5, 0].map((value) => expect.closeTo(value, 1)));
});

test("a learned score that points the wrong way gets no weight", () => {
  const { weights } = fitBlockLogistic(
    [
      column(a, "a", true),
      column(
        own.map((value) => -value),
        "b",
        true,
      ),
    ],
    labels,
  );
  expect(weights[0]).toBeGreaterThan(1);
  expect(weights[1]).toBe(0);
});

test("separable rows, constant columns and unknown columns give finite weights", () => {
  const columns = [Float64Array.of(-1, -1, 1, 1), Float64Array.of(2, 2, 2, 2), new Float64Array(4).fill(Number.NaN)];
  const stack = new Stack(
    fitStack(
      columns.map((values, j) => column(values, `${j}`)),
      Int32Array.of(0, 0, 1, 1),
    ),
  );
  expect([...stack.predict(columns, 4)].map(Math.sign)).toEqual([-1, -1, 1, 1]);
});

test("with a column unknown the stack stays calibrated, where its mean would not", () => {
  const stack = new Stack(fitStack([column(a, "a"), column(b, "b")], labels));
  const errorWith = (value) =>
    calibration(labels, stack.predict([a, new Float64Array(ROWS).fill(value)], ROWS).map(sigmoid)).error;
  expect(errorWith(Number.NaN)).toBeLessThan(0.015);
  expect(errorWith(0)).toBeGreaterThan(0.05);
});

test("a network is blended in only for what it adds to the stack", () => {
  const stack = a.map((value) => 0.4 + 1.5 * value);
  expect(fitBlend(stack, b, labels).neural).toBeGreaterThan(1);
  expect(fitBlend(stack, idle, labels).neural).toBeLessThan(0.05);
  expect(fitBlend(stack, stack, labels)).toEqual({ constant: 0, stack: 1, neural: 0 });
});
