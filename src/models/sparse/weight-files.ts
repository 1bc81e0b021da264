// A saved sparse model is two files. terms.json has the version, the words and the sizes. weights.bin has little-endian
// arrays (the bias, the weights, then each section's pairs and IDF), and last a CRC-32 of both files.
import { readFile, writeFile } from "node:fs/promises";
import { join } from "node:path";
import { crc32 } from "node:zlib";
import { z } from "zod";
import { messageOf, PatentlabError } from "../../errors.js";
import { Terms } from "../../features/terms.js";
import { TextFeatures, WEIGHTINGS, type Weighting } from "../../features/text-features.js";
import { MAX_WORDS } from "../../features/vocabulary.js";
import { MAX_PAIRS } from "../../features/word-pairs.js";
import { SECTIONS, type Section } from "../../patent/application.js";
import { type Linear, outputCount } from "./linear.js";

const VERSION = 1;
const TERMS_FILE = "terms.json";
const WEIGHTS_FILE = "weights.bin";

export interface SavedModel {
  features: TextFeatures;
  linear: Linear;
  details: Readonly<Record<string, number>>;
}

const headerSchema = z.object({
  version: z.literal(VERSION),
  weighting: z.enum(WEIGHTINGS),
  classCount: z.int().positive(),
  weightBits: z.literal([32, 64]),
  details: z.record(z.string(), z.number()),
  // No word holds a space, and one string parses much faster than a list.
  sections: z.array(z.object({ section: z.enum(SECTIONS), words: z.string(), pairs: z.int().min(0).max(MAX_PAIRS) })),
});

export async function writeWeights(folder: string, { features, linear, details }: SavedModel): Promise<void> {
  const header = JSON.stringify({
    version: VERSION,
    weighting: features.weighting,
    classCount: linear.classCount,
    weightBits: linear.weights instanceof Float32Array ? 32 : 64,
    details,
    sections: features.sections.map(({ section, terms }) => ({
      section,
      words: terms.words.join(" "),
      pairs: terms.pairs.length / 2,
    })),
  } satisfies z.input<typeof headerSchema>);
  const parts = [linear.bias, linear.weights, ...features.sections.flatMap(({ terms, idf }) => [terms.pairs, idf])]
    .filter((array) => array.length > 0)
    .map((array) => Buffer.from(array.buffer, array.byteOffset, array.byteLength));
  const checksum = Buffer.alloc(4);
  checksum.writeUInt32LE(parts.reduce((sum, part) => crc32(part, sum), crc32(header)));
  await writeFile(join(folder, TERMS_FILE), header);
  await writeFile(join(folder, WEIGHTS_FILE), [...parts, checksum]);
}

/** Reads a model, and refuses one that does not have this weighting and these sections. */
export async function readWeights(folder: string, weighting: Weighting, text: readonly Section[]): Promise<SavedModel> {
  try {
    const [json, bytes] = await Promise.all([readFile(join(folder, TERMS_FILE)), readFile(join(folder, WEIGHTS_FILE))]);
    const saved = parse(json, bytes, folder);
    const sections = saved.features.sections.map(({ section }) => section);
    if (saved.features.weighting !== weighting || sections.toSorted().join() !== text.toSorted().join()) {
      throw new Error(`${TERMS_FILE} belongs to another model`);
    }
    return saved;
  } catch (error) {
    if (error instanceof PatentlabError) throw error;
    throw new PatentlabError(
      "storage",
      `${folder}: the model's weights are damaged (${messageOf(error)}). Copy the model again, or train it again.`,
      { cause: error },
    );
  }
}

function parse(json: Buffer, bytes: Buffer, folder: string): SavedModel {
  const stated = JSON.parse(json.toString());
  if (typeof stated?.version === "number" && stated.version > VERSION) {
    throw new PatentlabError(
      "storage",
      `${join(folder, TERMS_FILE)} has format ${stated.version}, from a newer patentlab. Upgrade patentlab to use this model.`,
    );
  }
  const header = headerSchema.safeParse(stated).data;
  if (!header) throw new Error(`${TERMS_FILE} does not describe a sparse model`);
  const end = bytes.length - 4;
  if (end <= 0 || crc32(bytes.subarray(0, end), crc32(json)) !== bytes.readUInt32LE(end)) {
    throw new Error(`${TERMS_FILE} and ${WEIGHTS_FILE} do not match their checksum`);
  }

  const { weighting, classCount, weightBits, details } = header;
  const lists = header.sections.map(({ words }) => (words === "" ? [] : words.split(" ")));
  const featureCount = header.sections.reduce((sum, { pairs }, i) => sum + lists[i]!.length + pairs, 0);
  // The widest numbers come first, so every array is aligned if the first one is.
  const aligned = bytes.byteOffset % 8 === 0 ? bytes : new Uint8Array(bytes);
  let at = 0;
  function take<T extends ArrayBufferView>(
    Type: { new (buffer: ArrayBufferLike, offset: number, length: number): T; BYTES_PER_ELEMENT: number },
    length: number,
  ): T {
    const start = at;
    at += length * Type.BYTES_PER_ELEMENT;
    if (at > end) throw new Error(`${WEIGHTS_FILE} is too short`);
    return new Type(aligned.buffer, aligned.byteOffset + start, length);
  }
  const bias = take(Float64Array, outputCount(classCount));
  const weightCount = featureCount * bias.length;
  const weights = weightBits === 32 ? take(Float32Array, weightCount) : take(Float64Array, weightCount);
  const sections = header.sections.map(({ section, pairs }, i) => {
    const terms = new Terms(lists[i]!, take(Int32Array, 2 * pairs));
    if (terms.words.length > MAX_WORDS || !allWithin(terms.pairs, 0, terms.words.length - 1)) {
      throw new Error(`the terms of the ${section} are out of range`);
    }
    return { section, terms, idf: take(Float32Array, weighting === "tfidf" ? terms.size : 0) };
  });
  if (at < end) throw new Error(`${WEIGHTS_FILE} is too long`);
  const finite = [bias, weights].every((array) => allWithin(array, -Number.MAX_VALUE, Number.MAX_VALUE));
  if (!finite || !sections.every(({ idf }) => allWithin(idf, 1, Number.MAX_VALUE))) {
    throw new Error(`${WEIGHTS_FILE} holds a number that is out of range`);
  }
  return { features: new TextFeatures(weighting, sections), linear: { classCount, bias, weights }, details };
}

function allWithin(numbers: Int32Array | Float32Array | Float64Array, least: number, most: number): boolean {
  for (let i = 0; i < numbers.length; i++) if (!(numbers[i]! >= least && numbers[i]! <= most)) return false;
  return true;
}
