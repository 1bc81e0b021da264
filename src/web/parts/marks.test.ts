import fc from "fast-check";
import { expect, test } from "vitest";
import { placesOf, stretchesOf } from "./marks.js";

test("stretches join up to the text, and each mark covers just its span", () => {
  const text = "the rotor of the pump turns";
  const mark = fc
    .tuple(fc.nat(text.length), fc.nat(text.length))
    .map((ends) => ({ start: Math.min(...ends), end: Math.max(...ends), kind: "", id: "x" }));
  fc.assert(
    fc.property(fc.array(mark), (marks) => {
      const stretches = stretchesOf(text, marks);
      const textOf = (own) => own.map((stretch) => stretch.text).join("");
      expect(textOf(stretches)).toBe(text);
      expect(stretches.flatMap(({ ids }) => ids)).toHaveLength(marks.length);
      for (const one of marks)
        expect(textOf(stretches.filter((stretch) => stretch.marks.includes(one)))).toBe(text.slice(one.start, one.end));
    }),
    { seed: 1 },
  );
});

test("a word is found whole, in any case, and its signs are no pattern", () => {
  expect(placesOf("demand score", "Demand-score, demand scores")).toEqual([{ start: 0, end: 12 }]);
  expect(placesOf("c++", "ccc c++")).toEqual([{ start: 4, end: 7 }]);
});
