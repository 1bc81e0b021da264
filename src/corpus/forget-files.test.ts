import { readdirSync, rmSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { expect, test } from "vitest";
import { temporaryFolder } from "../../test/support/folders.js";
import { collect, workspaceWith, writeJsonLines } from "../../test/support/generated.js";
import { openCorpus } from "./corpus.js";
import { forgetFiles } from "./forget-files.js";
import { importFiles } from "./import-files.js";
import { getApplication, listApplications } from "./list-applications.js";

const KEPT = [{ application_number: "14000001", abstract: "A rotor." }];

test("leaves the corpus that the other files alone would make, and the file can be imported again", async () => {
  const workspace = await workspaceWith(KEPT);
  const { fingerprint } = await openCorpus(workspace);
  const wrong = writeJsonLines([
    { ...KEPT[0], claims: "1. A rotor.", decision: "REJECTED" },
    { id: "stray", title: "A seal" },
  ]);
  await importFiles({ workspace, paths: [wrong] });
  const earlierReader = await openCorpus(workspace);
  expect(await forgetFiles({ workspace, paths: [wrong] })).toEqual({ records: 2, applications: 1, fingerprint });
  expect(await getApplication({ workspace, id: "14000001" })).toMatchObject({
    abstract: "A rotor.",
    claims: null,
    decision: null,
  });
  expect((await earlierReader.find("14000001")).claims).toBe("1. A rotor.");
  expect((await importFiles({ workspace, paths: [wrong] })).applications).toBe(2);
});

test("takes single documents out together or not at all, down to an empty corpus", async () => {
  const [workspace, folder] = [temporaryFolder(), temporaryFolder()];
  for (const id of ["a", "b"]) writeFileSync(join(folder, `${id}.json`), JSON.stringify({ id, abstract: "A rotor." }));
  await importFiles({ workspace, paths: [folder] });
  await expect(forgetFiles({ workspace, paths: [join(folder, "a.json")] })).rejects.toThrow(/b\.json/);
  await expect(forgetFiles({ workspace, paths: [`${folder}x`] })).rejects.toMatchObject({ code: "not-found" });
  expect(await forgetFiles({ workspace, paths: [folder] })).toMatchObject({ records: 2, applications: 0 });
  expect(await collect(listApplications({ workspace }))).toEqual([]);
});

test("a corpus that has lost its manifest is not taken for an empty one, and swept", async () => {
  const workspace = await workspaceWith(KEPT);
  rmSync(join(workspace, "corpus/manifest.json"));
  await expect(importFiles({ workspace, paths: [writeJsonLines(KEPT)] })).rejects.toThrow(
    "manifest.json is damaged: it is missing",
  );
  expect(readdirSync(join(workspace, "corpus/text"))).toHaveLength(1);
});
