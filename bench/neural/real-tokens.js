// A workload's pretrained weights and real text. Both sides are given the same token ids.
import { join } from "node:path";
import { Tokenizer } from "tokenizers";
import { Random } from "../../dist/random.js";
import { resolveBackbone } from "../../dist/runtime/hub.js";
import { readRecords } from "../harness.js";

/** Characters that are sure to hold a text's first tokens. */
const CHARACTERS_PER_TOKEN = 12;

/**
 * Runs of rows of nearly one length, taken at even steps from the whole file in order of length. So the sample has the
 * file's lengths, and a peer that groups by length pads it as little as it would pad the whole file.
 */
function sample(rows, { batchSize, batches }) {
  const sorted = rows.toSorted((a, b) => a.source.length - b.source.length);
  const startOf = (batch) => Math.floor(((batch + 0.5) / batches) * (sorted.length - batchSize));
  const runs = Array.from({ length: batches }, (_, batch) => sorted.slice(startOf(batch), startOf(batch) + batchSize));
  return new Random(1).shuffle(runs.flat());
}

export async function realTokens(workload) {
  const { backbone, sources, targets, config } = workload;
  const folder = await resolveBackbone(backbone ?? workload.tokenizer, {}, { weights: true });
  const tokenizer = Tokenizer.fromFile(join(folder, "tokenizer.json"));
  tokenizer.disablePadding();
  const records = readRecords(sources.file).filter((record) => record[sources.section] && record.abstract);
  async function tokenize({ section, maxTokens }, prefix = "") {
    tokenizer.setTruncation(maxTokens);
    const texts = records.map((record) => prefix + record[section].slice(0, CHARACTERS_PER_TOKEN * maxTokens));
    return (await tokenizer.encodeBatch(texts)).map((encoding) => encoding.getIds());
  }
  const sourceIds = await tokenize(sources, config.model_type === "t5" ? "summarize: " : "");
  const targetIds = targets && (await tokenize(targets));
  const rows = sourceIds
    .map((source, row) => ({ source, target: targetIds?.[row] }))
    .filter(({ source }) => !sources.full || source.length === sources.maxTokens);
  const chosen = sample(rows, workload);
  return {
    weights: backbone && folder,
    sources: chosen.map(({ source }) => source),
    targets: targets && chosen.map(({ target }) => target),
  };
}
