// The files of a saved model that describe its rows: what it said of the test part, and what it learned from.
import { createReadStream, createWriteStream } from "node:fs";
import { readFile, writeFile } from "node:fs/promises";
import { join } from "node:path";
import { createInterface } from "node:readline";
import { pipeline } from "node:stream/promises";
import type { z } from "zod";
import { groupOfId } from "../dataset/split.js";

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
  for await (const line of createInterface(createReadStream(join(folder, HELD_OUT_FILE))))
    rows.push(schema.parse(JSON.parse(line)));
  return rows;
}

/** Keeps the hashes of the ids and texts that a model learned from, so that no later evaluation counts them. */
export async function writeSeen(folder: string, ids: readonly string[], groups: readonly number[]): Promise<void> {
  await writeFile(join(folder, SEEN_FILE), Float64Array.from(new Set([...groups, ...ids.map(groupOfId)])).sort());
}

/** Returns whether the model learned from an application with this id or in this group. */
export async function readSeen(folder: string): Promise<(id: string, group: number) => boolean> {
  const seen = new Set(new Float64Array(new Uint8Array(await readFile(join(folder, SEEN_FILE))).buffer));
  return (id, group) => seen.has(group) || seen.has(groupOfId(id));
}
