// Reads the config.json of a T5. Defaults are those of transformers, for keys that a file leaves out.
import * as z from "zod";
import type { T5Spec } from "../../neural/messages.js";
import { parseConfig } from "../network/parse-config.js";

const size = (usual: number) => z.int().positive().default(usual);

const configSchema = z.object({
  model_type: z.literal("t5"),
  vocab_size: size(32128),
  d_model: size(512),
  d_kv: size(64),
  d_ff: size(2048),
  num_heads: size(8),
  num_layers: size(6),
  num_decoder_layers: z.int().positive().nullish(),
  relative_attention_num_buckets: z.int().min(4).default(32),
  relative_attention_max_distance: size(128),
  feed_forward_proj: z.enum(["relu", "gated-gelu"]).default("relu"),
  // Since version 5, transformers calls every T5 tied and tells the kinds apart by the second key.
  tie_word_embeddings: z.boolean().default(true),
  scale_decoder_outputs: z.boolean().default(true),
  layer_norm_epsilon: z.number().positive().default(1e-6),
  dropout_rate: z.number().min(0).lt(1).default(0.1),
  decoder_start_token_id: z.int().nonnegative().default(0),
  eos_token_id: z.int().nonnegative().default(1),
});

/** `file` names the text in errors. */
export function parseT5Config(text: string, file: string): T5Spec {
  const remedy = "Give --backbone a T5 or Flan-T5 model.";
  const config = parseConfig(text, `${file} describes no T5`, remedy, (json) => configSchema.parse(json));
  return {
    kind: "t5",
    vocabulary: config.vocab_size,
    width: config.d_model,
    heads: config.num_heads,
    headWidth: config.d_kv,
    feedForwardWidth: config.d_ff,
    gated: config.feed_forward_proj === "gated-gelu",
    encoderLayers: config.num_layers,
    decoderLayers: config.num_decoder_layers ?? config.num_layers,
    buckets: config.relative_attention_num_buckets,
    maxDistance: config.relative_attention_max_distance,
    tied: config.tie_word_embeddings && config.scale_decoder_outputs,
    layerNormEpsilon: config.layer_norm_epsilon,
    dropout: config.dropout_rate,
    startId: config.decoder_start_token_id,
    endId: config.eos_token_id,
  };
}
