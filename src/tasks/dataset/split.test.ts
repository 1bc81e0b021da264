import { expect, test } from "vitest";
import { defaultTestFrom, groupOfId, groupOfText, splitRows } from "./split.js";

const rows = Array.from({ length: 10_000 }, (_, i) => ({ group: groupOfId(`${i}`), year: 2010 + (i % 5) }));
const random = { kind: "random", seed: 1729, testFrom: null };

test("a random split is 70, 15 and 15 in a hundred", () => {
  const { train, validation, test } = splitRows(rows, random);
  expect([train, validation, test].map((part) => Math.round(part.length / 250) * 2.5)).toEqual([70, 15, 15]);
});

test("a row's part depends on the seed and its group, not on the other rows", () => {
  const whole = splitRows(rows, random).test;
  expect(splitRows(rows.slice(0, 500), random).test).toEqual(whole.filter((row) => row < 500));
  expect(splitRows(rows, { ...random, seed: 1 }).test).not.toEqual(whole);
});

test("a text's group ignores case, spacing and punctuation", () => {
  expect(groupOfText("A wind-turbine,\n with blades.")).toBe(groupOfText("a wind turbine with blades"));
  expect(groupOfText("a wind turbine")).not.toBe(groupOfText("a gas turbine"));
  expect(groupOfText(" - ")).toBeUndefined();
});

test("a time split tests on later years, without repeats of earlier texts or undated rows", () => {
  const given = [
    { group: 1, year: 2010 },
    { group: 1, year: 2012 },
    { group: 2, year: 2012 },
    { group: 3, year: null },
  ];
  const parts = splitRows(given, { kind: "time", seed: 1, testFrom: 2012 });
  expect(parts).toMatchObject({ test: [2], repeats: [1], undated: [3] });
  expect([...parts.train, ...parts.validation]).toEqual([0]);
});

test("the default test years hold at least 15% of the rows and leave some to train on", () => {
  expect(defaultTestFrom(rows.map(({ year }) => year))).toBe(2014);
  expect(defaultTestFrom([...Array(99).fill(2010), 2011])).toBe(2011);
  expect(() => defaultTestFrom([2010, 2010, null])).toThrow(/two filing years/);
});
