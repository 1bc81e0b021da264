import fc from "fast-check";
import { expect, test } from "vitest";
import { jsonEntryItems } from "./read-json.js";

const FILLER = "A rotor blade. ".repeat(80);
const inAscii = (json) => json.replace(/[^\n -~]/g, (one) => `\\u${one.charCodeAt(0).toString(16).padStart(4, "0")}`);

function read(json, takesBytes) {
  return jsonEntryItems(Buffer.from(json), "a.json", { takesBytes }).map(({ encodedDescription, ...item }) =>
    encodedDescription ? { ...item, record: { ...item.record, full_description: String(encodedDescription) } } : item,
  );
}

test("a long description comes as bytes, unescaped", () => {
  const json = inAscii(JSON.stringify({ id: "a", full_description: `${FILLER}"α" ≤ 5\\6\n` }, null, 4));
  const [{ record, encodedDescription }] = jsonEntryItems(Buffer.from(json), "a.json", { takesBytes: true });
  expect(String(encodedDescription)).toBe(`${FILLER}"α" ≤ 5\\6\n`);
  expect(record.full_description).toBeUndefined();
});

test("bytes and strings give the same record", () => {
  const text = fc.string({ unit: fc.oneof(fc.constantFrom(...'"\\/\n\tu0é≤'), fc.string({ unit: "binary" })) });
  fc.assert(
    fc.property(text, text, fc.boolean(), (start, end, ascii) => {
      const record = { id: "a", claims: end, full_description: start + FILLER + end, title: start };
      const json = ascii ? inAscii(JSON.stringify(record, null, 4)) : JSON.stringify(record, null, 4);
      expect(read(json, true)).toEqual(read(json, false));
    }),
    { seed: 1, numRuns: 500 },
  );
});

test.each([
  ["nested", `{"id": "a", "other": {"full_description": "${FILLER}"}, "full_description": "Short."}`],
  ["given twice", `{"id": "a", "full_description": "${FILLER}", "full_description": "Short."}`],
  ["in a list", `[{"id": "a", "full_description": "${FILLER}"}, {"id": "b"}]`],
  ["blank", `{"id": "a", "full_description": "${" ".repeat(2000)}"}`],
  ["badly escaped", `{"id": "a", "full_description": "${FILLER}\\u12g4"}`],
  ["cut short", `{"id": "a", "full_description": "${FILLER}\\`],
])("a description that is %s is read the usual way", (_, json) => {
  expect(read(json, true)).toEqual(read(json, false));
});
