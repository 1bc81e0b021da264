import { existsSync } from "node:fs";
import { readFile, writeFile } from "node:fs/promises";
import { join } from "node:path";
import { PatentlabError } from "../../errors.js";
import type { EncoderSpec } from "../../neural/messages.js";
import { formatCount } from "../../progress.js";
import type { ModelSettings } from "../model.js";
import type { TextInput } from "../network/kind.js";
import { type BackboneFiles, fineTunedConfig, parseEncoderConfig } from "./config.js";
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

/** The configuration and tokenizer in the folder of a backbone or of a saved model. */
export async function readEncoderInput(
  folder: string,
  settings: ModelSettings,
  { usualTokens = MAX_TOKENS, convert }: EncoderVariant = {},
): Promise<TextInput> {
  const stored = new Map<string, string>();
  for (const name of ["config.json", "tokenizer.json", "tokenizer_config.json"]) {
    if (existsSync(join(folder, name))) stored.set(name, await readFile(join(folder, name), "utf8"));
  }
  const stated = parseEncoderConfig(stored.get("config.json") ?? "", join(folder, "config.json"));
  const { files, spec } = convert?.(stored, stated) ?? { files: stored, spec: stated };
  const config = files.get("config.json")!;
  const subwords = await Subwords.parse(
    files.get("tokenizer.json") ?? "",
    spec.vocabulary,
    join(folder, "tokenizer.json"),
  );

  const limit = spec.positions - spec.firstPosition;
  const maxTokens = settings.maxTokens ?? Math.min(usualTokens, limit);
  const isLong = spec.family === "longformer";
  if (maxTokens > limit) {
    throw new PatentlabError(
      "usage",
      `This encoder reads at most ${formatCount(limit)} tokens, not ${formatCount(maxTokens)}. Lower --max-tokens${isLong ? "" : ", or use --model longformer"}.`,
    );
  }
  const layout = { sections: settings.text, conditional: settings.conditional ?? false, maxTokens };
  const remedies = [
    ...(maxTokens < limit ? [`raise --max-tokens (up to ${formatCount(limit)})`] : []),
    isLong ? "use --model tfidf, which reads whole sections" : "use --model longformer",
  ];
  return {
    spec,
    maxTokens,
    adviceWhenCut: `To read more, ${remedies.join(" or ")}.`,
    tokenize: (inputs) => subwords.tokenize(inputs, layout),
    spell: (input) => subwords.spell(input, layout),
    async save(target, classCount) {
      for (const [name, text] of new Map(files).set("config.json", fineTunedConfig(config, classCount))) {
        await writeFile(join(target, name), text);
      }
    },
  };
}
