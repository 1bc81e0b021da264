// Classification as an objective for the loop, and scoring.
import type { Random } from "../../random.js";
import type { EpochRecord, RequestOf, TrainRequest, TrainResult } from "../messages.js";
import type { Classifier } from "../networks/classifier.js";
import { EXACT, type Pass } from "../networks/text-network.js";
import { integers } from "../torch/create.js";
import { infer } from "../torch/inference.js";
import { crossEntropy } from "../torch/layers.js";
import { op, type Tensor } from "../torch/tensor.js";
import { BatchReader, epochOrder, rowsFrom } from "./batches.js";
import { VectorFile } from "./embedding.js";
import type { Job } from "./job.js";
import { learn } from "./learn.js";
import { inferencePass, trainingPass } from "./precision.js";
import { joinRows, rowsOf, scoreRows } from "./scoring.js";

/** Log probabilities, `rows × classCount`. */
export async function predict(
  network: Classifier,
  { rows, precision }: RequestOf<"predict">,
  job: Job,
): Promise<Float32Array> {
  const { parameters, spec } = network;
  const pass = inferencePass(precision, parameters.device);
  using reader = new BatchReader(rows, spec.fields, parameters.device);
  const cost = (row: number): number => network.activationBytes(reader.lengthOf(row), pass);
  const score = (part: number[]): Float32Array[] =>
    infer(() => rowsOf(network.logits(reader.read(part), pass).logSoftmax(1)));
  return joinRows(await scoreRows({ rows: rowsFrom(0, rows.tokens.lengths.length), cost, parameters, score }, job));
}

/** Each class's weight in validation. With `balance` every class counts the same, as it does in training. */
function classWeights(labels: Int32Array, classCount: number, balance: boolean): Float64Array {
  const sizes = new Float64Array(classCount);
  for (const label of labels) sizes[label]!++;
  return sizes.map((size) => (balance ? 1 / size : 1));
}

export async function train(network: Classifier, request: TrainRequest, job: Job): Promise<TrainResult> {
  const { rows, labels, trainCount, recipe } = request;
  const { spec, text } = network;
  const { device } = network.parameters;
  const frozen = spec.frozen ? text : undefined;
  const pass: Pass = text && !frozen ? trainingPass(recipe, device) : { ...EXACT, training: true };
  const parameters = frozen ? network.parameters.without(frozen.parameters) : network.parameters;
  using reader = new BatchReader(rows, spec.fields, device);
  using vectors = frozen && new VectorFile(request.vectorFile, frozen);
  await vectors?.fill({ tokens: rows.tokens }, job);

  const cost = (row: number): number => network.activationBytes(vectors ? 0 : reader.lengthOf(row), pass);
  const truthOf = (part: readonly number[]): Tensor => {
    const truth = part.map((row) => labels[row]!);
    return integers(truth, undefined, device);
  };
  const logitsOf = (part: readonly number[], how: Pass, hiding?: (row: number) => Random): Tensor =>
    vectors
      ? network.fromVectors(vectors.read(part), network.embedFields(reader.fields(part, hiding)), how)
      : network.logits(reader.read(part, hiding), how);

  async function validate(): Promise<EpochRecord["validation"]> {
    if (labels.length === trainCount) return null;
    const weights = classWeights(labels.subarray(trainCount), spec.classCount, recipe.balance);
    const score = (part: number[]): { own: number; best: number }[] =>
      infer(() => {
        const scores = logitsOf(part, { ...EXACT, dtype: pass.dtype }).logSoftmax(1);
        const own = op("gather", [scores, 1, truthOf(part).unsqueeze(1)]).floats();
        return Array.from(op("argmax", [scores, 1]).floats(), (best, i) => ({ own: own[i]!, best }));
      });
    const results = await scoreRows({ rows: rowsFrom(trainCount, labels.length), cost, parameters, score }, job);
    let [loss, right, total] = [0, 0, 0];
    for (const [i, { own, best }] of results.entries()) {
      const label = labels[trainCount + i]!;
      loss -= weights[label]! * own;
      if (best === label) right += weights[label]!;
      total += weights[label]!;
    }
    return { loss: loss / total, accuracy: right / total };
  }

  return await learn(
    {
      parameters,
      body: text?.parameters,
      identity: [spec, labels, rows.tokens.lengths, rows.fields],
      dtype: pass.dtype,
      validationCount: labels.length - trainCount,
      order: (epoch) => epochOrder(labels.subarray(0, trainCount), epoch, recipe),
      cost,
      loss: (part, randomOf) => crossEntropy(logitsOf(part, pass, randomOf), truthOf(part)),
      validate,
    },
    request,
    job,
  );
}
