// What every objective does around the loop: the optimizer's groups, the check of memory, and the fingerprint.
import { createHash } from "node:crypto";
import type { Recipe, RunRequest, TrainResult } from "../messages.js";
import type { ParameterGroup } from "../torch/adamw.js";
import { threadCount } from "../torch/device.js";
import type { Parameters } from "../torch/parameters.js";
import { rowsFrom } from "./batches.js";
import type { Job } from "./job.js";
import { type Objective, TrainingRun } from "./loop.js";
import { requireRoom } from "./memory.js";
import { precisionOf } from "./precision.js";

export interface Lesson extends Omit<Objective, "groups" | "fingerprint" | "trainCount"> {
  /** The parameters that learn at the recipe's `lr`. The rest take its `headLr`. */
  body: Parameters | undefined;
  /** The network's description and the data, which a checkpoint cannot outlive. */
  identity: [spec: object, ...data: NodeJS.ArrayBufferView[]];
}

/** Biases and the scales of norms do not decay. */
function groupsOf({ parameters, body }: Lesson, { lr, headLr, weightDecay }: Recipe): ParameterGroup[] {
  const inBody = new Set(body?.list());
  return [true, false].flatMap((isBody) =>
    [true, false].map((decays) => ({
      parameters: parameters.list().filter((one) => inBody.has(one) === isBody && one.shape.length > 1 === decays),
      lr: isBody ? lr : headLr,
      weightDecay: decays ? weightDecay : 0,
    })),
  );
}

/** The rates, the number of ranks and the ways of saving memory may change on resuming. */
function fingerprintOf([spec, ...data]: Lesson["identity"], { trainCount, recipe }: RunRequest): string {
  const { epochs, lastEpoch, batchSize, balance, seed } = recipe;
  const hash = createHash("sha256").update(
    JSON.stringify([spec, trainCount, epochs, lastEpoch, batchSize, balance, seed]),
  );
  for (const array of data) hash.update(array);
  return hash.digest("hex");
}

export async function learn(lesson: Lesson, request: RunRequest, job: Job): Promise<TrainResult> {
  const { trainCount, recipe, folder, checkpointSeconds } = request;
  const { parameters, validationCount, cost, dtype } = lesson;
  const dearest = rowsFrom(0, trainCount + validationCount).reduce((most, row) => Math.max(most, cost(row)), 0);
  requireRoom(parameters, dearest, {
    ...recipe,
    batchSize: Math.ceil(Math.min(recipe.batchSize, trainCount) / job.ranks.size),
  });

  const groups = groupsOf(lesson, recipe);
  const objective = { ...lesson, groups, trainCount, fingerprint: fingerprintOf(lesson.identity, request) };
  const { device } = parameters;
  const precision = precisionOf(dtype);
  const hardware = { device, precision, threads: threadCount(), ranks: job.ranks.size };
  using run = new TrainingRun(objective, { recipe, folder, checkpointSeconds, hardware }, job);
  return { ...(await run.finish()), device, precision };
}
