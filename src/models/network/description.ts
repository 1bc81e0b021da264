// network.json: what a saved network needs beside its weights, and a checksum of every other file in its folder.
import { createReadStream } from "node:fs";
import { readdir, readFile, writeFile } from "node:fs/promises";
import { join } from "node:path";
import { crc32 } from "node:zlib";
import { z } from "zod";
import { messageOf, PatentlabError } from "../../errors.js";
import { columnsSchema } from "./metadata.js";

const FORMAT_VERSION = 1;
const FILE = "network.json";

const descriptionSchema = z.object({
  classCount: z.int().positive(),
  embeddingWidth: z.int().positive(),
  mlpWidth: z.int().positive(),
  columns: columnsSchema,
});

const fileSchema = descriptionSchema.extend({
  version: z.literal(FORMAT_VERSION),
  checksums: z.record(z.string().regex(/^\w[\w.-]*$/), z.int()),
});

export type Description = z.infer<typeof descriptionSchema>;

async function checksumOf(file: string): Promise<number> {
  let sum = 0;
  for await (const chunk of createReadStream(file, { highWaterMark: 2 ** 20 })) sum = crc32(chunk, sum);
  return sum;
}

/** Call it last, when the other files are in place. */
export async function writeDescription(folder: string, description: Description): Promise<void> {
  const checksums: Record<string, number> = {};
  for (const name of (await readdir(folder)).sort()) checksums[name] = await checksumOf(join(folder, name));
  await writeFile(join(folder, FILE), JSON.stringify({ version: FORMAT_VERSION, ...description, checksums }));
}

export async function readDescription(folder: string): Promise<Description> {
  try {
    const stated = JSON.parse(await readFile(join(folder, FILE), "utf8"));
    if (stated?.version > FORMAT_VERSION) {
      throw new PatentlabError(
        "storage",
        `${join(folder, FILE)} has format ${stated.version}, from a newer patentlab. Upgrade patentlab to use this model.`,
      );
    }
    const saved = fileSchema.safeParse(stated).data;
    if (!saved) throw new Error(`${FILE} does not describe a network`);
    for (const [name, sum] of Object.entries(saved.checksums)) {
      if ((await checksumOf(join(folder, name))) !== sum) throw new Error(`${name} does not match its checksum`);
    }
    return descriptionSchema.parse(saved);
  } catch (error) {
    if (error instanceof PatentlabError) throw error;
    throw new PatentlabError(
      "storage",
      `${folder}: the network is damaged (${messageOf(error)}). Copy the model again, or train it again.`,
      { cause: error },
    );
  }
}
