import * as z from "zod";

export const PRECISIONS = ["auto", "fp32", "bf16", "fp16"] as const;

/** Options that only some models take. Each model has its own defaults; docs/models.md lists them. */
export interface Tuning {
  /** The most passes over the training rows. */
  epochs?: number;
  /** The learning rate. For an encoder, that of its pretrained weights. */
  lr?: number;
  /** The learning rate of the metadata embeddings and the head, which start from nothing. */
  headLr?: number;
  /** Applications in one optimizer step. */
  batchSize?: number;
  /** Split each batch into this many parts and add up their gradients, to save memory. */
  accumulate?: number;
  /** Recompute each layer in the backward pass, to save memory. */
  gradientCheckpointing?: boolean;
  /** The most tokens read from one application. */
  maxTokens?: number;
  /** Stop after this many epochs without a better validation loss. */
  patience?: number;
  /** A hub name or folder to take the encoder and its tokenizer from. */
  backbone?: string;
  /** Take only the backbone's configuration and tokenizer, and start from random weights. */
  fromScratch?: boolean;
  /** Leave the encoder as it is, and train only a head on the mean of its states. */
  frozen?: boolean;
  /** Put the title, filing year and class in front of the text, as HUPD's universal classifier does. */
  conditional?: boolean;
  /** The width of each metadata embedding. */
  embeddingWidth?: number;
  /** The width of the MLP over text and metadata. */
  mlpWidth?: number;
  /** The number format of matrix products in training. `auto` is the fastest that the hardware has. */
  precision?: (typeof PRECISIONS)[number];
  /** The most words in the vocabulary. */
  vocabularySize?: number;
  /** For T5: the beams of its search. 1 is greedy. */
  beams?: number;
  /** An encoder to add to the ensemble. */
  with?: string;
}

const count = z.int().positive();

export const tuningSchema = z.object({
  epochs: count.optional(),
  lr: z.number().positive().optional(),
  headLr: z.number().positive().optional(),
  batchSize: count.optional(),
  accumulate: count.optional(),
  gradientCheckpointing: z.boolean().optional(),
  maxTokens: z.int().min(8).optional(),
  patience: count.optional(),
  backbone: z.string().min(1).optional(),
  fromScratch: z.boolean().optional(),
  frozen: z.boolean().optional(),
  conditional: z.boolean().optional(),
  embeddingWidth: count.optional(),
  mlpWidth: count.optional(),
  precision: z.enum(PRECISIONS).optional(),
  vocabularySize: count.optional(),
  beams: count.max(16).optional(),
  with: z.string().optional(),
}) satisfies z.ZodType<Tuning>;
