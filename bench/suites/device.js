// Parity and speed on the best device here, with random weights and tokens. It needs no data and no network, and loads
// only the neural runtime. On a GPU the batches are eight times as large and there are more of them.
import { Random } from "../../dist/random.js";
import { checkRuntime } from "../../dist/runtime/doctor.js";
import { compare } from "../neural/compare.js";

const FIRST_ORDINARY_ID = 1000;

/** Lengths run from a quarter of the limit to all of it. Each batch of the peer's has one length. */
function randomTokens({ sources, targets, batchSize, batches }) {
  const random = new Random(1);
  const rowsFor = ({ maxTokens, full }) =>
    Array.from({ length: batchSize * batches }, (_, row) => {
      const length = full ? maxTokens : Math.round(maxTokens * (1 - (0.75 * (row % batches)) / batches));
      return Array.from({ length }, () => FIRST_ORDINARY_ID + random.below(20_000));
    });
  return { sources: rowsFor(sources), targets: targets && rowsFor(targets) };
}

export default async () => {
  // This fails if any device's results differ from the CPU's.
  const [{ name, bf16, networkError, halfError }] = (await checkRuntime()).devices;
  const half = halfError === undefined ? "" : `, and ${halfError.toExponential(0)} in 16 bits`;
  console.log(
    `  Parity of ${name} with the CPU's kernels: a relative error of ${networkError.toExponential(0)}${half}`,
  );
  const isGpu = name.startsWith("cuda");
  const precision = bf16 ? "bf16" : isGpu ? "fp16" : "fp32";
  const forGpu = (workload) => ({
    ...workload,
    batchSize: (workload.sources.full ? 2 : 8) * workload.batchSize,
    batches: workload.kind === "generate" ? 2 : 30,
    target: 1,
  });
  await compare({ device: name, precision }, randomTokens, isGpu ? forGpu : undefined);
};
