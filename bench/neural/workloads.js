// The neural workloads. `sources` and `targets` name the real text and the most tokens that are read of it.
const DISTILBERT = {
  backbone: "distilbert/distilbert-base-uncased",
  config: { model_type: "distilbert", vocab_size: 30522 },
};
const MINILM = {
  backbone: "sentence-transformers/all-MiniLM-L6-v2",
  config: { model_type: "bert", vocab_size: 30522, hidden_size: 384, intermediate_size: 1536, num_hidden_layers: 6 },
};
const T5 = { backbone: "google-t5/t5-small", config: { model_type: "t5", decoder_start_token_id: 0 } };
// At base size, with random weights and DistilBERT's tokenizer. Its time does not depend on the weights.
const LONGFORMER = {
  tokenizer: DISTILBERT.backbone,
  config: { model_type: "longformer", vocab_size: 50265, max_position_embeddings: 4098, attention_window: 512 },
};

const ABSTRACTS = { file: "energy.jsonl", section: "abstract", maxTokens: 256 };
const CLAIMS = { file: "full-text.jsonl.gz", section: "claims", maxTokens: 512 };
const THEIR_ABSTRACTS = { ...CLAIMS, section: "abstract", maxTokens: 256 };
const DESCRIPTIONS = { file: "full-text.jsonl.gz", section: "full_description", maxTokens: 4096, full: true };

const DECODING = { beams: 4, maxTokens: 128, lengthPenalty: 1, noRepeat: 20 };

export const WORKLOADS = {
  abstracts: { kind: "classify", ...DISTILBERT, sources: ABSTRACTS, batchSize: 16, batches: 5, target: 1.3 },
  claims: { kind: "classify", ...DISTILBERT, sources: CLAIMS, batchSize: 8, batches: 2, target: 1.3 },
  longformer: { kind: "classify", ...LONGFORMER, sources: DESCRIPTIONS, batchSize: 1, batches: 2, target: 1.2 },
  t5: { kind: "seq2seq", ...T5, sources: CLAIMS, targets: THEIR_ABSTRACTS, batchSize: 8, batches: 2, target: 1.2 },
  masked: {
    kind: "masked",
    ...DISTILBERT,
    sources: { ...CLAIMS, maxTokens: 256 },
    batchSize: 8,
    batches: 3,
    target: 1.2,
  },
  predict: { kind: "predict", ...DISTILBERT, sources: ABSTRACTS, batchSize: 16, batches: 6, target: 1.3 },
  embed: { kind: "embed", ...MINILM, sources: ABSTRACTS, batchSize: 16, batches: 16, target: 1.3 },
  generate: { kind: "generate", ...T5, sources: CLAIMS, decoding: DECODING, batchSize: 8, batches: 2, target: 1.3 },
};
