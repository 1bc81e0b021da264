import { writeFileSync } from "node:fs";
import { join } from "node:path";
import { readTable } from "../../src/sources/tables/read-table.js";
import { temporaryFolder } from "./folders.js";

/** All that `readTable` gives for a file: its items, sorted by kind too, and its notes and warnings. */
export async function readWhole(path, options = {}) {
  const [items, messages] = [[], []];
  const onProgress = (event) => messages.push(event.message);
  for await (const batch of readTable(path, { onProgress, ...options })) items.push(...batch);
  const records = items.filter((item) => item.type === "record").map((item) => item.record);
  return { items, records, bad: items.filter((item) => item.type === "bad"), messages };
}

let folder: string | undefined;

/** The same for a file with this content. */
export function readContent(content, options = {}, name = "table") {
  folder ??= temporaryFolder();
  writeFileSync(join(folder, name), content);
  return readWhole(join(folder, name), options);
}
