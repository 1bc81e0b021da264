// BERT, DistilBERT and RoBERTa are one network under different names. Parameters carry the names that transformers
// gives them, so published weights load, and saved ones open there, without a conversion.
import type { EncoderSpec } from "../messages.js";

export interface LayerNames {
  query: string;
  key: string;
  value: string;
  attentionOutput: string;
  attentionNorm: string;
  expand: string;
  contract: string;
  outputNorm: string;
}

export interface Family {
  /** What the names of the encoder's parameters start with. */
  prefix: string;
  /** What those of its layers start with, after the prefix. */
  layers: string;
  layer: LayerNames;
  dropsAttentionOutput: boolean;
  /** The family's own head: a hidden layer on the first token's state, then the logits. */
  head: { hidden: string; output: string; activation: "relu" | "tanh"; dropsInput: boolean };
  /** Its masked-language head: a hidden layer, a norm, and a bias beside the word embeddings. */
  language: { hidden: string; norm: string; bias: string };
}

const BERT: Family = {
  prefix: "bert",
  layers: "encoder.layer",
  layer: {
    query: "attention.self.query",
    key: "attention.self.key",
    value: "attention.self.value",
    attentionOutput: "attention.output.dense",
    attentionNorm: "attention.output.LayerNorm",
    expand: "intermediate.dense",
    contract: "output.dense",
    outputNorm: "output.LayerNorm",
  },
  dropsAttentionOutput: true,
  head: { hidden: "bert.pooler.dense", output: "classifier", activation: "tanh", dropsInput: false },
  language: {
    hidden: "cls.predictions.transform.dense",
    norm: "cls.predictions.transform.LayerNorm",
    bias: "cls.predictions.bias",
  },
};

const ROBERTA: Family = {
  ...BERT,
  prefix: "roberta",
  head: { hidden: "classifier.dense", output: "classifier.out_proj", activation: "tanh", dropsInput: true },
  language: { hidden: "lm_head.dense", norm: "lm_head.layer_norm", bias: "lm_head.bias" },
};

export const FAMILIES: Readonly<Record<EncoderSpec["family"], Family>> = {
  bert: BERT,
  roberta: ROBERTA,
  longformer: { ...ROBERTA, prefix: "longformer" },
  distilbert: {
    prefix: "distilbert",
    layers: "transformer.layer",
    layer: {
      query: "attention.q_lin",
      key: "attention.k_lin",
      value: "attention.v_lin",
      attentionOutput: "attention.out_lin",
      attentionNorm: "sa_layer_norm",
      expand: "ffn.lin1",
      contract: "ffn.lin2",
      outputNorm: "output_layer_norm",
    },
    dropsAttentionOutput: false,
    head: { hidden: "pre_classifier", output: "classifier", activation: "relu", dropsInput: false },
    language: { hidden: "vocab_transform", norm: "vocab_layer_norm", bias: "vocab_projector.bias" },
  },
};

/** The oldest BERT files call a layer norm's scale and shift gamma and beta. */
export function modernName(stored: string): string {
  return stored.replace(/\.gamma$/, ".weight").replace(/\.beta$/, ".bias");
}
