import { describe, expect, test } from "vitest";
import { DEFAULT_EFFECTS, NO_EFFECTS } from "./effects.js";
import { generateApplications } from "./generate-applications.js";
import { LATE_CUE, WORDING } from "./prose.js";
import { SUBJECTS } from "./subjects.js";

const generate = (count, effects, seed = 1) => [...generateApplications({ count, seed, effects })];
const mean = (values) => values.reduce((sum, value) => sum + value, 0) / values.length;
const sigmoid = (x) => 1 / (1 + Math.exp(-x));
const isDecided = ({ application }) => !application.decision.endsWith("PENDING");
const isAccepted = ({ application }) => Number(application.decision.endsWith("ACCEPTED"));
const firstClaim = ({ claims }) => claims.slice(3, claims.indexOf(" 2. "));

function groupBy(rows, key) {
  const groups = new Map();
  for (const row of rows) {
    if (!groups.has(key(row))) groups.set(key(row), []);
    groups.get(key(row)).push(row);
  }
  return [...groups.values()];
}

/** The slope of a logistic regression of the outcome on one feature, by Newton's method, with its standard error. */
function fitSlope(rows, feature) {
  const values = rows.map(({ application }) => feature(application));
  const centre = mean(values);
  let [intercept, slope, error] = [0, 0, 0];
  for (let step = 0; step < 8; step++) {
    let [g0, g1, h00, h01, h11] = [0, 0, 0, 0, 0];
    rows.forEach((row, i) => {
      const x = values[i] - centre;
      const p = sigmoid(intercept + slope * x);
      const [residual, weight] = [isAccepted(row) - p, p * (1 - p)];
      [g0, g1, h00, h01, h11] = [
        g0 + residual,
        g1 + residual * x,
        h00 + weight,
        h01 + weight * x,
        h11 + weight * x * x,
      ];
    });
    const determinant = h00 * h11 - h01 ** 2;
    intercept += (h11 * g0 - h01 * g1) / determinant;
    slope += (h00 * g1 - h01 * g0) / determinant;
    error = Math.sqrt(h00 / determinant);
  }
  return { slope, error };
}

/** The standard deviation of groups' log odds about an even chance, less what sampling explains. */
function spreadOf(groups) {
  const squares = groups.map((rows) => {
    const [n, rate] = [rows.length, mean(rows.map(isAccepted))];
    return Math.log(rate / (1 - rate)) ** 2 - 1 / (n * rate * (1 - rate));
  });
  return Math.sqrt(Math.max(0, mean(squares)));
}

const standard = generate(8000);
const blank = generate(8000, NO_EFFECTS);

describe("effects, measured from the records alone", () => {
  const FEATURES = {
    year: (application) => application.filing_year,
    entity: (application) => -["UNDISCOUNTED", "SMALL", "MICRO"].indexOf(application.entity_size),
    wording: (application) => (WORDING.specific.some((word) => application.abstract.includes(word)) ? 1 : -1),
    claimLength: (application) => Math.log2(firstClaim(application).split(" ").length),
    lateCue: (application) => (application.claims.includes(LATE_CUE.cue) ? 1 : -1),
  };

  test.each(Object.keys(FEATURES))("%s has its size when planted, and none when zeroed", (name) => {
    const size = DEFAULT_EFFECTS[name];
    const planted = fitSlope(generate(4000, { ...NO_EFFECTS, [name]: size }), FEATURES[name]);
    expect(Math.abs(planted.slope - size)).toBeLessThan(3 * planted.error);
    expect(size).toBeGreaterThan(6 * planted.error);
    const zeroed = fitSlope(blank, FEATURES[name]);
    expect(Math.abs(zeroed.slope)).toBeLessThan(3 * zeroed.error);
  });

  test.each([
    ["examiner", (row) => row.application.examiner_id],
    ["artUnit", (row) => row.application.examiner_art_unit],
  ])("%s has its spread when planted, and none when zeroed", (name, key) => {
    const planted = spreadOf(groupBy(generate(8000, { ...NO_EFFECTS, [name]: 0.6 }), key));
    expect(Math.abs(planted - 0.6)).toBeLessThan(0.08);
    expect(spreadOf(groupBy(blank, key))).toBeLessThan(0.15);
  });

  test("censoring leaves recent years pending and inflates their grant rate by the stated shift", () => {
    const rows = generate(8000, { ...NO_EFFECTS, censoring: 2 });
    const filedIn = (from, to) => rows.filter(({ application: { filing_year: year } }) => year >= from && year <= to);
    expect(filedIn(2008, 2011).every(isDecided)).toBe(true);
    expect(mean(filedIn(2017, 2017).map(isDecided))).toBeLessThan(0.5);
    const recent = filedIn(2016, 2017).filter(isDecided);
    expect(recent[0].truth.censoring).toBeCloseTo(Math.log(7 / 3));
    expect(Math.abs(mean(recent.map(isAccepted)) - 0.7)).toBeLessThan(0.05);
    expect(blank.every(isDecided)).toBe(true);
  });

  test("the parts add up to log odds that are calibrated on decided applications", () => {
    for (const { truth } of standard.slice(0, 100)) {
      expect(Object.keys(DEFAULT_EFFECTS).reduce((sum, name) => sum + truth[name], 0)).toBeCloseTo(truth.logOdds, 12);
    }
    const bins = groupBy(standard.filter(isDecided), ({ truth }) => Math.floor(4 * sigmoid(truth.logOdds)));
    expect(bins).toHaveLength(4);
    for (const bin of bins) {
      expect(Math.abs(mean(bin.map((row) => isAccepted(row) - sigmoid(row.truth.logOdds))))).toBeLessThan(0.035);
    }
  });
});

