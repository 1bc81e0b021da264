// One step of learning: gradients part by part, their sum over the ranks, and the update. Nothing here reads from the
// device, so on a GPU the host prepares the next step while this one runs.
import { hashToUnit, Random } from "../../random.js";
import type { Recipe } from "../messages.js";
import type { Pass } from "../networks/text-network.js";
import { AdamW, type ParameterGroup } from "../torch/adamw.js";
import { backward } from "../torch/autograd.js";
import { floats, zeros } from "../torch/create.js";
import { seedRandom } from "../torch/device.js";
import { LossScale } from "../torch/loss-scale.js";
import type { Parameters } from "../torch/parameters.js";
import { tidy } from "../torch/scope.js";
import { op, type Tensor } from "../torch/tensor.js";
import { type Job, yieldTo } from "./job.js";
import { type CostOf, PartSize, partBudget, splitByRank } from "./memory.js";

export interface Loss {
  parameters: Parameters;
  groups: ParameterGroup[];
  dtype: Pass["dtype"];
  /** The bytes that a row's activations take. It also stands for the row's share of the time. */
  cost: CostOf;
  /** The summed loss of some training rows. A row's random numbers do not depend on the part or rank that it is in. */
  loss(rows: readonly number[], randomOf: (row: number) => Random): Tensor;
}

export class Learner implements Disposable {
  readonly #objective: Loss;
  readonly #recipe: Recipe;
  readonly #job: Job;
  readonly #optimizer: AdamW;
  readonly #lossScale: LossScale | undefined;
  readonly #partSize: PartSize;

  constructor(objective: Loss, recipe: Recipe, job: Job) {
    const { parameters, groups, dtype, cost } = objective;
    this.#objective = objective;
    this.#recipe = recipe;
    this.#job = job;
    this.#optimizer = new AdamW(groups);
    this.#lossScale = dtype === "float16" ? new LossScale(parameters.device) : undefined;
    this.#partSize = new PartSize(cost, partBudget(parameters), job, recipe.accumulate);
  }

  /** Gives the parameters the gradient of the batch's mean loss, and returns that loss. The caller disposes of it. */
  async findGradients(rows: readonly number[], step: number): Promise<Tensor> {
    const { parameters, cost } = this.#objective;
    const { ranks } = this.#job;
    const { seed } = this.#recipe;
    const randomOf = (row: number): Random => new Random(seed, `step ${step} row ${row}`);
    using total = zeros([], "float32", parameters.device);
    await this.#partSize.withParts(splitByRank(rows, cost, ranks.size)[ranks.rank]!, async (parts) => {
      this.#optimizer.clearGradients();
      seedRandom(hashToUnit(seed + ranks.rank, `dropout ${step}`) * 2 ** 32, parameters.device);
      tidy(() => void op("zero_", [total]));
      for (const part of parts) {
        await yieldTo(this.#job);
        using loss = backward(() => this.#objective.loss(part, randomOf).div(rows.length), this.#lossScale?.value);
        tidy(() => void op("add_.Tensor", [total, loss]));
      }
    });
    if (ranks.size > 1) tidy(() => ranks.sum([total, ...this.#gradientsToSum()]));
    return total.clone();
  }

  /** A rank that had no row of a short batch has no gradients, and takes zeros for those that another has. */
  #gradientsToSum(): Tensor[] {
    const all = this.#objective.parameters.list();
    const owners = floats(all.map((parameter) => (parameter.grad() ? 1 : 0)));
    this.#job.ranks.sum([owners]);
    const counts = owners.floats();
    const used = all.filter((_, index) => counts[index]! > 0);
    for (const parameter of used) if (!parameter.grad()) backward(() => parameter.sum().mul(0));
    return used.map((parameter) => parameter.grad()!);
  }

  /** Takes the step, and returns `loss`, or NaN if the gradients show that the run has diverged. */
  update(loss: Tensor, rateScale: number): Tensor {
    return tidy(() => {
      const norm = this.#optimizer.step(rateScale, this.#recipe.maxGradientNorm, this.#lossScale);
      // In float16 an overflow only means that the scale was too large, until it has come down to 1.
      const sign = this.#lossScale ? op("log", [op("floor", [this.#lossScale.value])]) : norm;
      return loss.add(sign.mul(0));
    });
  }

  /** All that a checkpoint needs beside the weights. */
  state(): Map<string, Tensor> {
    return new Map([...this.#optimizer.state(), ...(this.#lossScale?.state() ?? [])]);
  }

  [Symbol.dispose](): void {
    this.#optimizer.clearGradients();
    this.#optimizer[Symbol.dispose]();
    this.#lossScale?.[Symbol.dispose]();
  }
}
