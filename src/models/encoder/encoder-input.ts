import { join } from "node:path";
import { PatentlabError } from "../../errors.js";
import { formatCount } from "../../format.js";
import type { EncoderSpec } from "../../neural/messages.js";
import type { ModelSettings } from "../model.js";
import { type BackboneFiles, readBackboneFiles, writeBackboneFiles } from "../network/backbone-files.js";
import type { TextInput } from "../network/kind.js";
import { parseEncoderConfig } from "./config.js";
import { Subwords } from "./subwords.js";

// The papers'.
const MAX_TOKENS = 256;

/** How a model departs from the BERT family's ways. */
export interface EncoderVariant {
  /** The tokens that it reads by default. */
  usualTokens?: number;
  /** Rewrites the backbone's files and description. */
  convert?(files: BackboneFiles, spec: EncoderSpec): { files: BackboneFiles; spec: EncoderSpec };
}

export interface EncoderFiles {
  files: BackboneFiles;
  spec: EncoderSpec;
  subwords: Subwords;
  maxTokens: number;
  /** The most that `maxTokens` can be. */
  limit: number;
}

/** The configuration and tokenizer in the folder of a backbone or of a saved model. */
export async function readEncoder(
  folder: string,
  asked: number | undefined,
  { usualTokens = MAX_TOKENS, convert }: EncoderVariant = {},
): Promise<EncoderFiles> {
  const stored = await readBackboneFiles(folder);
  const stated = parseEncoderConfig(stored.get("config.json") ?? "", join(folder, "config.json"));
  const { files, spec } = convert?.(stored, stated) ?? { files: stored, spec: stated };
  const subwords = await Subwords.parse(
    files.get("tokenizer.json") ?? "",
    spec.vocabulary,
    join(folder, "tokenizer.json"),
  );
  const limit = spec.positions - spec.firstPosition;
  const maxTokens = asked ?? Math.min(usualTokens, limit);
  if (maxTokens <= limit) return { files, spec, subwords, maxTokens, limit };
  throw new PatentlabError(
    "usage",
    `This encoder reads at most ${formatCount(limit)} tokens, not ${formatCount(maxTokens)}. Lower --max-tokens${spec.family === "longformer" ? "" : ", or use --model longformer"}.`,
  );
}

/** An encoder as the text part of a classifier. */
export async function readEncoderInput(
  folder: string,
  settings: ModelSettings,
  variant?: EncoderVariant,
): Promise<TextInput> {
  const { files, spec, subwords, maxTokens, limit } = await readEncoder(folder, settings.maxTokens, variant);
  const layout = { sections: settings.text, conditional: settings.conditional ?? false, maxTokens };
  const remedies = [
    ...(maxTokens < limit ? [`raise --max-tokens (up to ${formatCount(limit)})`] : []),
    spec.family === "longformer" ? "use --model tfidf, which reads whole sections" : "use --model longformer",
  ];
  return {
    spec,
    maxTokens,
    adviceWhenCut: `To read more, ${remedies.join(" or ")}.`,
    tokenize: (inputs) => subwords.tokenize(inputs, layout),
    spell: (input) => subwords.spell(input, layout),
    save: (target, classCount) =>
      writeBackboneFiles(target, files, {
        id2label: { ...Array.from({ length: classCount }, (_, label) => `LABEL_${label}`) },
      }),
  };
}
