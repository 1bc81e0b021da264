// Reads the config.json of a BERT-family model. Defaults are those of transformers, for keys that a file leaves out.
import * as z from "zod";
import type { EncoderSpec } from "../../neural/messages.js";
import { parseConfig } from "../network/parse-config.js";

const size = (usual: number) => z.int().positive().default(usual);
const share = (usual: number) => z.number().min(0).lt(1).default(usual);
const gelu = z.literal("gelu").optional();

const common = z.object({
  vocab_size: z.int().positive(),
  max_position_embeddings: size(512),
  initializer_range: z.number().positive().default(0.02),
});

const distilbertSchema = common.extend({
  model_type: z.literal("distilbert"),
  dim: size(768),
  hidden_dim: size(3072),
  n_layers: size(6),
  n_heads: size(12),
  activation: gelu,
  dropout: share(0.1),
  attention_dropout: share(0.1),
  seq_classif_dropout: share(0.2),
});

const bertSchema = common.extend({
  model_type: z.enum(["bert", "roberta", "xlm-roberta"]),
  hidden_size: size(768),
  intermediate_size: size(3072),
  num_hidden_layers: size(12),
  num_attention_heads: size(12),
  type_vocab_size: size(2),
  hidden_act: gelu,
  position_embedding_type: z.literal("absolute").optional(),
  is_decoder: z.literal(false).optional(),
  layer_norm_eps: z.number().positive().default(1e-12),
  pad_token_id: z.int().nonnegative().nullish(),
  hidden_dropout_prob: share(0.1),
  attention_probs_dropout_prob: share(0.1),
  classifier_dropout: z.number().min(0).lt(1).nullish(),
});

const window = z.int().positive().multipleOf(2);

const longformerSchema = bertSchema.extend({
  model_type: z.literal("longformer"),
  attention_window: z.union([window, z.array(window)]).default(512),
});

const configSchema = z.discriminatedUnion("model_type", [distilbertSchema, bertSchema, longformerSchema]);

function windowsOf({
  attention_window: windows,
  num_hidden_layers: layers,
}: z.infer<typeof longformerSchema>): number[] {
  if (typeof windows === "number") return Array.from({ length: layers }, () => windows);
  if (windows.length !== layers) throw new Error(`attention_window has ${windows.length} values for ${layers} layers`);
  return windows;
}

function specOf(config: z.infer<typeof configSchema>): EncoderSpec {
  const shared = {
    kind: "encoder" as const,
    vocabulary: config.vocab_size,
    positions: config.max_position_embeddings,
    initialDeviation: config.initializer_range,
  };
  if (config.model_type === "distilbert") {
    return {
      ...shared,
      family: "distilbert",
      firstPosition: 0,
      tokenTypes: 0,
      width: config.dim,
      feedForwardWidth: config.hidden_dim,
      layers: config.n_layers,
      heads: config.n_heads,
      layerNormEpsilon: 1e-12,
      dropout: config.dropout,
      attentionDropout: config.attention_dropout,
      headDropout: config.seq_classif_dropout,
    };
  }
  const isBert = config.model_type === "bert";
  return {
    ...shared,
    family: isBert ? "bert" : "roberta",
    // RoBERTa counts positions from just after the id of its padding token.
    firstPosition: isBert ? 0 : (config.pad_token_id ?? 1) + 1,
    tokenTypes: config.type_vocab_size,
    width: config.hidden_size,
    feedForwardWidth: config.intermediate_size,
    layers: config.num_hidden_layers,
    heads: config.num_attention_heads,
    layerNormEpsilon: config.layer_norm_eps,
    dropout: config.hidden_dropout_prob,
    attentionDropout: config.attention_probs_dropout_prob,
    headDropout: config.classifier_dropout ?? config.hidden_dropout_prob,
    ...(config.model_type === "longformer" && { family: "longformer", windows: windowsOf(config) }),
  };
}

/** `file` names the text in errors. */
export function parseEncoderConfig(text: string, file: string): EncoderSpec {
  const remedy = "Give --backbone a BERT, DistilBERT, RoBERTa or Longformer model.";
  return parseConfig(text, `${file} describes no encoder that patentlab has`, remedy, (json) => {
    const spec = specOf(configSchema.parse(json));
    if (spec.width % spec.heads !== 0) throw new Error(`a width of ${spec.width} cannot have ${spec.heads} heads`);
    return spec;
  });
}
