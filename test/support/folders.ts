import { existsSync, mkdtempSync, rmSync } from "node:fs";
import { tmpdir } from "node:os";
import { join, resolve } from "node:path";
import { afterAll } from "vitest";

const made = [];
afterAll(() => {
  for (const folder of made.splice(0)) rmSync(folder, { recursive: true, force: true });
});

/** An empty folder that is removed when the test file ends. */
export function temporaryFolder() {
  made.push(mkdtempSync(join(tmpdir(), "patentlab-test-")));
  return made.at(-1);
}

/** A path among the real records that `npm run test:data` reads. */
export function dataPath(...parts) {
  const root = process.env.PATENTLAB_DATA;
  if (!root || !existsSync(root)) throw new Error("Set PATENTLAB_DATA to the folder of real records.");
  return resolve(root, ...parts);
}
