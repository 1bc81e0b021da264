// Runs the neural workloads beside transformers. NEURAL=predict,embed chooses some, and ROUNDS sets the repeats.
import { writeFileSync } from "node:fs";
import { join } from "node:path";
import { alternate, gigabytes, node, python, report, withFolder } from "../harness.js";
import { flopsOf } from "./specs.js";
import { WORKLOADS } from "./workloads.js";

const MASK_ID = 103;
const INFERENCE = ["predict", "embed", "generate"];

/** `tokensOf` gives a workload's `sources`, `targets` and `weights`. `adapt` may change its sizes and its target. */
export async function compare({ device, precision }, tokensOf, adapt = (workload) => workload) {
  const { peak } = await python("matmul", device, precision);
  console.log(`  The peak of matrix products on ${device}, in ${precision}: ${(peak / 1e9).toFixed(0)} GFLOP/s`);
  for (const name of process.env.NEURAL?.split(",") ?? Object.keys(WORKLOADS)) {
    const workload = adapt(WORKLOADS[name]);
    const { kind, batchSize, target } = workload;
    const work = {
      ...{ ...workload, ...(await tokensOf(workload)), device, precision },
      ...{ maskId: MASK_ID, maxTokens: workload.sources.maxTokens, warmUp: Math.ceil(batchSize / 2) },
      batchSizes: INFERENCE.includes(kind) ? [batchSize / 2, 2 * batchSize] : undefined,
    };
    const { ours, tuned, recipe } = await withFolder((folder) => {
      const file = join(folder, "work.json");
      writeFileSync(file, JSON.stringify(work));
      return alternate({
        ours: () => node("neural", file),
        tuned: () => python("neural", file, "tuned"),
        ...(name === "abstracts" && device === "cpu" && { recipe: () => python("neural", file, "recipe") }),
      });
    });
    const describe = ({ seconds, peakBytes }) =>
      `${(work.sources.length / seconds).toPrecision(3)} documents/s, ${gigabytes(peakBytes)}`;
    const flops = flopsOf(work);
    const share = flops ? `, ${((100 * flops) / ours.seconds / peak).toFixed(0)}% of the peak` : "";
    console.log(`  ${name}: ${describe(ours)}${share}`);
    const against = (title, peer, times) => {
      const ratio = peer.seconds / ours.seconds;
      report(`  ${title}`, `${describe(peer)}; we are ${ratio.toFixed(2)} times`, `${times} times`, ratio >= times);
    };
    against("tuned transformers", tuned, target);
    if (recipe) against("the papers' recipe", recipe, precision === "fp32" ? 2.5 : 4);
  }
}
