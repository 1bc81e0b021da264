// The training loop, for any objective. All that is random in a step comes from the seed and the step's number, and a
// checkpoint is only ever taken between steps, so a resumed run ends with the weights of an unbroken one.
import { existsSync } from "node:fs";
import { PatentlabError } from "../../errors.js";
import type { EpochRecord, NeuralEvent, Recipe, TrainResult } from "../messages.js";
import { tidy } from "../torch/scope.js";
import { dispose, stack, type Tensor } from "../torch/tensor.js";
import { Checkpoints, type Position } from "./checkpoints.js";
import type { Job } from "./job.js";
import { Learner, type Loss } from "./learner.js";

const WARM_UP_SHARE = 0.1;
/** A forward pass against a whole training step. */
const VALIDATION_COST = 1 / 3;
/** The first step also pays for start-up, so the estimate waits for a second one unless the first took this long. */
const LONG_STEP_SECONDS = 20;
/** Reading the losses makes the host wait for a GPU, so it is done only this often. */
const GPU_REPORT_SECONDS = 1;

/** What is to be learned. */
export interface Objective extends Loss {
  /** Tells this run's checkpoints from those of other data or settings. */
  fingerprint: string;
  /** The training rows are numbered from 0, and the validation rows follow them. */
  trainCount: number;
  validationCount: number;
  /** `trainCount` rows in the order of one epoch. */
  order(epoch: number): Int32Array;
  validate(): Promise<EpochRecord["validation"]>;
}

export interface RunOptions {
  recipe: Recipe;
  folder: string;
  checkpointSeconds: number;
  /** Passed on with the time estimate. */
  hardware: Omit<Extract<NeuralEvent, { type: "estimate" }>, "type" | "seconds">;
}

/** What multiplies the learning rates at a step, counted from 0. */
export function rateScale(schedule: Recipe["schedule"], step: number, steps: number): number {
  if (schedule === "constant") return 1;
  const warmUp = Math.ceil(WARM_UP_SHARE * steps);
  return step < warmUp ? (step + 1) / warmUp : (steps - step) / (steps - warmUp);
}

const now = (): number => performance.now() / 1000;

export class TrainingRun implements Disposable {
  readonly #objective: Objective;
  readonly #options: RunOptions;
  readonly #job: Job;
  readonly #learner: Learner;
  readonly #checkpoints: Checkpoints;
  readonly #stepsPerEpoch: number;
  readonly #lastEpoch: number;
  #position: Position = { step: 0, epochLoss: 0, history: [], bestEpoch: 0 };
  /** The latest steps, whose losses are still on the device. */
  #unread: { loss: Tensor; rows: readonly number[] }[] = [];
  #savedAt = now();
  #readAt = now();
  #timings = 0;

  constructor(objective: Objective, options: RunOptions, job: Job) {
    const { recipe, folder } = options;
    this.#objective = objective;
    this.#options = options;
    this.#job = job;
    this.#learner = new Learner(objective, recipe, job);
    const { fingerprint, parameters } = objective;
    this.#checkpoints = new Checkpoints(folder, fingerprint, parameters, this.#learner.state(), job.ranks);
    this.#stepsPerEpoch = Math.ceil(objective.trainCount / recipe.batchSize);
    this.#lastEpoch = recipe.lastEpoch ?? recipe.epochs;
  }

