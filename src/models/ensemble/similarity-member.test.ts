import { expect, test } from "vitest";
import { examplesOf } from "../../../test/support/examples.js";
import { Random } from "../../random.js";
import { fitSimilarityMember } from "./similarity-member.js";

const random = new Random(1);
const rows = Array.from({ length: 600 }, (_, row) => ({
  year: 2000 + Math.floor(row / 50),
  abstract: Array.from({ length: 12 }, () => `term${random.below(400)}`).join(" "),
}));
const { member, heldOut } = await fitSimilarityMember(examplesOf(rows), ["abstract"], {});
const nearest = async (row) => (await member.measure(examplesOf([row]), {})).columns[0][0];

test("only earlier filings count, and for a draft all do", async () => {
  const { abstract, year } = rows[300];
  expect(await nearest({ abstract, year: year + 1 })).toBeCloseTo(1, 5);
  expect(await nearest({ abstract })).toBeCloseTo(1, 5);
  expect(await nearest({ abstract, year, date: `${year}-12-30` })).toBeLessThan(0.6);
  expect(await nearest({ abstract, year: 2000 })).toBeNaN();
});

test("the measures do not rise with the number of earlier filings", async () => {
  const rise = (values) =>
    (values.slice(400).reduce((a, b) => a + b) - values.slice(50, 250).reduce((a, b) => a + b)) / 200;
  const raw = rise((await member.measure(examplesOf(rows), {})).columns[1]);
  expect(raw).toBeGreaterThan(0.02);
  expect(Math.abs(rise(heldOut[1]))).toBeLessThan(raw / 10);
});
