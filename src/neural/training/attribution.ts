// Which tokens and fields moved one row's score: Integrated Gradients (Sundararajan, Taly and Yan, 2017) and SmoothGrad
// (Smilkov et al., 2017). Both work on embeddings, and start from the same blank input, in which words are zero vectors
// and every field is unknown.
import { hashToUnit } from "../../random.js";
import type { AttributeRequest, Attributions } from "../messages.js";
import type { Classifier } from "../networks/classifier.js";
import { EXACT } from "../networks/text-network.js";
import { backward, noGrad } from "../torch/autograd.js";
import { floats, normal } from "../torch/create.js";
import { seedRandom } from "../torch/device.js";
import { tidy } from "../torch/scope.js";
import { cat, dispose, op, type Tensor } from "../torch/tensor.js";
import { BatchReader } from "./batches.js";
import { type Job, yieldTo } from "./job.js";
import { partBudget } from "./memory.js";
import { integrateSlopes, type Sample } from "./path-integral.js";

const NOISY_SAMPLES = 25;
/** The noise's standard deviation, against the root mean square of the step from blank to input. */
const NOISE_LEVEL = 0.15;

/** The straight line from the blank input to the real one: for the words, if any, and then for each field. */
type Path = { blank: Tensor; step: Tensor }[];

function pathOf(network: Classifier, { rows, fixed }: AttributeRequest): Path {
  const { device } = network.parameters;
  using reader = new BatchReader(rows, network.spec.fields, device);
  const { ids, fields } = reader.read([0]);
  const words = network.text ? [network.text.embed(ids)] : [];
  const blanks = [
    ...words.map((x) => x.mul(floats(fixed, [fixed.length, 1], device))),
    ...network.embedFields(fields.mul(0)),
  ];
  return [...words, ...network.embedFields(fields)].map((x, i) => ({ blank: blanks[i]!, step: x.sub(blanks[i]!) }));
}

/** Of one class against the rest, from logits [1, classes]. */
function logOdds(logits: Tensor, label: number): Tensor {
  const [before, own, after] = logits.split([label, 1, logits.size(1) - label - 1], 1) as [Tensor, Tensor, Tensor];
  return own.sub(op("logsumexp", [cat([before, after], 1), [1]])).sum();
}

export async function attribute(network: Classifier, request: AttributeRequest, job: Job): Promise<Attributions> {
  const { device } = network.parameters;
  const length = request.rows.tokens.lengths[0]!;
  const pass = { ...EXACT, recompute: network.activationBytes(length, EXACT) > partBudget(network.parameters) };
  const path = noGrad(() => pathOf(network, request));
  let passes = 0;

  async function sampleAt(point: number, noise: number = 0): Promise<Sample> {
    await yieldTo(job);
    job.emit({ type: "attributing", passes: passes++ });
    return tidy(() => {
      const inputs = path.map(({ blank, step }) => {
        const x = blank.add(step.mul(point));
        if (noise === 0) return x.requireGrad();
        const sizes = op("sqrt", [step.mul(step).mean(1)]).unsqueeze(1);
        return x.add(normal(x.shape, noise, device).mul(sizes)).requireGrad();
      });
      const [words, fields] = network.text ? [inputs[0], inputs.slice(1)] : [undefined, inputs];
      const score = backward(() => logOdds(network.fromEmbeddings(words, [length], fields, pass), request.label));
      return { value: score.item(), slopes: cat(inputs.map((x, i) => x.grad()!.mul(path[i]!.step).sum(1))).floats() };
    });
  }

  async function smoothGradients(): ReturnType<typeof integrateSlopes> {
    seedRandom(hashToUnit(request.seed, "noise") * 2 ** 32, device);
    const [from, to] = [await sampleAt(0), await sampleAt(1)];
    const parts = new Float64Array(to.slopes.length);
    for (let sample = 0; sample < NOISY_SAMPLES; sample++) {
      for (const [i, slope] of (await sampleAt(1, NOISE_LEVEL)).slopes.entries()) parts[i]! += slope / NOISY_SAMPLES;
    }
    return { from: from.value, to: to.value, parts };
  }

  // Without the weights' gradients, a backward pass is half the work.
  for (const parameter of network.parameters.list()) parameter.requireGrad(false);
  try {
    const { from, to, parts } = await (request.method === "smoothgrad" ? smoothGradients() : integrateSlopes(sampleAt));
    return { baseline: from, score: to, tokens: parts.slice(0, length), fields: parts.slice(length) };
  } finally {
    for (const parameter of network.parameters.list()) parameter.requireGrad();
    dispose(path.flatMap(({ blank, step }) => [blank, step]));
  }
}