  /** Trains until the last epoch or until patience runs out, and leaves the best epoch's weights in the network. */
  async finish(): Promise<Pick<TrainResult, "history" | "bestEpoch">> {
    const restored = this.#checkpoints.restore();
    if (restored) this.#position = restored;
    const position = this.#position;
    const goesOn = (): boolean =>
      position.history.length < Math.min(this.#lastEpoch, position.bestEpoch + this.#options.recipe.patience);
    if (restored && goesOn()) this.#job.emit({ type: "resumed", ...this.#progress() });
    try {
      while (goesOn()) await this.#runEpoch(position.history.length + 1);
    } catch (error) {
      if (error instanceof PatentlabError && error.code === "cancelled") this.#save();
      throw error;
    }
    if (position.bestEpoch < position.history.length) this.#checkpoints.restoreBest(position.bestEpoch);
    return { history: position.history, bestEpoch: position.bestEpoch };
  }

  async #runEpoch(epoch: number): Promise<void> {
    const position = this.#position;
    const { batchSize } = this.#options.recipe;
    const order = this.#objective.order(epoch);
    const patience = this.#objective.parameters.device === "cpu" ? 0 : GPU_REPORT_SECONDS;
    this.#readAt = now();
    while (position.step < epoch * this.#stepsPerEpoch) {
      const start = (position.step % this.#stepsPerEpoch) * batchSize;
      const rows = [...order.subarray(start, start + batchSize)];
      await this.#step(rows);
      const done = start + rows.length;
      if (done < order.length && now() - this.#readAt < patience) continue;
      const [timed, since] = [this.#unread.flatMap((step) => step.rows), this.#readAt];
      this.#readLosses();
      if (!this.#estimate(timed, now() - since, done === order.length)) continue;
      this.#job.emit({ type: "step", ...this.#progress(), epoch, loss: position.epochLoss / done });
    }

    const validation = await this.#objective.validate();
    if (validation && !Number.isFinite(validation.loss)) throw this.#diverged(position.step);
    const best = position.history[position.bestEpoch - 1]?.validation;
    const record = { epoch, trainLoss: position.epochLoss / order.length, validation };
    if (!validation || !best || validation.loss < best.loss) {
      position.bestEpoch = epoch;
      if (validation && epoch < this.#lastEpoch) this.#checkpoints.saveBest(epoch);
    }
    position.history.push(record);
    position.epochLoss = 0;
    this.#save();
    this.#job.emit({ type: "epoch", ...record });
  }

  async #step(rows: readonly number[]): Promise<void> {
    const { recipe, checkpointSeconds } = this.#options;
    const { step } = this.#position;
    using loss = await this.#learner.findGradients(rows, step);
    // Saved here, the weights are known to give a finite loss.
    if (now() - this.#savedAt >= checkpointSeconds && Number.isFinite(loss.item())) this.#save();
    const rate = rateScale(recipe.schedule, step, recipe.epochs * this.#stepsPerEpoch);
    this.#unread.push({ loss: this.#learner.update(loss, rate), rows });
    this.#position.step++;
  }

  #readLosses(): void {
    const steps = this.#unread.splice(0);
    if (steps.length === 0) return;
    const tensors = steps.map(({ loss }) => loss);
    const losses = tidy(() => stack(tensors).floats());
    dispose(tensors);
    this.#readAt = now();
    for (const [index, loss] of losses.entries()) {
      if (!Number.isFinite(loss)) throw this.#diverged(this.#position.step - steps.length + index + 1);
      this.#position.epochLoss += loss * steps[index]!.rows.length;
    }
  }

  /** Times the first steps to say how long the rest will take. Returns whether that has been said. */
  #estimate(rows: readonly number[], seconds: number, endsEpoch: boolean): boolean {
    if (this.#timings === 2) return true;
    this.#timings = seconds > LONG_STEP_SECONDS || endsEpoch ? 2 : this.#timings + 1;
    if (this.#timings < 2) return false;
    const { trainCount, validationCount, cost } = this.#objective;
    let epochCost = 0;
    for (let row = 0; row < trainCount + validationCount; row++) {
      epochCost += cost(row) * (row < trainCount ? 1 : VALIDATION_COST);
    }
    const epochsLeft = this.#lastEpoch - this.#position.step / this.#stepsPerEpoch;
    const pace = seconds / rows.reduce((sum, row) => sum + cost(row), 0);
    this.#job.emit({ type: "estimate", seconds: pace * epochCost * epochsLeft, ...this.#options.hardware });
    return true;
  }

  #progress(): { step: number; steps: number } {
    return { step: this.#position.step, steps: this.#lastEpoch * this.#stepsPerEpoch };
  }

  #save(): void {
    this.#readLosses();
    this.#checkpoints.save(this.#position);
    this.#savedAt = now();
  }

  #diverged(step: number): PatentlabError {
    const { file } = this.#checkpoints;
    const kept = existsSync(file) ? `The last good checkpoint is kept in ${file}.` : "There was no checkpoint yet.";
    return new PatentlabError(
      "runtime",
      `The loss stopped being finite at step ${step}, so training ended. ${kept} Lower --lr and --head-lr.`,
    );
  }

  [Symbol.dispose](): void {
    dispose(this.#unread.map(({ loss }) => loss));
    this.#learner[Symbol.dispose]();
  }
}
