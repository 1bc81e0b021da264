// An encoder that sums a text up as sentence-transformers does: the mean of its tokens' states, scaled to length 1.
import type { EmbedderSpec } from "../messages.js";
import { dropout, Linear } from "../torch/layers.js";
import { Parameters } from "../torch/parameters.js";
import { op, type Tensor } from "../torch/tensor.js";
import { Encoder } from "./encoder.js";
import { sumRows } from "./packing.js";
import type { Head, Pass } from "./text-network.js";

const HEAD_DROPOUT = 0.5;
const HEAD_DEVIATION = 1e-3;

export class PooledEncoder extends Encoder {
  override read(words: Tensor, lengths: readonly number[], pass: Pass): Tensor {
    // A row's sum points the way that its mean does.
    const sums = sumRows(this.states(words, lengths, false, pass), lengths);
    return sums.div(op("linalg_vector_norm", [sums, 2, [1], true]));
  }

  /** One linear layer. Its input is scaled so that each element is about 1, as the usual learning rates expect. */
  override createHead(parameters: Parameters, classCount: number): Head {
    const output = new Linear(parameters.under("pooled_classifier"), this.width, classCount, HEAD_DEVIATION);
    return (vectors, { training }) =>
      output.forward(dropout(vectors.mul(Math.sqrt(this.width)), training ? HEAD_DROPOUT : 0));
  }
}

export class Embedder implements Disposable {
  readonly spec: EmbedderSpec;
  readonly parameters: Parameters;
  readonly encoder: PooledEncoder;

  constructor(spec: EmbedderSpec, device: string) {
    this.spec = spec;
    this.parameters = new Parameters(device);
    this.encoder = new PooledEncoder(this.parameters, spec.encoder);
  }

  loadBackbone(weights: ReadonlyMap<string, Tensor>, source: string): void {
    this.encoder.loadBackbone(weights, source);
  }

  [Symbol.dispose](): void {
    this.parameters[Symbol.dispose]();
  }
}
