// Longformer, from its published weights or from any BERT-family encoder, whose configuration is rewritten here.
import type { EncoderSpec } from "../../neural/messages.js";
import type { BackboneFiles } from "../network/backbone-files.js";
import { parseEncoderConfig } from "./config.js";
import type { EncoderVariant } from "./encoder-input.js";

// Those of the published model.
const LENGTH = 4096;
const WINDOW = 512;

/** A Longformer's configuration would make transformers choose RoBERTa's tokenizer. */
const TOKENIZER_CLASSES: Readonly<Record<string, string>> = {
  bert: "BertTokenizer",
  distilbert: "DistilBertTokenizer",
  roberta: "RobertaTokenizer",
  "xlm-roberta": "XLMRobertaTokenizer",
};

function longformerConfig(source: EncoderSpec, padding: number): object {
  return {
    model_type: "longformer",
    attention_window: Array.from({ length: source.layers }, () => WINDOW),
    // Positions count from just after the id of the padding token.
    max_position_embeddings: padding + 1 + LENGTH,
    pad_token_id: padding,
    vocab_size: source.vocabulary,
    type_vocab_size: Math.max(1, source.tokenTypes),
    hidden_size: source.width,
    intermediate_size: source.feedForwardWidth,
    num_hidden_layers: source.layers,
    num_attention_heads: source.heads,
    hidden_act: "gelu",
    layer_norm_eps: source.layerNormEpsilon,
    initializer_range: source.initialDeviation,
    hidden_dropout_prob: source.dropout,
    attention_probs_dropout_prob: source.attentionDropout,
  };
}

function lengthen(files: BackboneFiles, spec: EncoderSpec): { files: BackboneFiles; spec: EncoderSpec } {
  if (spec.family === "longformer") return { files, spec };
  const { model_type: type, pad_token_id: padding } = JSON.parse(files.get("config.json")!);
  const config = JSON.stringify(longformerConfig(spec, padding ?? Math.max(0, spec.firstPosition - 1)));
  const tokenizer = {
    tokenizer_class: TOKENIZER_CLASSES[type],
    ...JSON.parse(files.get("tokenizer_config.json") ?? "{}"),
    model_max_length: LENGTH,
  };
  return {
    files: new Map(files).set("config.json", config).set("tokenizer_config.json", JSON.stringify(tokenizer)),
    spec: { ...parseEncoderConfig(config, "config.json"), extends: spec },
  };
}

export const LONGFORMER: EncoderVariant = { usualTokens: LENGTH, convert: lengthen };
