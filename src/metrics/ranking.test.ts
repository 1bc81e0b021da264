// Expected values come from scikit-learn: see test/reference/ranking.py.
import { readFileSync } from "node:fs";
import { expect, test } from "vitest";
import { packagePath } from "../package.js";
import { macroF1, microF1, scoreLabels, topAccuracy } from "./ranking.js";

const { cases, ranks, top } = JSON.parse(readFileSync(packagePath("test/fixtures/ranking.json"), "utf8"));
const rowsOf = ({ truth, given }) =>
  truth.map((own, row) => ({ truth: own.map(String), given: given[row].map(String) }));

test.each(cases)("F1 is scikit-learn's, for one label a row and for several (%#)", (expected) => {
  const rows = rowsOf(expected);
  expect(macroF1(rows).value).toBeCloseTo(expected.macro, 12);
  expect(microF1(rows).value).toBeCloseTo(expected.micro, 12);
  const byLabel = scoreLabels(rows).map(({ label, precision, recall, f1, rows }) => [
    label,
    [precision, recall, f1, rows].map((x) => expect.closeTo(x, 12)),
  ]);
  expect(expected.byLabel).toEqual(Object.fromEntries(byLabel));
});

test.each([macroF1, microF1])("the jackknife's values are those of leaving each row out (%#)", (measure) => {
  const rows = rowsOf(cases[1]);
  const slow = rows.map((_, row) => (1 - rows.length) * measure(rows.toSpliced(row, 1)).value);
  expect([...measure(rows).byRow]).toEqual(slow.map((value) => expect.closeTo(value, 9)));
});

test("top-k accuracy is scikit-learn's, and a label that the model lacks is a miss", () => {
  for (const k of [1, 5]) expect(topAccuracy(ranks, k).value).toBeCloseTo(top[k], 12);
  expect(topAccuracy([1, null], 5).value).toBe(0.5);
});
