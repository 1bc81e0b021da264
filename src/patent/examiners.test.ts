import { expect, test } from "vitest";
import { examinerNameKey, parseExaminerName } from "./examiners.js";

test.each([
  ["LAM, HUNG Q", { last: "LAM", first: "HUNG", middle: "Q" }],
  ["DE  LA PENA, ANA MARIA B", { last: "DE LA PENA", first: "ANA", middle: "MARIA B" }],
  ["Hung Q. Lam", { last: "Lam", first: "Hung", middle: "Q." }],
  ["Lam", { last: "Lam" }],
  ["CENTRAL, DOCKET", undefined],
  [" , ", undefined],
])("%s is read", (text, name) => expect(parseExaminerName(text)).toEqual(name));

test("spellings of one name share a key, and another middle initial does not", () => {
  const keys = ["O'NEIL-PEÑA, ANA MARIA", "Oneil Pena, Ana M.", "ONEIL PENA, ANA B"].map((text) =>
    examinerNameKey(parseExaminerName(text)),
  );
  expect(keys).toEqual(["ONEILPENA, ANA M", "ONEILPENA, ANA M", "ONEILPENA, ANA B"]);
});
