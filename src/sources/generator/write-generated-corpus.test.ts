import { readdirSync, readFileSync } from "node:fs";
import { join } from "node:path";
import { text } from "node:stream/consumers";
import { gunzipSync } from "node:zlib";
import { extract } from "tar-stream";
import { expect, test } from "vitest";
import { temporaryFolder } from "../../../test/support/folders.js";
import { writeGeneratedCorpus } from "./write-generated-corpus.js";

async function written(name, options) {
  const path = join(temporaryFolder(), name);
  await writeGeneratedCorpus(path, options);
  return readFileSync(path);
}

test("an archive has HUPD's layout, the records of the JSON Lines file, and the same bytes each time", async () => {
  const options = { count: 450, seed: 3 };
  const lines = (await written("a.jsonl", options)).toString().trimEnd().split("\n");
  const archive = await written("a.tar.gz", options);
  const entries = extract();
  entries.end(gunzipSync(archive));
  const files = [];
  for await (const entry of entries) files.push([entry.header.name, await text(entry)]);

  expect(lines).toHaveLength(450);
  const nameOf = (record) => `${record.filing_date.slice(0, 4)}/${record.application_number}.json`;
  expect(files).toEqual(lines.map((line) => [nameOf(JSON.parse(line)), line]));
  expect(archive.equals(await written("b.tgz", options))).toBe(true);
});

test("values are spelled as in HUPD", async () => {
  expect(JSON.parse(await written("a.jsonl", { count: 1, seed: 3 }))).toMatchObject({
    publication_number: expect.stringMatching(/^US\d{11}A1-\d{8}$/),
    filing_date: expect.stringMatching(/^\d{8}$/),
    main_ipcr_label: expect.stringMatching(/^[A-H]\d\d[A-Z]\d+$/),
    examiner_id: expect.stringMatching(/^\d+\.0$/),
    examiner_name_middle: "",
    generated: true,
  });
});

test.each(["a.jsonl", "a.tar.gz"])("stopping leaves no %s behind", async (name) => {
  const folder = temporaryFolder();
  const stop = new AbortController();
  const options = { count: 5000, seed: 1, signal: stop.signal, onProgress: () => stop.abort() };
  await expect(writeGeneratedCorpus(join(folder, name), options)).rejects.toMatchObject({ code: "cancelled" });
  expect(readdirSync(folder)).toEqual([]);
});

test("an unknown extension and a missing folder are named", async () => {
  await expect(written("a.csv", { count: 1, seed: 1 })).rejects.toThrow("End the name in .tar.gz or .jsonl");
  await expect(written("missing/a.jsonl", { count: 1, seed: 1 })).rejects.toMatchObject({ code: "storage" });
});
