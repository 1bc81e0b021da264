import * as z from "zod";
import { PatentlabError } from "../errors.js";
import { validateOptions } from "../validate.js";
import { type ModelOptions, openModel } from "./saved/open-model.js";
import type { ClassWords } from "./task.js";

export interface TopWordsOptions extends ModelOptions {
  /** Words for each class. Default: 20. */
  top?: number;
  /** Only this class. Default: the ten commonest. */
  label?: string;
}

/**
 * The words that speak most for each class.
 *
 * @example
 * for (const { label, words } of await topWords({ name: "g06f" })) console.log(label, words);
 */
export async function topWords(options: TopWordsOptions): Promise<ClassWords[]> {
  const { top } = validateOptions(z.object({ top: z.int().positive().default(20) }), options);
  await using model = await openModel(options);
  const { settings, generated } = model.info;
  if (!model.predictor.topWords || settings.text.length === 0) {
    throw new PatentlabError(
      "usage",
      `"${options.name}" gives no word a weight of its own. Give it an application to explain, or use a sparse text model.`,
    );
  }
  return (await model.predictor.topWords(top, options.label)).map((words) => ({
    ...words,
    ...(generated && { generated }),
  }));
}
