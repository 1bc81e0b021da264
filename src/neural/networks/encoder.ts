// The encoder of BERT (Devlin et al., 2019), DistilBERT, RoBERTa and Longformer, on packed batches.
import type { EncoderSpec } from "../messages.js";
import { recompute } from "../torch/autograd.js";
import { integers } from "../torch/create.js";
import { addDropped, dropout, Embedding, LayerNorm, Linear } from "../torch/layers.js";
import { linear } from "../torch/linear.js";
import type { Parameters } from "../torch/parameters.js";
import { tidy } from "../torch/scope.js";
import { DTYPES, type Tensor } from "../torch/tensor.js";
import { SelfAttention } from "./attention.js";
import { FAMILIES, type Family, modernName } from "./encoder-families.js";
import { extendEncoder } from "./extend-encoder.js";
import { firstTokens, placesInRows } from "./packing.js";
import type { Head, Pass, TextNetwork } from "./text-network.js";

class EncoderLayer {
  readonly #attention: SelfAttention;
  readonly #attentionOutput: Linear;
  readonly #attentionNorm: LayerNorm;
  readonly #expand: Linear;
  readonly #contract: Linear;
  readonly #outputNorm: LayerNorm;
  readonly #dropout: number;
  readonly #attentionOutputDropout: number;

  constructor(parameters: Parameters, spec: EncoderSpec, window: number | undefined) {
    const { width, feedForwardWidth, initialDeviation, layerNormEpsilon } = spec;
    const { layer: names, dropsAttentionOutput } = FAMILIES[spec.family];
    this.#attention = new SelfAttention(parameters, names, spec, window);
    this.#attentionOutput = new Linear(parameters.under(names.attentionOutput), width, width, initialDeviation);
    this.#attentionNorm = new LayerNorm(parameters.under(names.attentionNorm), width, layerNormEpsilon);
    this.#expand = new Linear(parameters.under(names.expand), width, feedForwardWidth, initialDeviation);
    this.#contract = new Linear(parameters.under(names.contract), feedForwardWidth, width, initialDeviation);
    this.#outputNorm = new LayerNorm(parameters.under(names.outputNorm), width, layerNormEpsilon);
    this.#dropout = spec.dropout;
    this.#attentionOutputDropout = dropsAttentionOutput ? spec.dropout : 0;
  }

  /** From [tokens, width] to the same or, with `firstOnly`, to [rows, width]. */
  forward(x: Tensor, lengths: readonly number[], firstOnly: boolean, pass: Pass): Tensor {
    const attended = tidy(() => {
      const mixed = this.#attentionOutput.forward(this.#attention.forward(x.to(pass.dtype), lengths, firstOnly, pass));
      const residual = firstOnly ? firstTokens(x, lengths) : x;
      return this.#attentionNorm.forward(addDropped(residual, mixed, pass.training ? this.#attentionOutputDropout : 0));
    });
    const fed = tidy(() => this.#contract.forward(linear(attended.to(pass.dtype), [this.#expand], "gelu")));
    return this.#outputNorm.forward(addDropped(attended, fed, pass.training ? this.#dropout : 0));
  }
}

export class Encoder implements TextNetwork {
  readonly parameters: Parameters;
  readonly width: number;
  readonly words: Embedding;
  readonly #spec: EncoderSpec;
  readonly #family: Family;
  readonly #positions: Embedding;
  readonly #tokenTypes: Embedding | undefined;
  readonly #norm: LayerNorm;
  readonly #layers: EncoderLayer[];

  constructor(parameters: Parameters, spec: EncoderSpec) {
    this.#spec = spec;
    this.#family = FAMILIES[spec.family];
    this.width = spec.width;
    this.parameters = parameters.under(this.#family.prefix);
    const embeddings = this.parameters.under("embeddings");
    const table = (name: string, count: number): Embedding =>
      new Embedding(embeddings.under(name), count, spec.width, spec.initialDeviation);
    this.words = table("word_embeddings", spec.vocabulary);
    this.#positions = table("position_embeddings", spec.positions);
    this.#tokenTypes = spec.tokenTypes > 0 ? table("token_type_embeddings", spec.tokenTypes) : undefined;
    this.#norm = new LayerNorm(embeddings.under("LayerNorm"), spec.width, spec.layerNormEpsilon);
    const layers = this.parameters.under(this.#family.layers);
    this.#layers = Array.from(
      { length: spec.layers },
      (_, index) => new EncoderLayer(layers.under(index), spec, spec.windows?.[index]),
    );
  }

  embed(ids: Tensor): Tensor {
    return this.words.forward(ids);
  }

  /** The last layer's states: [tokens, width] or, with `firstOnly`, those of the first tokens, [rows, width]. */
  states(words: Tensor, lengths: readonly number[], firstOnly: boolean, pass: Pass): Tensor {
    let x = tidy(() => {
      const places = integers(placesInRows(lengths), undefined, words.device).add(this.#spec.firstPosition);
      const typed = this.#tokenTypes ? words.add(this.#tokenTypes.weight.select(0, 0)) : words;
      const sum = typed.add(this.#positions.forward(places));
      return dropout(this.#norm.forward(sum), pass.training ? this.#spec.dropout : 0);
    });
    for (const layer of this.#layers) {
      const last = layer === this.#layers.at(-1);
      const forward = (input: Tensor): Tensor => layer.forward(input, lengths, firstOnly && last, pass);
      using input = x;
      x = pass.recompute ? recompute(forward, input) : tidy(() => forward(input));
    }
    return x;
  }

  read(words: Tensor, lengths: readonly number[], pass: Pass): Tensor {
    return this.states(words, lengths, true, pass);
  }

  createHead(parameters: Parameters, classCount: number): Head {
    const { width, initialDeviation, headDropout } = this.#spec;
    const { head } = this.#family;
    const hidden = new Linear(parameters.under(head.hidden), width, width, initialDeviation);
    const output = new Linear(parameters.under(head.output), width, classCount, initialDeviation);
    return (features, { training }) => {
      const dropping = training ? headDropout : 0;
      const x = hidden.forward(dropout(features, head.dropsInput ? dropping : 0))[head.activation]();
      return output.forward(dropout(x, dropping));
    };
  }

  activationBytes(length: number, pass: Pass): number {
    const { width, feedForwardWidth, layers } = this.#spec;
    // What autograd keeps of one token in one layer: the products' inputs, and the float32 states and projections.
    const layer = DTYPES[pass.dtype].bytes * (3 * width + 2 * feedForwardWidth) + 24 * width;
    // One layer more stands for the gradients in flight.
    return length * (pass.recompute ? 2 * layer + 4 * width * layers : layer * layers + 9 * width);
  }

  loadBackbone(weights: ReadonlyMap<string, Tensor>, source: string): void {
    // A masked language model has no pooler; BERT's head then starts from nothing.
    const values = new Map([...this.parameters.named()].filter(([name]) => name.startsWith("pooler.")));
    for (const [stored, value] of weights) {
      // Any family's prefix will do: Longformers made by its authors' script keep RoBERTa's.
      values.set(modernName(stored).replace(/^(bert|distilbert|roberta|longformer)\./, ""), value);
    }
    const shorter = this.#spec.extends;
    this.parameters.load(shorter ? extendEncoder(values, shorter, this.#spec) : values, source);
  }
}
