// The files of a saved model that describe its rows: what it said of the test part, and what it learned from.
import { createReadStream, createWriteStream } from "node:fs";
import { readFile, writeFile } from "node:fs/promises";
import { join } from "node:path";
import { createInterface } from "node:readline";
import { pipeline } from "node:stream/promises";
import type * as z from "zod";
import { damaged, readStored } from "../../workspace/stored.js";
import { ExaminerDirectory } from "../dataset/filing.js";
import type { Dataset } from "../dataset/parts.js";
import { type Profile, profileOf, profileSchema } from "../dataset/profile.js";
import { groupOfId } from "../dataset/split.js";

const PROFILE_FILE = "profile.json";
const HELD_OUT_FILE = "held-out.jsonl";
const SEEN_FILE = "seen.f64";

export async function writeHeldOut(folder: string, rows: readonly object[]): Promise<void> {
  await pipeline(
    rows.map((row) => `${JSON.stringify(row)}\n`),
    createWriteStream(join(folder, HELD_OUT_FILE)),
  );
}

export async function readHeldOut<T>(folder: string, schema: z.ZodType<T>): Promise<T[]> {
  const rows: T[] = [];
  const path = join(folder, HELD_OUT_FILE);
  for await (const line of createInterface(createReadStream(path))) {
    try {
      rows.push(schema.parse(JSON.parse(line)));
    } catch {
      throw damaged(path, `line ${rows.length + 1} is malformed`);
    }
  }
  return rows;
}

/** Keeps a sketch of what a model learned from, and the hashes of its ids and texts, which no evaluation counts. */
export async function writeLearned(folder: string, dataset: Dataset<unknown> | undefined): Promise<void> {
  const parts = dataset ? [dataset.train, dataset.validation] : [];
  const cases = parts.flatMap((part) => part.cases);
  const hashes = [...parts.flatMap(({ groups }) => [...groups]), ...cases.map(({ id }) => groupOfId(id))];
  await writeFile(join(folder, SEEN_FILE), Float64Array.from(new Set(hashes)).sort());

  const filings = cases.map(({ filing }) => filing);
  const examiners = new ExaminerDirectory();
  for (const examiner of new Set(filings.flatMap(({ examiner }) => examiner ?? [])))
    examiners.add(examiner, [...dataset!.spellings.get(examiner)!]);
  const profile = profileOf({ filings, texts: dataset?.train.inputs.texts ?? {} }, examiners);
  await writeFile(join(folder, PROFILE_FILE), JSON.stringify(profile));
}

export function readProfile(folder: string): Promise<Profile> {
  return readStored(join(folder, PROFILE_FILE), profileSchema);
}

/** Returns whether the model learned from an application with this id or in this group. */
export async function readSeen(folder: string): Promise<(id: string, group: number) => boolean> {
  const bytes = new Uint8Array(await readFile(join(folder, SEEN_FILE)));
  if (bytes.length % 8 !== 0) throw damaged(join(folder, SEEN_FILE), "it is too short");
  const seen = new Set(new Float64Array(bytes.buffer));
  return (id, group) => seen.has(group) || seen.has(groupOfId(id));
}
