// What the fine-tuning suites share.
import { writeFileSync } from "node:fs";
import { join } from "node:path";
import { readRecords } from "./harness.js";

/** The default batch size for a cohort of under 5,000 rows. */
export const BATCH_SIZE = 16;

/** Writes one section of some real records to a JSON file in `folder`, and returns its path. */
export function writeTexts(folder, records, section, count = undefined) {
  const texts = readRecords(records).flatMap((record) => record[section] || []);
  const file = join(folder, `${section}.json`);
  writeFileSync(
    file,
    JSON.stringify(Array.from({ length: count ?? texts.length }, (_, row) => texts[row % texts.length])),
  );
  return file;
}
