// Classification as an objective for the loop, and scoring.
import { createHash } from "node:crypto";
import type { EpochRecord, Precision, Recipe, RequestOf, TrainRequest, TrainResult } from "../messages.js";
import type { Classifier } from "../networks/classifier.js";
import { EXACT, type Pass } from "../networks/text-network.js";
import type { ParameterGroup } from "../torch/adamw.js";
import { noGrad } from "../torch/autograd.js";
import { integers } from "../torch/create.js";
import { hasFastBf16, threadCount } from "../torch/device.js";
import { crossEntropy } from "../torch/layers.js";
import { BatchReader, epochOrder } from "./batches.js";
import { type Job, yieldTo } from "./job.js";
import { type Objective, TrainingRun } from "./loop.js";
import { partBudget, requireRoom, splitByCost } from "./memory.js";

function dtypeFor(precision: Precision, device: string): Pass["dtype"] {
  return precision === "bf16" || (precision === "auto" && hasFastBf16(device)) ? "bfloat16" : "float32";
}

/** Log probabilities of the rows from `start` to `end`. */
async function score(
  network: Classifier,
  reader: BatchReader,
  [start, end]: [number, number],
  dtype: Pass["dtype"],
  job: Job,
): Promise<Float32Array> {
  const { classCount } = network.spec;
  const pass = { ...EXACT, dtype };
  const scores = new Float32Array((end - start) * classCount);
  const rows = Array.from({ length: end - start }, (_, index) => start + index);
  const cost = (row: number): number => network.activationBytes(reader.lengthOf(row), pass);
  for (const part of splitByCost(rows, cost, partBudget(network.parameters))) {
    await yieldTo(job);
    const done = part[0]! - start;
    noGrad(() => scores.set(network.logits(reader.read(part), pass).logSoftmax(1).floats(), done * classCount));
    job.emit({ type: "scored", rows: done + part.length, total: rows.length });
  }
  return scores;
}

export async function predict(
  network: Classifier,
  { rows, precision }: RequestOf<"predict">,
  job: Job,
): Promise<Float32Array> {
  const { device } = network.parameters;
  using reader = new BatchReader(rows, network.spec.fields, device);
  return await score(network, reader, [0, rows.tokens.lengths.length], dtypeFor(precision, device), job);
}

/** With `balance` every class counts the same, as it does in training. */
function summarise(scores: Float32Array, labels: Int32Array, balance: boolean): EpochRecord["validation"] {
  const classCount = scores.length / labels.length;
  const sizes = new Float64Array(classCount);
  for (const label of labels) sizes[label]!++;
  let [loss, right, total] = [0, 0, 0];
  labels.forEach((label, row) => {
    const own = scores.subarray(row * classCount, (row + 1) * classCount);
    const weight = balance ? 1 / sizes[label]! : 1;
    loss -= weight * own[label]!;
    if (own.indexOf(Math.max(...own)) === label) right += weight;
    total += weight;
  });
  return { loss: loss / total, accuracy: right / total };
}

/** The text network has one rate and the rest another. Biases and the scales of layer norms do not decay. */
function groupsOf(network: Classifier, { lr, headLr, weightDecay }: Recipe): ParameterGroup[] {
  const text = new Set(network.text?.parameters.list());
  return [true, false].flatMap((isText) =>
    [true, false].map((decays) => ({
      parameters: network.parameters
        .list()
        .filter((parameter) => text.has(parameter) === isText && parameter.shape.length > 1 === decays),
      lr: isText ? lr : headLr,
      weightDecay: decays ? weightDecay : 0,
    })),
  );
}

/** What a checkpoint cannot outlive. The rates and the ways of saving memory may change on resuming. */
function fingerprintOf(network: Classifier, { rows, labels, trainCount, recipe }: TrainRequest): string {
  const { epochs, lastEpoch, batchSize, balance, seed } = recipe;
  return createHash("sha256")
    .update(JSON.stringify([network.spec, trainCount, epochs, lastEpoch, batchSize, balance, seed]))
    .update(labels)
    .update(rows.tokens.lengths)
    .update(rows.fields)
    .digest("hex");
}

export async function train(network: Classifier, request: TrainRequest, job: Job): Promise<TrainResult> {
  const { rows, labels, trainCount, recipe, folder, checkpointSeconds } = request;
  const { parameters } = network;
  const { device } = parameters;
  const dtype = network.text ? dtypeFor(recipe.precision, device) : "float32";
  const pass: Pass = { training: true, dtype, recompute: recipe.gradientCheckpointing };
  const longest = rows.tokens.lengths.reduce((most, length) => Math.max(most, length), 0);
  requireRoom(parameters, network.activationBytes(longest, pass), {
    ...recipe,
    batchSize: Math.min(recipe.batchSize, trainCount),
  });

  using reader = new BatchReader(rows, network.spec.fields, device);
  const objective: Objective = {
    parameters,
    groups: groupsOf(network, recipe),
    fingerprint: fingerprintOf(network, request),
    trainCount,
    validationCount: labels.length - trainCount,
    order: (epoch) => epochOrder(labels.subarray(0, trainCount), epoch, recipe),
    cost: (row) => network.activationBytes(reader.lengthOf(row), pass),
    loss(part, random) {
      const truth = part.map((row) => labels[row]!);
      return crossEntropy(network.logits(reader.read(part, random), pass), integers(truth, undefined, device));
    },
    async validate() {
      if (labels.length === trainCount) return null;
      const scores = await score(network, reader, [trainCount, labels.length], dtype, job);
      return summarise(scores, labels.subarray(trainCount), recipe.balance);
    },
  };
  const precision = dtype === "bfloat16" ? "bf16" : "fp32";
  const hardware = { device, precision, threads: threadCount() };
  using run = new TrainingRun(objective, { recipe, folder, checkpointSeconds, hardware }, job);
  return { ...(await run.finish()), device, precision };
}
