// The configuration and tokenizer that stand beside a network's weights, as transformers writes and reads them.
import { existsSync } from "node:fs";
import { readFile, writeFile } from "node:fs/promises";
import { join } from "node:path";
import { Tokenizer } from "tokenizers";
import { messageOf, PatentlabError } from "../../errors.js";

/** Their text, by name. */
export type BackboneFiles = ReadonlyMap<string, string>;

export async function readBackboneFiles(folder: string): Promise<BackboneFiles> {
  const files = new Map<string, string>();
  for (const name of ["config.json", "tokenizer.json", "tokenizer_config.json"]) {
    if (existsSync(join(folder, name))) files.set(name, await readFile(join(folder, name), "utf8"));
  }
  return files;
}

/** The configuration is the backbone's with `changes`, less what it said of its own task and number format. */
export async function writeBackboneFiles(folder: string, files: BackboneFiles, changes: object = {}): Promise<void> {
  const { architectures, id2label, label2id, problem_type, num_labels, torch_dtype, ...kept } = JSON.parse(
    files.get("config.json")!,
  );
  const config = `${JSON.stringify({ ...kept, dtype: "float32", ...changes }, null, 2)}\n`;
  for (const [name, text] of new Map(files).set("config.json", config)) await writeFile(join(folder, name), text);
}

/** From the text of a tokenizer.json. It must fit the model's table, and add as many special tokens as that expects. */
export async function parseTokenizer(
  json: string,
  { vocabulary, specialTokens }: { vocabulary: number; specialTokens: number },
  file: string,
): Promise<Tokenizer> {
  try {
    const tokenizer = Tokenizer.fromString(json);
    tokenizer.disablePadding();
    tokenizer.disableTruncation();
    const added = (await tokenizer.encode("")).getIds().length;
    if (added !== specialTokens) throw new Error(`it adds ${added} special tokens to a text, not ${specialTokens}`);
    if (tokenizer.getVocabSize() > vocabulary) throw new Error(`it has more tokens than the model's ${vocabulary}`);
    return tokenizer;
  } catch (error) {
    throw new PatentlabError("input", `${file} cannot be used: ${messageOf(error)}. Get the model's own again.`);
  }
}
