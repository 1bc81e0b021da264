// Fine-tunes a pretrained encoder as `patentlab train` does, and stops after some steps.
// Arguments: a JSON file of texts, the number of steps, and JSON with the model and its options.
import { readFileSync } from "node:fs";
import { textsOf } from "../../dist/features/texts.js";
import { findEstimator } from "../../dist/models/registry.js";
import { withFolder } from "../harness.js";
import { memoryWithChildren as memory } from "../memory.js";

const [file, steps, options] = process.argv.slice(2);
const { model = "distilbert", ...tuning } = JSON.parse(options);
const texts = JSON.parse(readFileSync(file, "utf8"));

const examplesOf = (texts) => ({
  filings: texts.map(() => ({})),
  texts: { abstract: textsOf(texts) },
  labels: Int32Array.from(texts, (_, row) => row % 2),
  classCount: 2,
  decidedOn: texts.map(() => null),
  groups: Uint32Array.from(texts.keys()),
});

const controller = new AbortController();
const samples = [];
let format = "";
function onProgress({ step, done, message }) {
  format = message?.match(/ in (bf16|fp32):/)?.[1] ?? format;
  if (step !== "Training" || controller.signal.aborted) return;
  samples.push({ step: done, seconds: performance.now() / 1000, bytes: memory("VmRSS"), peakBytes: memory("VmHWM") });
  if (done === Number(steps)) controller.abort();
}

const settings = { text: ["abstract"], meta: [], seed: 1729, balance: "none", pastOnly: false, ...tuning };
const estimator = await findEstimator(model);
await withFolder(async (folder) => {
  const context = { folder, refit: false, device: "cpu", signal: controller.signal, onProgress };
  await estimator.fit(examplesOf(texts), examplesOf(texts.slice(0, 16)), settings, context).catch((error) => {
    if (error.code !== "cancelled") throw error;
  });
});
console.log(JSON.stringify({ format, samples }));
