import { writeFileSync } from "node:fs";
import { join } from "node:path";
import { text } from "node:stream/consumers";
import { expect, test } from "vitest";
import { temporaryFolder } from "../../test/support/folders.js";
import { zipOf } from "../../test/support/uspto.js";
import { zipEntries } from "./zip.js";

async function unpack(bytes) {
  const path = join(temporaryFolder(), "a.zip");
  writeFileSync(path, bytes);
  const found = [];
  for await (const { name, size, open } of zipEntries(path)) found.push([name, size, await text(await open())]);
  return found;
}

test("gives files in order, without folders", async () => {
  expect(await unpack(zipOf({ "b.xml": "one", "d/": "", "d/a.csv": "four" }))).toEqual([
    ["b.xml", 3, "one"],
    ["d/a.csv", 4, "four"],
  ]);
});

test.each([
  ["a cut file", zipOf({ a: "text" }).subarray(0, 40), /a\.zip: not a whole, sound zip/],
  ["a wrong checksum", zipOf({ a: "text" }, { checksum: 1 }), /a\.zip, a: .*checksum is wrong/],
  ["more bytes than stated", zipOf({ a: "text" }, { size: 2 }), /too many bytes/],
  ["a bomb", zipOf({ a: "text" }, { size: 4e9 }), /past the limit of 200 times/],
  ["a path out of the archive", zipOf({ "../a": "text" }), /invalid relative path/],
  ["encryption", zipOf({ a: "text" }, { flags: 1 }), /encrypted/],
])("refuses %s", async (_, bytes, message) => {
  await expect(unpack(bytes)).rejects.toMatchObject({ code: "input", message: expect.stringMatching(message) });
});
