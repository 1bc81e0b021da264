// network.json: what a saved network needs beside its weights.
import { writeFile } from "node:fs/promises";
import { join } from "node:path";
import * as z from "zod";
import { readStored } from "../../workspace/stored.js";
import { columnsSchema } from "./metadata.js";

const FORMAT_VERSION = 1;
const FILE = "network.json";

const descriptionSchema = z.object({
  classCount: z.int().positive(),
  embeddingWidth: z.int().positive(),
  mlpWidth: z.int().positive(),
  columns: columnsSchema,
  frozen: z.boolean(),
});

export type Description = z.infer<typeof descriptionSchema>;

export function writeDescription(folder: string, description: Description): Promise<void> {
  return writeFile(join(folder, FILE), JSON.stringify({ version: FORMAT_VERSION, ...description }));
}

export function readDescription(folder: string): Promise<Description> {
  return readStored(join(folder, FILE), descriptionSchema, FORMAT_VERSION);
}
