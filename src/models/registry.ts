import { PatentlabError } from "../errors.js";
import type { Estimator } from "./model.js";

// Loaded on demand, so that scoring with one model does not pay for starting the others.
const ESTIMATORS: Readonly<Record<string, () => Promise<Estimator>>> = {
  ensemble: async () => (await import("./ensemble/ensemble.js")).ensemble,
  tfidf: async () => (await import("./sparse/tfidf.js")).tfidf,
  "bernoulli-nb": async () => (await import("./sparse/naive-bayes.js")).bernoulliNaiveBayes,
  "multinomial-nb": async () => (await import("./sparse/naive-bayes.js")).multinomialNaiveBayes,
  distilbert: async () => (await import("./encoder/encoders.js")).distilbert,
  bert: async () => (await import("./encoder/encoders.js")).bert,
  roberta: async () => (await import("./encoder/encoders.js")).roberta,
  distilroberta: async () => (await import("./encoder/encoders.js")).distilroberta,
  "metadata-mlp": async () => (await import("./network/metadata-mlp.js")).metadataMlp,
  longformer: async () => (await import("./encoder/longformer.js")).longformer,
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
