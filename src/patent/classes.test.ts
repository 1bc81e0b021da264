import fc from "fast-check";
import { expect, test } from "vitest";
import { classLevels, compactClassCode, parseClassCode } from "./classes.js";

test.each(["G06F 17/30", "g06f-17/30", "G06F017/30", "G06F 17/30 (2006.01)", "G06F17/30 20060101", "G06F0017300000"])(
  "%s is G06F17/30",
  (text) => expect(parseClassCode(text)).toBe("G06F17/30"),
);

test.each(["G", "G06", "G06F", "G06F1730", "Y02E10/50", "A61K2035/124"])("%s stays", (code) => {
  expect(parseClassCode(code)).toBe(code);
});

test.each(["", "Z06F", "G6F17/30", "707/3", "G06F17/30x"])("%j is no code", (text) => {
  expect(parseClassCode(text)).toBeUndefined();
});

test("the main group is given only where it can be known", () => {
  expect(classLevels("G06F17/30")).toEqual(["G", "G06", "G06F", "G06F17/00"]);
  expect(classLevels("G06F1730")).toEqual(["G", "G06", "G06F"]);
  expect(classLevels("G06F316")).toEqual(["G", "G06", "G06F", "G06F3/00"]);
  expect(classLevels("G06")).toEqual(["G", "G06"]);
});

test("a code and HUPD's spelling of it compare equal, and never disagree on a level", () => {
  fc.assert(
    fc.property(fc.stringMatching(/^[A-H]\d\d[A-Z][1-9]\d{0,3}\/\d{2,6}$/), (code) => {
      const compact = parseClassCode(code.replace("/", ""));
      expect(compactClassCode(parseClassCode(code))).toBe(compact);
      expect(classLevels(code)).toEqual(expect.arrayContaining(classLevels(compact)));
    }),
    { seed: 1 },
  );
});
