// One neural workload, through the calls that the commands make. Argument: the workload's JSON file.
// As for the peer, loading and a first batch are not timed. Memory is that of this process and the neural one.
import { readFileSync } from "node:fs";
import { join } from "node:path";
import { packTokens } from "../../dist/models/network/token-rows.js";
import { withHost } from "../../dist/runtime/process.js";
import { withFolder } from "../harness.js";
import { memoryWithChildren } from "../memory.js";
import { specOf } from "../neural/specs.js";

const work = JSON.parse(readFileSync(process.argv[2], "utf8"));
const { kind, device, precision, batchSize, decoding } = work;
const neural = await withHost({}, async (started) => started);
const weights = work.weights && { kind: "backbone", folder: work.weights };
await neural.call("open", { spec: specOf(work), seed: 1, device, weights });

const recipe = {
  ...{ epochs: 1, patience: 1, batchSize, lr: 2e-5, headLr: 2e-5, weightDecay: 0.01, schedule: "linear" },
  ...{ maxGradientNorm: 1, balance: false, gradientCheckpointing: false, precision, seed: 1 },
};

function callFor(count, folder) {
  const [tokens, targets] = [work.sources, work.targets ?? []].map((rows) =>
    packTokens(rows.slice(0, count).map((ids) => ({ ids }))),
  );
  const rows = { tokens, fields: new Float32Array() };
  const run = { trainCount: count, recipe, folder, checkpointSeconds: 3600 };
  const labels = Int32Array.from({ length: count }, (_, row) => row % 2);
  return {
    classify: ["train", { ...run, rows, labels, vectorFile: join(folder, "vectors") }],
    masked: ["trainMasked", { ...run, tokens }],
    seq2seq: ["trainWriter", { ...run, sources: tokens, targets }],
    predict: ["predict", { rows, precision }],
    embed: ["embed", { tokens, precision }],
    generate: ["write", { sources: tokens, decoding, precision }],
  }[kind];
}

/** Training is timed to its last step, for the peer writes no checkpoint. */
const secondsFor = (count) =>
  withFolder(async (folder) => {
    const started = performance.now();
    let lastStep;
    await neural.call(...callFor(count, folder), {
      onEvent({ type, step, steps }) {
        if (type === "step" && step === steps) lastStep = performance.now();
      },
    });
    return ((lastStep ?? performance.now()) - started) / 1000;
  });

await secondsFor(work.warmUp);
const seconds = await secondsFor(work.sources.length);
console.log(JSON.stringify({ seconds, peakBytes: memoryWithChildren("VmHWM") }));
await neural[Symbol.asyncDispose]();