describe("records", () => {
  const applications = standard.map((row) => row.application);
  const allHold = (holds) => expect(applications.find((application) => !holds(application))).toBeUndefined();

  test("depend on the seed alone, and a longer run begins with a shorter one", () => {
    expect(generate(20)).toEqual(standard.slice(0, 20));
    expect(generate(1, {}, 2)[0].application.claims).not.toBe(applications[0].claims);
    expect(blank.every((row, i) => row.application.claims === applications[i].claims)).toBe(true);
  });

  test("hold the cue or its twin once, after at least 256 words and marks", () => {
    allHold(({ claims }) => {
      const [before, ...after] = claims.split(new RegExp(`${LATE_CUE.cue}|${LATE_CUE.twin}`));
      const pieces = before.match(/\w+|[^\w\s]/g).length;
      return after.length === 1 && pieces >= 256 && pieces < 330;
    });
  });

  test("have the same wording in the abstract and the first claim", () => {
    const words = [...WORDING.specific, ...WORDING.vague];
    const wordingOf = (text) => words.filter((word) => text.includes(word));
    allHold((application) => {
      const wording = wordingOf(application.abstract);
      return wording.length === 2 && wording.join() === wordingOf(firstClaim(application)).join();
    });
  });

  test("have a disposal date exactly when decided, after filing and before 2020", () => {
    allHold(({ decision, filing_date, patent_issue_date, abandon_date, patent_number }) => {
      const closed = patent_issue_date ?? abandon_date;
      if (decision.endsWith("PENDING")) return closed === null && patent_number === null;
      return closed > filing_date && closed < "2020" && decision.endsWith("ACCEPTED") === (patent_number !== null);
    });
  });

  test("nest examiners in art units, whose class codes and words go together", () => {
    const desks = groupBy(applications, (application) => application.examiner_id);
    expect(desks).toHaveLength(120);
    expect(desks.every((desk) => desk.every((one) => one.examiner_art_unit === desk[0].examiner_art_unit))).toBe(true);
    allHold((application) => {
      const subject = SUBJECTS.find(({ artUnit }) => artUnit === application.examiner_art_unit);
      return application.main_ipcr_label === subject.classCode && application.abstract.includes(subject.device);
    });
  });

  test("repeat a few abstracts, mostly in continuations, and never before the original", () => {
    const families = groupBy(applications, (application) => application.abstract);
    expect(1 - families.length / applications.length).toBeCloseTo(0.05, 1.7);
    expect(mean(applications.map((application) => application.decision.startsWith("CONT-")))).toBeCloseTo(0.04, 1.7);
    expect(families.every((family) => family.every((one) => one.filing_date >= family[0].filing_date))).toBe(true);
  });

  test("cannot be taken for real ones", () => {
    expect(new Set(applications.map((application) => application.id)).size).toBe(applications.length);
    allHold((one) => one.generated && /^7\d{7}$/.test(one.id) && /^EXAMINER \d+$/.test(one.examiner_name_last));
  });
});

test.each([
  [{ count: -1 }, "Cannot generate -1 applications"],
  [{ count: 1e7 }, "up to 9,000,000"],
  [{ seed: Number.NaN }, "The seed cannot be NaN"],
  [{ effects: { examinr: 1 } }, 'There is no effect "examinr"'],
  [{ effects: { censoring: -1 } }, 'The effect "censoring" cannot be -1'],
])("refuses %j", (options, message) => {
  expect(() => generateApplications({ count: 1, seed: 1, ...options })).toThrow(message);
});
