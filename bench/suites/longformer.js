// Longformer at base size, started from RoBERTa, takes training steps on real descriptions cut to 4,096 tokens.
import { writeFileSync } from "node:fs";
import { join } from "node:path";
import { gigabytes, node, readRecords, report, withFolder } from "../harness.js";

export default () =>
  withFolder(async (folder) => {
    // A word is at least one token.
    const texts = readRecords("full-text.jsonl.gz")
      .map((record) => record.full_description ?? "")
      .filter((text) => text.split(" ").length > 4096);
    const file = join(folder, "texts.json");
    writeFileSync(file, JSON.stringify(texts.slice(0, 32)));
    const options = { model: "longformer", backbone: "FacebookAI/roberta-base", batchSize: 1 };
    const { format, samples } = await node("finetune", file, 3, JSON.stringify(options));
    const [before, { seconds, peakBytes }] = samples.slice(-2);
    const figure = `${gigabytes(peakBytes)} at the peak, ${(seconds - before.seconds).toFixed(0)} s a document`;
    report(`4,096 tokens, ${format}`, figure, "under 8 GB", peakBytes < 8e9);
  });
