// Expected values come from scikit-learn and statsmodels: see test/reference/studies.py.
import { readFileSync } from "node:fs";
import { expect, test } from "vitest";
import { packagePath } from "../package.js";
import { Random } from "../random.js";
import { stratifiedGap } from "./gaps.js";
import { principalComponents } from "./principal-components.js";

const { pca, gap } = JSON.parse(readFileSync(packagePath("test/fixtures/studies.json"), "utf8"));

test("principal components are scikit-learn's, up to their signs", () => {
  const { rows, shares } = principalComponents(pca.vectors, 2, new Random(1));
  const signs = rows[0].map((value, axis) => Math.sign(value * pca.rows[0][axis]));
  expect(rows).toEqual(pca.rows.map((row) => row.map((value, axis) => expect.closeTo(signs[axis] * value, 6))));
  expect(shares).toEqual(pca.shares.map((share) => expect.closeTo(share, 9)));
});

test("a gap within strata, and its interval, are those of least squares with clustered errors", () => {
  const { value, high } = stratifiedGap(
    gap.rows.map(([outcome, group, stratum, cluster]) => ({ outcome, inGroup: group === 1, stratum, cluster })),
  );
  expect(value).toBeCloseTo(gap.value, 10);
  expect((high - value) / 1.959963984540054).toBeCloseTo(gap.error, 10);
});
