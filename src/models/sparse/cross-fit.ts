// The text members of a stack. Terms and their IDF come from the text of all the rows; labels never cross a fold.
import type { Examples } from "../../features/inputs.js";
import { Spool } from "../../features/spool.js";
import type { Section } from "../../patent/application.js";
import type { FitContext, Model, ModelSettings } from "../model.js";
import { NaiveBayesTrainer } from "./naive-bayes.js";
import { TfidfTrainer } from "./tfidf.js";
import { TrainingSet } from "./training-set.js";

export interface SectionModel {
  /** The model's name in the registry. */
  name: string;
  model: Model;
  /** The training rows' log probabilities, `rows × classCount`, each from a fit without the row's fold. */
  outOfFold: Float64Array;
}

/**
 * Fits `tfidf` and `bernoulli-nb` to one section, reading its text once. `folds` gives each training row's fold. C is
 * chosen by the log loss of the out-of-fold and validation rows together, and `validation` may be empty.
 */
export async function fitSectionModels(
  train: Examples,
  validation: Examples,
  section: Section,
  folds: Uint8Array,
  settings: ModelSettings,
  context: FitContext,
): Promise<SectionModel[]> {
  using spool = new Spool(context.folder);
  const set = new TrainingSet(train, validation, settings.balance, context.refit);
  const counts = await set.countTerms([section], true, spool, context);

  const bayes = new NaiveBayesTrainer(set, counts, "presence", settings);
  const bayesModel = await bayes.fit(context);
  const bayesScores = await bayes.outOfFold(folds, context);

  const logistic = await TfidfTrainer.prepare(set, counts, settings, spool, context);
  const outOfFold = new Float64Array(set.trainCount * set.classCount);
  const model = await logistic.fit({ folds, heldOut: [...new Set(folds)] }, context, outOfFold);
  return [
    { name: "tfidf", model, outOfFold },
    { name: "bernoulli-nb", model: bayesModel, outOfFold: bayesScores },
  ];
}
