import { existsSync } from "node:fs";
import { readFile, writeFile } from "node:fs/promises";
import { join } from "node:path";
import { PatentlabError } from "../../errors.js";
import { formatCount } from "../../progress.js";
import type { ModelSettings } from "../model.js";
import type { TextInput } from "../network/kind.js";
import { fineTunedConfig, parseEncoderConfig } from "./config.js";
import { Subwords } from "./subwords.js";

// The papers'.
const MAX_TOKENS = 256;

/** The configuration and tokenizer in the folder of a backbone or of a saved model. */
export async function readEncoderInput(folder: string, settings: ModelSettings): Promise<TextInput> {
  const files = new Map<string, string>();
  for (const name of ["config.json", "tokenizer.json", "tokenizer_config.json"]) {
    if (existsSync(join(folder, name))) files.set(name, await readFile(join(folder, name), "utf8"));
  }
  const config = files.get("config.json") ?? "";
  const spec = parseEncoderConfig(config, join(folder, "config.json"));
  const subwords = await Subwords.parse(
    files.get("tokenizer.json") ?? "",
    spec.vocabulary,
    join(folder, "tokenizer.json"),
  );

  const limit = spec.positions - spec.firstPosition;
  const maxTokens = settings.maxTokens ?? Math.min(MAX_TOKENS, limit);
  if (maxTokens > limit) {
    throw new PatentlabError(
      "usage",
      `This encoder reads at most ${formatCount(limit)} tokens, not ${formatCount(maxTokens)}. Lower --max-tokens, or use --model longformer.`,
    );
  }
  const layout = { sections: settings.text, conditional: settings.conditional ?? false, maxTokens };
  return {
    spec,
    maxTokens,
    adviceWhenCut: `To read more, ${maxTokens < limit ? `raise --max-tokens (up to ${formatCount(limit)}) or ` : ""}use --model longformer.`,
    tokenize: (inputs) => subwords.tokenize(inputs, layout),
    async save(target, classCount) {
      for (const [name, text] of new Map(files).set("config.json", fineTunedConfig(config, classCount))) {
        await writeFile(join(target, name), text);
      }
    },
  };
}
