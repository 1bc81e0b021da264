// The memory of both processes while DistilBERT is fine-tuned on the CPU with default options: 500 steps on real
// abstracts, whose lengths vary, and a few on real claims, which all fill the default 256 tokens. It takes a quarter
// of an hour on two cores; FINETUNE_STEPS shortens it.
import { BATCH_SIZE, writeTexts } from "../finetuning.js";
import { gigabytes, median, node, report, withFolder } from "../harness.js";

const STEPS = Number(process.env.FINETUNE_STEPS ?? 500);
const LIMIT = 4e9;

function reportPeak(what, { format, samples }) {
  const { peakBytes } = samples.at(-1);
  report(`peak, ${what}, ${format}`, gigabytes(peakBytes), "under 4 GB", peakBytes < LIMIT);
}

export default () =>
  withFolder(async (folder) => {
    // Enough rows for the steps to fit in the default four epochs.
    const abstracts = writeTexts(folder, "energy.jsonl", "abstract", Math.max(1000, Math.ceil(STEPS / 4) * BATCH_SIZE));
    const run = await node("finetune", abstracts, STEPS, "{}");
    const fifth = (index) =>
      median(run.samples.filter(({ step }) => Math.ceil((5 * step) / STEPS) === index).map(({ bytes }) => bytes));
    const [early, late] = [fifth(2), fifth(5)];
    const figure = `${gigabytes(early)} in the second fifth, ${gigabytes(late)} in the last`;
    report(`${STEPS} steps on abstracts`, figure, "within 5%", late < 1.05 * early);
    reportPeak("abstracts", run);

    const claims = writeTexts(folder, "full-text.jsonl.gz", "claims");
    for (const precision of run.format === "fp32" ? ["fp32"] : ["bf16", "fp32"]) {
      reportPeak("claims", await node("finetune", claims, 4, JSON.stringify({ precision })));
    }
  });
