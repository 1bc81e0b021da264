import { z } from "zod";
import { PatentlabError } from "../errors.js";
import type { WordWeight } from "../models/model.js";
import { validateOptions } from "../validate.js";
import { type ModelOptions, openModel } from "./saved/open-model.js";

export interface TopWordsOptions extends ModelOptions {
  /** Words for each class. Default: 20. */
  top?: number;
}

export interface ClassWords {
  label: string;
  words: WordWeight[];
  generated?: true;
}

const LABELS = ["REJECTED", "ACCEPTED"];

/**
 * The words that speak most for each class.
 *
 * @example
 * for (const { label, words } of await topWords({ name: "g06f" })) console.log(label, words);
 */
export async function topWords(options: TopWordsOptions): Promise<ClassWords[]> {
  const { top } = validateOptions(z.object({ top: z.int().positive().default(20) }), options);
  await using opened = await openModel(options);
  const { model, calibration } = opened.scorer;
  const { settings, generated } = opened.manifest;
  if (!model.topWords || settings.text.length === 0) {
    throw new PatentlabError(
      "usage",
      `"${options.name}" gives no word a weight of its own. Give it an application to explain, or use a sparse text model.`,
    );
  }
  const classes: ClassWords[] = [];
  for (const label of [1, 0]) {
    const words = (await model.topWords(label, top)).map((word) => ({
      ...word,
      weight: calibration.line.slope * word.weight,
    }));
    classes.push({ label: LABELS[label]!, words, ...(generated && { generated }) });
  }
  return classes;
}
