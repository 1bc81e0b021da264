// T5's encoder and decoder on packed batches, under transformers' names. t5-decoding.ts runs the decoder token by token.
import type { T5Spec } from "../messages.js";
import { attend } from "../torch/attend.js";
import { recompute } from "../torch/autograd.js";
import { integers } from "../torch/create.js";
import { addDropped, dropout, Embedding } from "../torch/layers.js";
import { linear, type Weights } from "../torch/linear.js";
import { Parameters } from "../torch/parameters.js";
import { tidy } from "../torch/scope.js";
import { DTYPES, type Tensor } from "../torch/tensor.js";
import { AttentionBlock, FeedForwardBlock, type Norm, PositionBias, projection, rmsNorm } from "./t5-layers.js";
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
  norm: Norm;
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

export class T5 implements Disposable {
  readonly spec: T5Spec;
  readonly parameters: Parameters;
  readonly decoder: T5Stack;
  readonly #encoder: T5Stack;
  readonly #words: Embedding;
  readonly #head: Weights;

  constructor(spec: T5Spec, device: string) {
    this.spec = spec;
    this.parameters = new Parameters(device);
    this.#words = new Embedding(this.parameters.under("shared"), spec.vocabulary, spec.width);
    this.#encoder = createStack(this.parameters.under("encoder"), spec, false);
    this.decoder = createStack(this.parameters.under("decoder"), spec, true);
    this.#head = spec.tied ? this.#words : projection(this.parameters.under("lm_head"), spec.width, spec.vocabulary);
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
    return linear(this.spec.tied ? x.mul(this.spec.width ** -0.5) : x, [this.#head]).to("float32");
  }

  #run(stack: T5Stack, { ids, lengths }: Packed, memory: States | undefined, pass: Pass): Tensor {
    const dropping = pass.training ? this.spec.dropout : 0;
    const how = { queries: lengths, keys: lengths, scale: 1, dropping };
    const biasOf = (): Tensor => stack.bias.forward(Math.max(...lengths));
    const through = ({ self, cross, feedForward }: T5Layer, input: Tensor, bias: Tensor): Tensor => {
      let x = input;
      const add = (block: { norm: Norm }, forward: (normed: Tensor) => Tensor): void => {
        x = tidy(() => addDropped(x, forward(block.norm(x).to(pass.dtype)), dropping));
      };
      add(self, (own) => self.output(attend(self.project(own, "q", "k", "v"), { ...how, bias, causal: !!memory })));
      if (cross && memory) {
        const recalled = cross.project(memory.x, "k", "v");
        add(cross, (own) =>
          cross.output(attend([...cross.project(own, "q"), ...recalled], { ...how, keys: memory.lengths })),
        );
      }
      add(feedForward, (own) => feedForward.forward(own, dropping));
      return x;
    };
    return tidy(() => {
      // A recomputed layer passes gradients to its input and parameters only, so the decoder's cannot be recomputed.
      const shared = pass.recompute && !memory ? undefined : biasOf();
      let x = dropout(this.embed(ids), dropping);
      for (const layer of stack.layers) {
        using input = x;
        x = shared
          ? tidy(() => through(layer, input, shared))
          : recompute((own) => through(layer, own, biasOf()), input);
      }
      return dropout(stack.norm(x), dropping).to(pass.dtype);
    });
  }

  /** About how many bytes a training pass holds for one row. */
  activationBytes(sourceLength: number, targetLength: number, pass: Pass): number {
    const { width, feedForwardWidth, gated, encoderLayers, decoderLayers, vocabulary } = this.spec;
    const token = DTYPES[pass.dtype].bytes * (gated ? 5 : 2) * feedForwardWidth + 44 * width;
    const encoder = (pass.recompute ? 2 : encoderLayers + 1) * sourceLength * token;
    const decoder = targetLength * (token + 20 * width) + 8 * width * sourceLength;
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
