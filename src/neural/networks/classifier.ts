// A classifier over text, metadata or both. With metadata it is the network of Kearns, Khosla and Wittenbrink: the
// text's vector, an embedding of each category and the plain numbers go through a two-layer MLP to the logits.
import type { ClassifierSpec, TextSpec } from "../messages.js";
import { dropout, Embedding, Linear } from "../torch/layers.js";
import { Parameters } from "../torch/parameters.js";
import { tidy } from "../torch/scope.js";
import { cat, type Tensor } from "../torch/tensor.js";
import { Encoder } from "./encoder.js";
import { PooledEncoder } from "./pooled-encoder.js";
import type { Head, Pass, TextNetwork } from "./text-network.js";
import { Cnn, EmbeddingSum } from "./word-networks.js";

const MLP_DROPOUT = 0.1;
// Small, so that a category with few rows stays near the others and is no fingerprint to memorise.
const EMBEDDING_DEVIATION = 0.02;

export interface Batch {
  /** [tokens], packed */
  ids: Tensor;
  lengths: readonly number[];
  /** [rows, fields] */
  fields: Tensor;
}

function createTextNetwork(parameters: Parameters, spec: TextSpec, frozen: boolean | undefined): TextNetwork {
  switch (spec.kind) {
    case "encoder":
      return frozen ? new PooledEncoder(parameters, spec) : new Encoder(parameters, spec);
    case "embedding-sum":
      return new EmbeddingSum(parameters, spec);
    case "cnn":
      return new Cnn(parameters, spec);
  }
}

function createMlp(parameters: Parameters, inputs: number, width: number, classCount: number): Head {
  const hidden = [inputs, width].map((size, index) => new Linear(parameters.under(index), size, width));
  const output = new Linear(parameters.under("output"), width, classCount);
  return (features, { training }) =>
    output.forward(hidden.reduce((x, layer) => dropout(layer.forward(x).relu(), training ? MLP_DROPOUT : 0), features));
}

export class Classifier implements Disposable {
  readonly spec: ClassifierSpec;
  readonly parameters: Parameters;
  readonly text: TextNetwork | undefined;
  /** By field; undefined for a number. */
  readonly #embeddings: (Embedding | undefined)[];
  readonly #head: Head;

  constructor(spec: ClassifierSpec, device: string) {
    const { fields, embeddingWidth, mlpWidth, classCount } = spec;
    this.spec = spec;
    this.parameters = new Parameters(device);
    this.text = spec.text ? createTextNetwork(this.parameters, spec.text, spec.frozen) : undefined;
    this.#embeddings = fields.map(({ slots }, field) =>
      slots === null
        ? undefined
        : new Embedding(this.parameters.under(`fields.${field}`), slots, embeddingWidth, EMBEDDING_DEVIATION),
    );
    const inputs = fields.reduce(
      (sum, { slots }) => sum + (slots === null ? 1 : embeddingWidth),
      this.text?.width ?? 0,
    );
    this.#head =
      this.text && fields.length === 0
        ? this.text.createHead(this.parameters, classCount)
        : createMlp(this.parameters.under("mlp"), inputs, mlpWidth, classCount);
  }

  /** Each field's vector, [rows, embedding width], or its number, [rows, 1]. */
  embedFields(fields: Tensor): Tensor[] {
    return this.#embeddings.map((embedding, field) =>
      tidy(() => embedding?.forward(fields.select(1, field).to("int64")) ?? fields.narrow(1, field, 1)),
    );
  }

  /** Logits [rows, classes] from what `text.read` and `embedFields` give. */
  fromVectors(vectors: Tensor | undefined, fields: Tensor[], pass: Pass): Tensor {
    return this.#head(cat(vectors ? [vectors, ...fields] : fields, 1), pass);
  }

  /** The same from what `text.embed` gives. */
  fromEmbeddings(words: Tensor | undefined, lengths: readonly number[], fields: Tensor[], pass: Pass): Tensor {
    return this.fromVectors(words && this.text?.read(words, lengths, pass), fields, pass);
  }

  logits({ ids, lengths, fields }: Batch, pass: Pass): Tensor {
    return tidy(() => this.fromEmbeddings(this.text?.embed(ids), lengths, this.embedFields(fields), pass));
  }

  /** About how many bytes a training pass holds for one row of this many tokens. */
  activationBytes(length: number, pass: Pass): number {
    const { fields, embeddingWidth, mlpWidth, classCount } = this.spec;
    const head = 8 * (fields.length * embeddingWidth + 3 * mlpWidth + 2 * classCount);
    return head + (this.text?.activationBytes(length, pass) ?? 0);
  }

  loadBackbone(weights: ReadonlyMap<string, Tensor>, source: string): void {
    this.text?.loadBackbone?.(weights, source);
  }

  [Symbol.dispose](): void {
    this.parameters[Symbol.dispose]();
  }
}
