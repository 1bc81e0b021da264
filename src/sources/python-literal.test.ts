import fc from "fast-check";
import { expect, test } from "vitest";
import { parseList } from "./python-literal.js";

test.each([
  [String.raw`['a', "O'Brien", 'x\'y\n\xa0\U0001f600']`, ["a", "O'Brien", "x'y\n\u00a0😀"]],
  ["['a' 'b'\n 'None']", ["a", "b", "None"]],
  ["[{'city': None, 'n': nan}\n {'ok': True}]", [{ city: null, n: null }, { ok: true }]],
  ["['a", undefined],
  ["['a]", undefined],
  ["[0001] A rotor [sic]", undefined],
])("%s", (text, list) => expect(parseList(text)).toEqual(list));

test("JSON is read as JSON", () => {
  fc.assert(
    fc.property(fc.array(fc.string({ unit: "binary" })), (list) => {
      expect(parseList(JSON.stringify(list))).toEqual(list);
    }),
    { seed: 1 },
  );
});

test("a long list is read, and a million brackets are not", () => {
  expect(parseList(`[${"'a' ".repeat(100_000)}]`)).toHaveLength(100_000);
  expect(parseList("[".repeat(1e6) + "]".repeat(1e6))).toBeUndefined();
});
