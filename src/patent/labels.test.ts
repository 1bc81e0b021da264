import { expect, test } from "vitest";
import { deriveDecision, outcomeOfStatus, parseDecision } from "./labels.js";

test.each([
  [150, "Patented Case", "granted"],
  [250, "Patent Expired Due to NonPayment of Maintenance Fees Under 37 CFR 1.362", "granted"],
  [161, "Abandoned  --  Failure to Respond to an Office Action", "abandoned"],
  [167, "Abandonment for Failure to Correct Drawings/Oath/NonPub Request", "abandoned"],
  [168, "Expressly Abandoned -- During Examination", "abandoned"],
  [165, "ABANDONED - RESTORED", "pending"],
  [66, "Withdrawn Abandonment, awaiting examiner action", "pending"],
  [61, "Final Rejection Mailed", "pending"],
])("status %i, %s, is %s", (code, words, outcome) => {
  expect([outcomeOfStatus(code), outcomeOfStatus(words)]).toEqual([outcome, outcome]);
});

test("a status that is not the USPTO's implies nothing", () => {
  expect(["Active", "Expired", "Withdrawn"].map(outcomeOfStatus)).toEqual([undefined, undefined, undefined]);
});

test("REJECTED is abandoned after a rejection, or abandoned with no history known", () => {
  expect([true, undefined, false].map((rejection) => deriveDecision("abandoned", false, rejection))).toEqual([
    "REJECTED",
    "REJECTED",
    "PENDING",
  ]);
  expect(deriveDecision("granted", true, true)).toBe("CONT-ACCEPTED");
  expect(deriveDecision("pending", true, true)).toBe("CONT-PENDING");
});

test("a decision may be spelled loosely, but not as a number", () => {
  expect([" cont_rejected", "Granted", "1"].map(parseDecision)).toEqual(["CONT-REJECTED", "ACCEPTED", undefined]);
});
