import type { ENCODER_NAMES } from "../registry.js";
import type { EncoderVariant } from "./encoder-input.js";
import { LONGFORMER } from "./longformer.js";

export type EncoderName = (typeof ENCODER_NAMES)[number];

/** Each encoder's published weights, which `--backbone` replaces. */
export const ENCODERS: Record<EncoderName, { title: string; backbone: string; variant?: EncoderVariant }> = {
  distilbert: { title: "DistilBERT", backbone: "distilbert/distilbert-base-uncased" },
  bert: { title: "BERT", backbone: "google-bert/bert-base-uncased" },
  roberta: { title: "RoBERTa", backbone: "FacebookAI/roberta-base" },
  distilroberta: { title: "DistilRoBERTa", backbone: "distilbert/distilroberta-base" },
  minilm: { title: "MiniLM, a small sentence encoder", backbone: "sentence-transformers/all-MiniLM-L6-v2" },
  longformer: {
    title: "Longformer, which reads 4,096 tokens",
    backbone: "allenai/longformer-base-4096",
    variant: LONGFORMER,
  },
};
