import { writeFileSync } from "node:fs";
import { join } from "node:path";
import { expect, test, vi } from "vitest";
import { splitWords } from "../src/features/words.js";
import { train } from "../src/index.js";
import { NO_EFFECTS } from "../src/sources/generator/effects.js";
import { temporaryFolder } from "./support/folders.js";
import { generated, workspaceWith } from "./support/generated.js";
import { hasRuntime } from "./support/runtime.js";

vi.stubEnv("OMP_NUM_THREADS", "1");

/** A small BERT without weights, whose tokens are the whole words of `texts`. */
function backboneFor(texts) {
  const words = ["[PAD]", "[UNK]", "[CLS]", "[SEP]", ...new Set(texts.flatMap(splitWords))];
  const tokenizer = {
    normalizer: { type: "Lowercase" },
    pre_tokenizer: { type: "Whitespace" },
    post_processor: { type: "BertProcessing", cls: ["[CLS]", 2], sep: ["[SEP]", 3] },
    model: { type: "WordLevel", unk_token: "[UNK]", vocab: Object.fromEntries(words.map((word, id) => [word, id])) },
  };
  const sizes = { hidden_size: 32, intermediate_size: 32, num_hidden_layers: 1, num_attention_heads: 4 };
  const folder = temporaryFolder();
  const config = { model_type: "bert", vocab_size: words.length, pad_token_id: 0, initializer_range: 0.1, ...sizes };
  writeFileSync(join(folder, "config.json"), JSON.stringify(config));
  writeFileSync(join(folder, "tokenizer.json"), JSON.stringify(tokenizer));
  return folder;
}

test.runIf(hasRuntime)("a small Longformer finds the late cue that a 256-token encoder misses", async () => {
  const applications = generated({ count: 1200, effects: { ...NO_EFFECTS, lateCue: 4 } }).map((row) => row.application);
  const recipe = {
    workspace: await workspaceWith(applications),
    task: "acceptance",
    text: ["claims"],
    backbone: backboneFor(applications.map(({ claims }) => claims)),
    fromScratch: true,
    gradientCheckpointing: false,
    precision: "fp32",
    epochs: 3,
    lr: 0.005,
    headLr: 0.005,
  };
  const long = await train({ ...recipe, name: "long", model: "longformer" });
  const short = await train({ ...recipe, name: "short", model: "bert" });
  expect(long.scores.auc.value).toBeGreaterThan(0.9);
  expect(short.scores.auc.low).toBeLessThan(0.5);
});
