// A saved sparse model is two files. terms.json has the version, the words and the sizes. weights.bin has little-endian
// arrays: the bias, the weights, then each section's pairs and IDF. The model's manifest holds their checksums.
import { writeFile } from "node:fs/promises";
import { join } from "node:path";
import * as z from "zod";
import { Terms } from "../../features/terms.js";
import { TextFeatures, WEIGHTINGS, type Weighting } from "../../features/text-features.js";
import { MAX_WORDS } from "../../features/vocabulary.js";
import { MAX_PAIRS } from "../../features/word-pairs.js";
import { SECTIONS, type Section } from "../../patent/application.js";
import { damaged, readStored, StoredArrays, writeArrays } from "../../workspace/stored.js";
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
  await writeFile(join(folder, TERMS_FILE), header);
  const termArrays = features.sections.flatMap(({ terms, idf }) => [terms.pairs, idf]);
  await writeArrays(join(folder, WEIGHTS_FILE), [linear.bias, linear.weights, ...termArrays]);
}

/** Reads a model, and refuses one that does not have this weighting and these sections. */
export async function readWeights(folder: string, weighting: Weighting, text: readonly Section[]): Promise<SavedModel> {
  const termsPath = join(folder, TERMS_FILE);
  const header = await readStored(termsPath, headerSchema, VERSION);
  const read = header.sections.map(({ section }) => section);
  if (header.weighting !== weighting || read.toSorted().join() !== text.toSorted().join()) {
    throw damaged(termsPath, "it belongs to another model");
  }
  const { classCount, weightBits, details } = header;
  const lists = header.sections.map(({ words }) => (words === "" ? [] : words.split(" ")));
  if (lists.some((words) => words.length > MAX_WORDS)) throw damaged(termsPath, "it has too many words");
  const featureCount = header.sections.reduce((sum, { pairs }, i) => sum + lists[i]!.length + pairs, 0);

  const arrays = await StoredArrays.read(join(folder, WEIGHTS_FILE));
  const bias = arrays.take(Float64Array, outputCount(classCount));
  const weightCount = featureCount * bias.length;
  const weights = weightBits === 32 ? arrays.take(Float32Array, weightCount) : arrays.take(Float64Array, weightCount);
  const sections = header.sections.map(({ section, pairs }, i) => {
    const terms = new Terms(lists[i]!, arrays.take(Int32Array, 2 * pairs, 0, lists[i]!.length - 1));
    return { section, terms, idf: arrays.take(Float32Array, weighting === "tfidf" ? terms.size : 0, 1) };
  });
  arrays.end();
  return { features: new TextFeatures(weighting, sections), linear: { classCount, bias, weights }, details };
}
