// Small networks of every family, with random weights, on a device and on the CPU. The device's side is built from
// PyTorch's operators alone, so with the CPU as the device this checks native/binding's kernels against those.
import { Random } from "../random.js";
import type { EncoderSpec, NetworkSpec, T5Spec } from "./messages.js";
import { T5Decoder } from "./networks/t5-decoding.js";
import { EXACT, type Pass } from "./networks/text-network.js";
import { withPortableAttention } from "./torch/attend.js";
import { backward } from "./torch/autograd.js";
import { floats, integers } from "./torch/create.js";
import { tidy } from "./torch/scope.js";
import { cat, type Tensor } from "./torch/tensor.js";
import { type Networks, openNetwork } from "./training/open-network.js";

const SIZES = { vocabulary: 64, width: 64, feedForwardWidth: 128, heads: 2, layerNormEpsilon: 1e-6, dropout: 0 };
const ENCODER: EncoderSpec = {
  ...{ ...SIZES, kind: "encoder", family: "bert", layers: 2, positions: 160, firstPosition: 0, tokenTypes: 1 },
  ...{ initialDeviation: 0.1, attentionDropout: 0, headDropout: 0 },
};
const T5: T5Spec = {
  ...{ ...SIZES, kind: "t5", headWidth: 64, gated: true, encoderLayers: 2, decoderLayers: 2, tied: true },
  ...{ buckets: 16, maxDistance: 32, startId: 0, endId: 1 },
};
const HEAD = { kind: "classifier" as const, fields: [], embeddingWidth: 1, mlpWidth: 1, classCount: 3 };
const SPECS: NetworkSpec[] = [
  { ...HEAD, text: ENCODER },
  { ...HEAD, text: { ...ENCODER, family: "longformer", windows: [16, 32] } },
  { kind: "embedder", encoder: ENCODER },
  { kind: "masked-language", encoder: ENCODER, maskId: 2 },
  T5,
];

function packed(lengths: number[]): { ids: Int32Array; lengths: number[] } {
  const random = new Random(1);
  const count = lengths.reduce((sum, length) => sum + length);
  return { ids: Int32Array.from({ length: count }, () => random.below(SIZES.vocabulary)), lengths };
}

const [SOURCE, TARGET] = [packed([150, 3, 41]), packed([9, 20, 1])];

function outputOf(network: Networks[keyof Networks], pass: Pass): Tensor {
  const { device } = network.parameters;
  const { lengths } = SOURCE;
  const ids = integers(SOURCE.ids, undefined, device);
  if ("decoder" in network) return network.logits(SOURCE, TARGET, pass);
  if ("encoder" in network) return network.encoder.read(network.encoder.embed(ids), lengths, pass);
  if ("text" in network) return network.logits({ ids, lengths, fields: floats([], [lengths.length, 0], device) }, pass);
  return network.logits({ ...SOURCE, places: [1, 151, 170] }, pass);
}

/** Two steps of decoding with two beams a text, in which beams change places. */
function decoded(network: Networks["t5"], pass: Pass): Tensor {
  using decoder = new T5Decoder(network, SOURCE, 4, pass);
  decoder.step([0, 1, 2], [0, 0, 0], [0, 1, 2]);
  decoder.step([0, 1, 2], [3, 4, 5, 6, 7, 8], [0, 0, 1, 1, 2, 2]);
  return decoder.step([0, 1, 2], [9, 8, 7, 6, 5, 4], [1, 1, 3, 2, 4, 5]);
}

/** The output, all gradients as one vector, and for T5 what it decodes. */
function resultsOf(spec: NetworkSpec, device: string, pass: Pass): Float32Array[] {
  using network = openNetwork({ spec, seed: 1, device });
  return tidy(() => {
    const output = outputOf(network, pass);
    const direction = Array.from({ length: output.numel }, (_, index) => Math.sin(index));
    backward(() => output.mul(floats(direction, output.shape, device)).sum());
    const gradients = cat(network.parameters.list().flatMap((parameter) => parameter.grad()?.reshape(-1) ?? []));
    return [output, gradients, ...("decoder" in network ? [decoded(network, pass)] : [])].map((x) => x.floats());
  });
}

function relativeError(found: Float32Array, exact: Float32Array): number {
  const squares = (term: (value: number, index: number) => number): number =>
    exact.reduce((sum, value, index) => sum + term(value, index) ** 2, 0);
  return Math.sqrt(squares((value, index) => value - found[index]!) / squares((value) => value));
}

/** The largest distance from the CPU's float32 results, as a share of their length. */
export function errorAgainstCpu(device: string, dtype: Pass["dtype"]): number {
  const errors = SPECS.flatMap((spec) => {
    const found = withPortableAttention(() => resultsOf(spec, device, { ...EXACT, dtype }));
    return resultsOf(spec, "cpu", EXACT).map((exact, index) => relativeError(found[index]!, exact));
  });
  return Math.max(...errors);
}
