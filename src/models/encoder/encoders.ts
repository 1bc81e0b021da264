// The BERT-family models. They differ only in the backbone that they start from unless --backbone names another.
import { resolveBackbone } from "../../runtime/hub.js";
import type { Estimator } from "../model.js";
import { networkEstimator } from "../network/estimator.js";
import type { NetworkKind } from "../network/kind.js";
import { type EncoderVariant, readEncoderInput } from "./encoder-input.js";

/** Below this many rows, smaller batches and more epochs give fine-tuning the steps that it needs. */
const SMALL_COHORT = 5000;

export function encoderKind(name: string, usualBackbone: string, variant?: EncoderVariant): NetworkKind {
  return {
    summary: `${name}, fine-tuned on the text, with or without metadata`,
    tuning: [
      ...([
        "epochs",
        "lr",
        "headLr",
        "batchSize",
        "patience",
        "accumulate",
        "gradientCheckpointing",
        "precision",
      ] as const),
      ...(["maxTokens", "backbone", "fromScratch", "conditional", "embeddingWidth", "mlpWidth"] as const),
    ],
    defaults: (rows, { fromScratch }) => ({
      ...(rows < SMALL_COHORT ? { epochs: 4, batchSize: 16 } : { epochs: 3, batchSize: 32 }),
      patience: 2,
      lr: fromScratch ? 1e-4 : 2e-5,
      headLr: 1e-3,
      weightDecay: 0.01,
      schedule: "linear",
      maxGradientNorm: 1,
    }),
    text: {
      async fit(_, settings, monitor) {
        const weights = !settings.fromScratch;
        const folder = await resolveBackbone(settings.backbone ?? usualBackbone, monitor, { weights });
        return { ...(await readEncoderInput(folder, settings, variant)), backbone: weights ? folder : undefined };
      },
      load: (folder, settings) => readEncoderInput(folder, settings, variant),
    },
  };
}

export const distilbert: Estimator = networkEstimator(encoderKind("DistilBERT", "distilbert/distilbert-base-uncased"));
export const bert: Estimator = networkEstimator(encoderKind("BERT", "google-bert/bert-base-uncased"));
export const roberta: Estimator = networkEstimator(encoderKind("RoBERTa", "FacebookAI/roberta-base"));
export const distilroberta: Estimator = networkEstimator(encoderKind("DistilRoBERTa", "distilbert/distilroberta-base"));
