import { PatentlabError } from "../errors.js";
import type { Estimator } from "./model.js";

export const ENCODER_NAMES = ["distilbert", "bert", "roberta", "distilroberta", "minilm", "longformer"] as const;

// Loaded on demand, so that scoring with one model does not pay for starting the others.
const ESTIMATORS: Readonly<Record<string, () => Promise<Estimator>>> = {
  ensemble: async () => (await import("./ensemble/ensemble.js")).ensemble,
  tfidf: async () => (await import("./sparse/tfidf.js")).tfidf,
  "bernoulli-nb": async () => (await import("./sparse/naive-bayes.js")).bernoulliNaiveBayes,
  "multinomial-nb": async () => (await import("./sparse/naive-bayes.js")).multinomialNaiveBayes,
  ...Object.fromEntries(
    ENCODER_NAMES.map((name) => [name, async () => (await import("./encoder/encoders.js")).encoderEstimator(name)]),
  ),
  "metadata-mlp": async () => (await import("./network/metadata-mlp.js")).metadataMlp,
  "embedding-logistic": async () => (await import("./words/word-networks.js")).embeddingLogistic,
  cnn: async () => (await import("./words/word-networks.js")).cnn,
};

export const MODEL_NAMES: readonly string[] = Object.keys(ESTIMATORS);

export async function findEstimator(name: string): Promise<Estimator> {
  if (!MODEL_NAMES.includes(name)) {
    throw new PatentlabError("usage", `There is no model called "${name}". Choose one of: ${MODEL_NAMES.join(", ")}.`);
  }
  return ESTIMATORS[name]!();
}
