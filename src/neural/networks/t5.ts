// T5's encoder and decoder on packed batches, under transformers' names. t5-decoding.ts runs the decoder token by token.
import type { T5Spec } from "../messages.js";
import { recompute } from "../torch/autograd.js";
import { integers } from "../torch/create.js";
import { dropout, Embedding, linear } from "../torch/layers.js";
import { Parameters } from "../torch/parameters.js";
import { tidy } from "../torch/scope.js";
import { cat, DTYPES, type Tensor } from "../torch/tensor.js";
import { AttentionBlock, attend, FeedForwardBlock, PositionBias, projection, rmsNorm } from "./t5-layers.js";
import type { Pass } from "./text-network.js";

export interface Packed {
  ids: ArrayLike<number>;
  lengths: readonly number[];
}

/** States [tokens, width] of packed rows. */
export interface States {
  x: Tensor;
  lengths: readonly number[];
}

export interface T5Layer {
  self: AttentionBlock;
  /** In the decoder only. */
  cross: AttentionBlock | undefined;
  feedForward: FeedForwardBlock;
}

export interface T5Stack {
  layers: T5Layer[];
  bias: PositionBias;
  norm: (x: Tensor) => Tensor;
}

function createStack(parameters: Parameters, spec: T5Spec, isDecoder: boolean): T5Stack {
  const layers = Array.from({ length: isDecoder ? spec.decoderLayers : spec.encoderLayers }, (_, index) => {
    const blocks = parameters.under(`block.${index}.layer`);
    return {
      self: new AttentionBlock(blocks.under(0), "SelfAttention", spec),
      cross: isDecoder ? new AttentionBlock(blocks.under(1), "EncDecAttention", spec) : undefined,
      feedForward: new FeedForwardBlock(blocks.under(isDecoder ? 2 : 1), spec),
    };
  });
  const bias = new PositionBias(
    parameters.under("block.0.layer.0.SelfAttention.relative_attention_bias"),
    spec,
    isDecoder,
  );
  return { layers, bias, norm: rmsNorm(parameters.under("final_layer_norm"), spec) };
}

/** Each row's tokens attend to the same row of `memory`. */
function attendByRow(
  block: AttentionBlock,
  asking: States,
  memory: States,
  biases: Tensor[],
  dropping: number,
): Tensor {
  const byRow = (name: "q" | "k" | "v", { x, lengths }: States): Tensor[] =>
    block
      .project(name, x)
      .split(lengths)
      .map((row) => row.transpose(0, 1));
  const [queries, keys, values] = [byRow("q", asking), byRow("k", memory), byRow("v", memory)];
  const mixed = queries.map((q, row) => attend(q, [keys[row]!, values[row]!], biases[row], dropping).transpose(0, 1));
  return block.output(cat(mixed).to(asking.x.dtype));
}

export class T5 implements Disposable {
  readonly spec: T5Spec;
  readonly parameters: Parameters;
  readonly decoder: T5Stack;
  readonly #encoder: T5Stack;
  readonly #words: Embedding;
  readonly #head: (x: Tensor) => Tensor;

  constructor(spec: T5Spec, device: string) {
    this.spec = spec;
    this.parameters = new Parameters(device);
    this.#words = new Embedding(this.parameters.under("shared"), spec.vocabulary, spec.width);
    this.#encoder = createStack(this.parameters.under("encoder"), spec, false);
    this.decoder = createStack(this.parameters.under("decoder"), spec, true);
    this.#head = spec.tied
      ? (x) => linear(x, this.#words.weight)
      : projection(this.parameters.under("lm_head"), spec.width, spec.vocabulary);
  }

  embed(ids: ArrayLike<number>): Tensor {
    return tidy(() => this.#words.forward(integers(ids, undefined, this.parameters.device)));
  }

  encode(source: Packed, pass: Pass): States {
    return { x: this.#run(this.#encoder, source, undefined, pass), lengths: source.lengths };
  }

  /** [tokens, vocabulary]: for each token of `written`, the logits of the next. */
  logits(source: Packed, written: Packed, pass: Pass): Tensor {
    return tidy(() => this.toLogits(this.#run(this.decoder, written, this.encode(source, pass), pass)));
  }

  /** From the decoder's final states. */
  toLogits(x: Tensor): Tensor {
    return this.#head(this.spec.tied ? x.mul(this.spec.width ** -0.5) : x).to("float32");
  }

  #run(stack: T5Stack, { ids, lengths }: Packed, memory: States | undefined, pass: Pass): Tensor {
    const dropping = pass.training ? this.spec.dropout : 0;
    const biasesOf = (): Tensor[] => lengths.map((length) => stack.bias.forward(length, length));
    const through = ({ self, cross, feedForward }: T5Layer, input: Tensor, biases: Tensor[]): Tensor => {
      const normed = (block: Pick<T5Stack, "norm">, x: Tensor): States => ({
        x: block.norm(x).to(pass.dtype),
        lengths,
      });
      const own = normed(self, input);
      let x = input.add(dropout(attendByRow(self, own, own, biases, dropping), dropping));
      if (cross && memory) x = x.add(dropout(attendByRow(cross, normed(cross, x), memory, [], dropping), dropping));
      return x.add(dropout(feedForward.forward(normed(feedForward, x).x, dropping), dropping));
    };
    return tidy(() => {
      // A recomputed layer passes gradients to its input and parameters only, so the decoder's cannot be recomputed.
      const shared = pass.recompute && !memory ? undefined : biasesOf();
      let x = dropout(this.embed(ids), dropping);
      for (const layer of stack.layers) {
        using input = x;
        x = shared
          ? tidy(() => through(layer, input, shared))
          : recompute((own) => through(layer, own, biasesOf()), input);
      }
      return dropout(stack.norm(x), dropping).to(pass.dtype);
    });
  }

  /** About how many bytes a training pass holds for one row. */
  activationBytes(sourceLength: number, targetLength: number, pass: Pass): number {
    const { width, feedForwardWidth, heads, gated, encoderLayers, decoderLayers, vocabulary } = this.spec;
    const token = DTYPES[pass.dtype].bytes * (gated ? 5 : 3) * feedForwardWidth + 50 * width;
    const encoder = (pass.recompute ? 2 : encoderLayers + 1) * sourceLength * (token + 9 * heads * sourceLength);
    const decoder = targetLength * (token + 9 * heads * (sourceLength + targetLength)) + 8 * width * sourceLength;
    return encoder + decoderLayers * decoder + 16 * targetLength * vocabulary;
  }

  loadBackbone(weights: ReadonlyMap<string, Tensor>, source: string): void {
    // A file keeps one name of a tied table, and writers differ in which.
    const words = ["shared", "encoder.embed_tokens", "decoder.embed_tokens", "lm_head"]
      .map((name) => weights.get(`${name}.weight`))
      .find(Boolean);
    const tables = words ? ["shared.weight", "lm_head.weight"].map((name) => [name, words] as const) : [];
    this.parameters.load(new Map([...tables, ...weights]), source);
  }

  [Symbol.dispose](): void {
    this.parameters[Symbol.dispose]();
  }
}
