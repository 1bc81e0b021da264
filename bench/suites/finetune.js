// Fine-tuning DistilBERT on real abstracts on the CPU, beside transformers with the report's recipe. Both take batches
// of the same size, and neither's start-up or first step is timed. The peer's steps all cost the same; ours depend on
// the lengths of the texts, which it draws at random from the whole file.
import { BATCH_SIZE, writeTexts } from "../finetuning.js";
import { gigabytes, node, python, report, withFolder } from "../harness.js";

const TARGETS = { bf16: 3, fp32: 2 };

async function ours(file, precision, steps) {
  const { format, samples } = await node("finetune", file, steps, JSON.stringify({ precision }));
  const [first, last] = [samples[0], samples.at(-1)];
  const perSecond = (BATCH_SIZE * (last.step - first.step)) / (last.seconds - first.seconds);
  return { format, perSecond, peakBytes: last.peakBytes };
}

const describe = ({ perSecond, peakBytes }) =>
  `${perSecond.toFixed(2)} documents a second, peak ${gigabytes(peakBytes)}`;

export default () =>
  withFolder(async (folder) => {
    const file = writeTexts(folder, "energy.jsonl", "abstract");
    const usual = await ours(file, "auto", 8);
    const peer = await python("finetune", file, BATCH_SIZE, 2);
    console.log(`  transformers, fp32, padded to 256: ${describe(peer)}`);
    for (const run of usual.format === "fp32" ? [usual] : [usual, await ours(file, "fp32", 8)]) {
      const [ratio, target] = [run.perSecond / peer.perSecond, TARGETS[run.format]];
      report(
        `patentlab, ${run.format}`,
        `${describe(run)}, ${ratio.toFixed(1)} times`,
        `${target} times`,
        ratio >= target,
      );
    }
  });
