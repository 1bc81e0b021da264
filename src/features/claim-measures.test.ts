import fc from "fast-check";
import { expect, test } from "vitest";
import { CLAIM_MEASURES } from "../patent/claims/measure-names.js";
import { generateApplications } from "../sources/generator/generate-applications.js";
import { measureClaims } from "./claim-measures.js";

test("measures a set that can be counted by eye", () => {
  const text = `1-2. (canceled)
    3. A small pump comprising: a rotor; a seal; and means for turning the rotor.
    4. The pump of claim 3, wherein it hums.
    5. The pump of claim 3 or 4, wherein it turns.
    6. (canceled)
    7. An alloy consisting of a metal selected from the group of tins.
    8. Method of casting, characterized in that it rains.
    9. A kit comprising the pump of claim 3.`;
  expect(measureClaims(text)).toEqual({
    claims: 6,
    independentClaims: 3,
    canceledClaims: 3,
    multipleDependentClaims: 1,
    incorporatingClaims: 1,
    firstClaimWords: 14,
    firstClaimDistinctWords: 11,
    firstClaimPreambleWords: 3,
    firstClaimElements: 3,
    shortestIndependentWords: 8,
    meanIndependentWords: (14 + 12 + 8) / 3,
    meanDependentWords: (8 + 10 + 8) / 3,
    meanIndependentElements: (3 + 1 + 1) / 3,
    treeDepth: 2,
    meanDepth: (1 + 2 + 1) / 6,
    treeBreadth: 3,
    categories: 4,
    processShare: 1 / 3,
    machineShare: 1 / 3,
    manufactureShare: 0,
    compositionShare: 1 / 3,
    closedTransitionShare: 1 / 3,
    meansPlusFunctionClaims: 1,
    markushClaims: 1,
    twoPartClaims: 1,
  });
});

test("where no claim is independent, the first stands in, and a loop has a finite depth", () => {
  const measures = measureClaims("1. The pump of claim 2, dried. 2. The pump of claim 1, wherein it hums.");
  expect(measures).toMatchObject({ independentClaims: 1, firstClaimWords: 6, meanDependentWords: 8, treeDepth: 2 });
});

test.each([
  ["no text", ""],
  ["prose", "To be supplied."],
  ["only cancelled claims", "1-20. (canceled)"],
  ["a text past the limit", `1. A pump${" ".repeat(5_000_000)}`],
])("gives nothing for %s", (_name, text) => {
  expect(measureClaims(text)).toBeUndefined();
});

test("every measure is a finite number, whatever follows the claim's number", () => {
  const property = fc.property(fc.string({ unit: "grapheme" }), (rest) => {
    const measures = measureClaims(`1. A${rest}`);
    expect(Object.keys(measures)).toEqual(Object.keys(CLAIM_MEASURES));
    expect(Object.values(measures).every((value) => Number.isFinite(value) && value >= 0)).toBe(true);
  });
  fc.assert(property, { seed: 1729 });
});

test("the first claim's words are those that the generator planted its effect on", () => {
  for (const { application, truth } of generateApplications({ count: 200, seed: 1, effects: { claimLength: 1 } })) {
    expect(measureClaims(application.claims).firstClaimWords).toBeCloseTo(85 * 2 ** truth.claimLength);
  }
});
