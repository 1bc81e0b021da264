// The BERT-family models. They differ only in the backbone that they start from unless --backbone names another.
import { resolveBackbone } from "../../runtime/hub.js";
import type { Estimator } from "../model.js";
import { networkEstimator } from "../network/estimator.js";
import type { NetworkKind, RecipeDefaults } from "../network/kind.js";
import { ENCODERS, type EncoderName } from "./backbones.js";
import { readEncoderInput } from "./encoder-input.js";

/** Below this many rows, smaller batches and more epochs give fine-tuning the steps that it needs. */
const SMALL_COHORT = 5000;

export const TRAINING_OPTIONS = [
  ...(["epochs", "lr", "batchSize", "patience", "accumulate", "gradientCheckpointing", "precision"] as const),
  ...(["maxTokens", "backbone", "fromScratch"] as const),
];

const FROZEN: RecipeDefaults = {
  epochs: 15,
  patience: 3,
  batchSize: 64,
  lr: 0,
  headLr: 2e-3,
  weightDecay: 0.01,
  schedule: "linear",
};

export function encoderKind(name: EncoderName): NetworkKind {
  const { title, backbone, variant } = ENCODERS[name];
  return {
    summary: `${title}, fine-tuned on the text, with or without metadata`,
    tuning: [...TRAINING_OPTIONS, "headLr", "frozen", "conditional", "embeddingWidth", "mlpWidth"],
    defaults: (rows, { fromScratch, frozen }) =>
      frozen
        ? FROZEN
        : {
            ...(rows < SMALL_COHORT ? { epochs: 4, batchSize: 16 } : { epochs: 3, batchSize: 32 }),
            patience: 2,
            lr: fromScratch ? 1e-4 : 2e-5,
            headLr: 1e-3,
            weightDecay: 0.01,
            schedule: "linear",
            maxGradientNorm: 1,
            gradientCheckpointing: name === "longformer",
          },
    text: {
      async fit(_, settings, monitor) {
        const weights = !settings.fromScratch;
        const folder = await resolveBackbone(settings.backbone ?? backbone, monitor, { weights });
        return { ...(await readEncoderInput(folder, settings, variant)), backbone: weights ? folder : undefined };
      },
      load: (folder, settings) => readEncoderInput(folder, settings, variant),
    },
  };
}

export function encoderEstimator(name: EncoderName): Estimator {
  return networkEstimator(encoderKind(name));
}
