import { expect, test } from "vitest";
import { examplesOf } from "../../../test/support/examples.js";
import { sigmoid } from "../../metrics/log-odds.js";
import { Random } from "../../random.js";
import { fitExaminerRates, lookUpExaminerRates, outOfFoldExaminerRates } from "../examiner-rate.js";
import { assignFolds } from "../folds.js";
import { crossFitGroupRates, fitPastGroupRates } from "./group-rates.js";
import { fitRandomEffects, levelOf } from "./random-effects.js";

const FIELDS = ["examiner", "art-unit", "class"];
const cases = (count, accepted, fields) =>
  Array.from({ length: count }, (_, i) => ({ ...fields, label: Number(i < accepted) }));
const filings = (...rows) => examplesOf(rows).filings;
const crossFit = (examples) => crossFitGroupRates(examples, FIELDS, assignFolds(examples.groups, 5, 1), {});
const flipped = (rows, row) => rows.with(row, { ...rows[row], label: 1 - rows[row].label });

const office = [
  ...cases(200, 160, { examiner: "a", artUnit: "2161", classCode: "G06F17/30", year: 2010 }),
  ...cases(200, 160, { examiner: "b", artUnit: "2162", classCode: "G06F3/01", year: 2011 }),
  ...cases(200, 60, { examiner: "c", artUnit: "3621", classCode: "A61K9/00", year: 2010 }),
  ...cases(200, 60, { examiner: "d", artUnit: "3622", classCode: "A61K31/00", year: 2011 }),
  ...cases(2, 0, { examiner: "few", artUnit: "2161", year: 2011 }),
];

test("the spread of groups is estimated from the data", () => {
  const random = new Random(3);
  const spreads = [0, 0.8].map((spread) => {
    const effects = Array.from({ length: 400 }, () => spread * random.normal());
    const groups = Array.from({ length: 12_000 }, (_, row) => row % 400);
    const labels = Int32Array.from(groups, (group) => random.next() < sigmoid(effects[group]));
    return Math.sqrt(
      fitRandomEffects([levelOf(groups.map(String))], labels, Int32Array.from(groups.keys())).variances[0],
    );
  });
  expect(spreads[0]).toBeLessThan(0.15);
  expect(Math.abs(spreads[1] - 0.8)).toBeLessThan(0.1);
});

test("a new art unit or class takes its parent's rate, and two cases move an examiner little", async () => {
  const { rates } = await crossFit(examplesOf(office));
  const columns = rates.lookUp(
    filings(
      { artUnit: "2169", classCode: "G06F21/00", examiner: "few" },
      { artUnit: "3629", classCode: "A61B5/00", examiner: "new" },
      {},
    ),
  );
  expect([...columns.get("art-unit")].map(Math.sign)).toEqual([1, -1, Number.NaN]);
  expect([...columns.get("class")].map(Math.sign)).toEqual([1, -1, Number.NaN]);
  expect(columns.get("examiner")[0]).toBeLessThan(0);
  expect(columns.get("examiner")[0]).toBeGreaterThan(-0.3);
  expect(columns.get("examiner")[1]).toBe(0);
});

test("an examiner given without an art unit is placed in their usual one", async () => {
  const { rates } = await crossFit(examplesOf(office));
  const [alone, placed] = rates.lookUp(filings({ examiner: "c" }, { examiner: "c", artUnit: "3621" })).get("art-unit");
  expect(alone).toBe(placed);
});

test("a row's own label reaches its rate only through the shared variances", async () => {
  const row = office.length - 1;
  const [before, after] = await Promise.all([office, flipped(office, row)].map((rows) => crossFit(examplesOf(rows))));
  const inSample = [before, after].map(({ rates }) => rates.lookUp(filings(office[row])).get("examiner")[0]);
  const heldOut = [before, after].map((fitted) => fitted.heldOut.get("examiner")[row]);
  expect(Math.abs(heldOut[1] - heldOut[0])).toBeLessThan(Math.abs(inSample[1] - inSample[0]) / 5);
});

test("past-only rates wait for an outcome to be known", async () => {
  const rows = [
    ...cases(100, 50, { examiner: "quick", year: 2010, decidedOn: "2010-12-01" }),
    ...cases(100, 95, { examiner: "slow", year: 2010, decidedOn: "2013-05-01" }),
  ];
  const { rates, heldOut } = await fitPastGroupRates(examplesOf(rows), ["examiner"], {});
  const years = [2010, 2013, 2014, null].map((year) => ({ examiner: "slow", year }));
  expect([...rates.lookUp(filings(...years)).get("examiner")].map(Math.sign)).toEqual([Number.NaN, 0, 1, 1]);
  expect(heldOut.get("examiner").every(Number.isNaN)).toBe(true);
});

test("the report's rate is the examiner's mean, or the overall mean under ten cases", () => {
  const examples = examplesOf([
    ...cases(10, 9, { examiner: "a" }),
    ...cases(9, 0, { examiner: "b" }),
    ...cases(1, 1, {}),
  ]);
  const rates = lookUpExaminerRates(fitExaminerRates(examples), filings({ examiner: "a" }, { examiner: "b" }, {}));
  expect([...rates]).toEqual([0.9, 0.5, 0.5]);
});

test("the report's rate for a training row ignores that row's label", () => {
  const [before, after] = [office, flipped(office, 0)].map((rows) => outOfFoldExaminerRates(examplesOf(rows), 1));
  expect(after[0]).toBe(before[0]);
  expect(after).not.toEqual(before);
});
