// Whether a model can do what a recipe asks of it.
import { PatentlabError } from "../errors.js";
import { findEstimator } from "../models/registry.js";
import { tuningSchema } from "../models/tuning.js";
import { flagOf } from "../validate.js";
import type { Recipe } from "./train-options.js";

function refuse(message: string): never {
  throw new PatentlabError("usage", message);
}

/** Refuses any tuning option of the recipe but those `allowed`. */
function checkTuning(model: string, recipe: Recipe, allowed: readonly string[]): void {
  const stray = Object.keys(tuningSchema.shape).find((option) => option in recipe && !allowed.includes(option));
  if (stray) refuse(`${flagOf(stray)} means nothing to ${model}. Leave it out, or choose another --model.`);
}

/** For a model of the registry. */
export async function checkClassifier(model: string, recipe: Recipe): Promise<{ needsRuntime: boolean }> {
  const { text, meta } = recipe;
  const estimator = await findEstimator(model);
  const member =
    recipe.with !== undefined && estimator.tuning.includes("with") ? await findEstimator(recipe.with) : undefined;
  if (member && (!member.needsRuntime || member.text === "none")) {
    refuse(`--with takes a network that reads text, such as distilbert, not ${recipe.with}.`);
  }
  checkTuning(model, recipe, [...estimator.tuning, ...(member?.tuning ?? [])]);

  const field = meta?.find((asked) => !estimator.meta.includes(asked));
  if (field) refuse(`${model} cannot read the ${field} field. Leave it out of --meta, or choose another --model.`);
  if (text?.length === 0 && (estimator.text === "required" || member)) {
    refuse(`${recipe.with ?? model} needs text. For metadata alone, use --model ensemble or metadata-mlp.`);
  }
  if (text?.length && estimator.text === "none") refuse(`${model} reads no text. Leave --text out.`);
  if (meta?.length === 0 && (text?.length === 0 || estimator.text === "none")) {
    refuse("With neither text nor metadata there is nothing to learn from. Give --text or --meta.");
  }
  return { needsRuntime: estimator.needsRuntime || member !== undefined };
}

/** For a task with models of its own, which read text alone. */
export function checkTextModel(
  model: string,
  models: readonly string[],
  recipe: Recipe,
  tuning: readonly string[],
): void {
  if (!models.includes(model)) refuse(`${model} is no model for ${recipe.task}. Choose one of: ${models.join(", ")}.`);
  if (recipe.meta?.length || recipe.text?.length === 0)
    refuse(`${model} reads text alone. Leave --meta out, and give --text a section.`);
  checkTuning(model, recipe, tuning);
}
