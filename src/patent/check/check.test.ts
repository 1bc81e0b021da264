import { describe, expect, test } from "vitest";
import { parseClaims } from "../claims/parse-claims.js";
import { findFaults } from "./check.js";

const faultsOf = (claims, others = {}) =>
  findFaults(parseClaims(claims), { claims, abstract: "", description: "", ...others });
const under = (rule, claims, others) =>
  faultsOf(claims, others)
    .filter((finding) => finding.rule === rule)
    .map(({ claim, severity, text }) => `${claim} ${severity} ${text}`);
const PUMP = "1. A pump comprising a rotor and a seal.\n";
const TWO = `${PUMP}2. The pump of claim 1, wherein the rotor is steel.\n`;

describe("sound claims have no error or warning", () => {
  test.each([
    [
      "a range",
      `${TWO}3. The pump of claims 1 to 2, wherein the seal is dry.`.replace("of claims", "of any of claims"),
    ],
    ["alternatives", `${TWO}3. The pump of claim 1 or 2, wherein the seal is dry.`],
    ["any preceding claim", `${TWO}3. The pump of any preceding claim, wherein the seal is dry.`],
    [
      "a number inside a claim",
      "1. A bath comprising an acid with a pH of 2.5 and a salt.\n2. The bath of claim 1, wherein the salt is dry.",
    ],
    [
      "a claim of several lines",
      "1. A pump comprising:\na rotor; and\na seal.\n2. The pump of claim 1, wherein said seal is dry.",
    ],
    [
      "a long term",
      "1. A computer comprising a packet receiving device driver, wherein the packet receiving device driver is signed.",
    ],
    ["an inherent part", "1. A pump comprising a rotor, and a coat on the outer surface of the rotor."],
    [
      "a verb as antecedent",
      "1. A method comprising receiving a signal, and storing the received signal, wherein the storing step is slow.",
    ],
    ["a plural", "1. A method comprising recording responses, and grading the response."],
    ["a plurality", "1. A fan comprising a plurality of blades, wherein the blades are steel."],
    ["cancelled claims", "1-3. (canceled)\n4. A pump comprising a rotor."],
  ])("%s", (_, claims) => {
    expect(faultsOf(claims).filter(({ severity }) => severity !== "note")).toEqual([]);
  });
});

test.each([
  ["claim-numbering", `${PUMP}3. A fan comprising a blade.`, /^3 warning/],
  ["claim-numbering", `${TWO}2. A fan comprising a blade.`, /^2 error/],
  ["claim-dependency", `${PUMP}2. The pump of claim 7, in steel.`, /^2 error claim 7/],
  ["claim-dependency", `${PUMP}2. The pump of claim 2, in steel.`, /^2 error claim 2/],
  [
    "claim-dependency",
    `${PUMP}2. The pump of claim 3, in steel.\n3. The pump of claim 1, in brass.`,
    /^2 error claim 3/,
  ],
  ["claim-dependency", `${PUMP}2. (canceled)\n3. The pump of claim 2, in steel.`, /^3 error claim 2/],
  ["claim-dependency", `${TWO}3. The pump of claims 1 and 2, in brass.`, /^3 error claims 1 and 2/],
  [
    "claim-dependency",
    `${TWO}3. The pump of claim 1 or 2, in brass.\n4. The pump of claim 1 or 3, in tin.`,
    /^4 error claim 1 or 3/,
  ],
  ["claim-category", `${PUMP}2. The method of claim 1, wherein the rotor is steel.`, /^2 warning method/],
  ["one-sentence", "1. A pump comprising a rotor. The rotor is steel.", /^1 warning/],
  ["one-sentence", "1. A pump comprising a rotor", /^1 warning/],
  ["antecedent-basis", `${PUMP}2. The pump of claim 1, wherein said valve is open.`, /^2 error said valve$/],
  [
    "antecedent-basis",
    `${PUMP}2. The pump of claim 1, with a valve.\n3. The pump of claim 1, wherein the valve is open.`,
    /^3 error the valve$/,
  ],
  [
    "antecedent-basis",
    "1. A pump comprising a first rotor, wherein the second rotor is steel.",
    /^1 warning the second rotor$/,
  ],
  [
    "antecedent-basis",
    "1. A computer comprising a packet port, wherein the packet receiving device driver is signed.",
    /the packet receiving device driver$/,
  ],
  ["relative-term", "1. A pump comprising a substantially round rotor.", /^1 note substantially$/],
  ["exemplary-term", "1. A pump comprising a rotor, preferably of steel.", /^1 warning preferably$/],
  ["means-plus-function", "1. A pump comprising means for sealing a shaft.", /^1 note means for/],
  ["means-plus-function", "1. A pump comprising a module for sealing a shaft.", /^1 note .*module for/],
  ["claim-fees", `${TWO}3. The pump of claim 1 or 2, in brass.`, /^3 note/],
  ["claim-fees", [1, 2, 3, 4].map((number) => `${number}. A pump comprising a rotor.`).join("\n"), /^4 note/],
])("%s: %j", (rule, claims, expected) => {
  expect(under(rule, claims)).toEqual([expect.stringMatching(expected)]);
});

test("a multiple dependent claim counts once for each parent towards the 20 that are free", () => {
  const claims = (count) =>
    `${TWO}${Array.from({ length: count - 3 }, (_, index) => `${index + 3}. The pump of claim 1, in steel.\n`).join("")}${count}. The pump of claim 1 or 2, in tin.`;
  expect(under("claim-fees", claims(19))).toHaveLength(1);
  expect(under("claim-fees", claims(20))).toHaveLength(2);
});

test("an abstract may have 150 words, and no claim language", () => {
  const words = (count) => ({ abstract: "pump ".repeat(count).trim() });
  expect(under("abstract-length", PUMP, words(150))).toEqual([]);
  expect(under("abstract-length", PUMP, words(151))).toEqual(["null warning pump"]);
  expect(under("abstract-language", PUMP, { abstract: "A pump has a rotor, and said rotor turns." })).toEqual([
    "null warning said",
  ]);
});

test("the description must use the claims' terms, and each numeral for one thing", () => {
  const prose = "The pump 10 has a rotor 12, and the rotor 12 turns in the pump 10. ".repeat(30);
  expect(under("term-support", PUMP, { description: prose })).toEqual(["1 warning seal"]);
  expect(under("reference-numeral", PUMP, { description: `${prose}The CPU 14, the CPU 14 and the CPUs 14.` })).toEqual(
    [],
  );
  expect(
    under("reference-numeral", PUMP, { description: `${prose}A seal 12 is dry, and the seal 12 is new.` }),
  ).toEqual([expect.stringContaining("seal 12")]);
});
