// What the masked language model and T5 share: rows in which some tokens are to be predicted.
import type { Random } from "../../random.js";
import type { RunRequest, TokenScores, TrainResult } from "../messages.js";
import { EXACT, type Pass } from "../networks/text-network.js";
import { integers } from "../torch/create.js";
import { infer } from "../torch/inference.js";
import { crossEntropy } from "../torch/layers.js";
import type { Parameters } from "../torch/parameters.js";
import { op, type Tensor } from "../torch/tensor.js";
import { epochOrder, rowsFrom } from "./batches.js";
import type { Job } from "./job.js";
import { type Lesson, learn } from "./learn.js";
import { trainingPass } from "./precision.js";
import { piecesOf, scoreRows } from "./scoring.js";

export interface TokenTask {
  parameters: Parameters;
  rowCount: number;
  /** How many tokens are predicted in a row. */
  countOf(row: number): number;
  cost(row: number, pass: Pass): number;
  /** Logits [predicted tokens, vocabulary] and the true ids, row after row. `randomOf` is given in training. */
  predict(
    rows: readonly number[],
    pass: Pass,
    randomOf?: (row: number) => Random,
  ): { logits: Tensor; truth: ArrayLike<number> };
}

function sum(values: Iterable<number>): number {
  let total = 0;
  for (const value of values) total += value;
  return total;
}

/** Scores the rows from `first` on. */
export async function scoreTokens(task: TokenTask, first: number, pass: Pass, job: Job): Promise<TokenScores> {
  const rows = rowsFrom(first, task.rowCount);
  const score = (part: number[]): { loss: number; hits: number }[] =>
    infer(() => {
      const { logits, truth } = task.predict(part, pass);
      const ids = integers(truth, [truth.length, 1], logits.device);
      const byRow = (values: Tensor): number[] => piecesOf(values.floats(), part.map(task.countOf)).map(sum);
      const hits = byRow(op("eq.Tensor", [op("argmax", [logits, 1, true]), ids]));
      return byRow(op("gather", [logits.logSoftmax(1), 1, ids])).map((own, i) => ({ loss: -own, hits: hits[i]! }));
    });
  const scores = await scoreRows(
    { rows, cost: (row) => task.cost(row, pass), parameters: task.parameters, score },
    job,
  );
  return {
    losses: Float64Array.from(scores, ({ loss }) => loss),
    counts: Int32Array.from(rows, task.countOf),
    hits: Int32Array.from(scores, ({ hits }) => hits),
  };
}

export function learnTokens(
  task: TokenTask,
  identity: Lesson["identity"],
  request: RunRequest,
  job: Job,
): Promise<TrainResult> {
  const { parameters, rowCount } = task;
  const { trainCount, recipe } = request;
  const pass = trainingPass(recipe, parameters.device);
  // The loop divides by rows. Dividing by the usual row's tokens too makes every token count the same in any batch.
  const usualCount = sum(rowsFrom(0, trainCount).map(task.countOf)) / trainCount;
  const lesson: Lesson = {
    parameters,
    body: parameters,
    identity,
    dtype: pass.dtype,
    validationCount: rowCount - trainCount,
    order: (epoch) => epochOrder(new Int32Array(trainCount), epoch, recipe),
    cost: (row) => task.cost(row, pass),
    loss(part, randomOf) {
      const { logits, truth } = task.predict(part, pass, randomOf);
      return crossEntropy(logits, integers(truth, undefined, parameters.device)).div(usualCount);
    },
    async validate() {
      if (rowCount === trainCount) return null;
      const { losses, counts, hits } = await scoreTokens(task, trainCount, { ...EXACT, dtype: pass.dtype }, job);
      return { loss: sum(losses) / sum(counts), accuracy: sum(hits) / sum(counts) };
    },
  };
  return learn(lesson, request, job);
}
