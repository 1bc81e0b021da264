// T5's decoder, one token at a time, for several texts with the same number of beams each. Keys and values are kept
// from step to step. Those of a source are computed once, and its beams attend to them together.
import { Padding } from "../torch/attend.js";
import { empty, integers } from "../torch/create.js";
import { infer } from "../torch/inference.js";
import { dispose, op, stack, type Tensor } from "../torch/tensor.js";
import type { Packed, T5 } from "./t5.js";
import type { Pass } from "./text-network.js";

/** `memory` is [2, rows, heads, keys, head width]: the keys, then the values. */
function attendTo(queries: Tensor, memory: Tensor, mask: Tensor | null): Tensor {
  return op("scaled_dot_product_attention", [queries, memory.select(0, 0), memory.select(0, 1), mask], { scale: 1 });
}

export class T5Decoder implements Disposable {
  readonly #network: T5;
  readonly #pass: Pass;
  /** [1, heads, 1, most tokens]: the last token's bias for each before it. */
  readonly #bias: Tensor;
  #texts: readonly number[];
  /** By layer: [2, texts, heads, source tokens, head width]. */
  #sources: Tensor[];
  #isSource: Tensor | null;
  /** By layer: [2, slots, heads, most tokens, head width]. Each beam has a slot, which is written in place. */
  #past: Tensor[] = [];
  /** Each beam's slot. A text's slots lie together, in the order of `#texts`. */
  #slots: number[] = [];
  #length = 0;

  constructor(network: T5, source: Packed, maxTokens: number, pass: Pass) {
    const { decoder, parameters } = network;
    this.#network = network;
    this.#pass = pass;
    this.#texts = [...source.lengths.keys()];
    const padding = new Padding(source.lengths, parameters.device);
    [this.#sources, this.#isSource, this.#bias] = infer(() => {
      const { x } = network.encode(source, pass);
      const sources = decoder.layers.map(({ cross }) =>
        infer(() => stack(cross!.project(x, "k", "v").map((side) => padding.pad(side)))),
      );
      const bias = decoder.bias.forward(maxTokens).narrow(1, 0, maxTokens).to(pass.dtype).unsqueeze(1).unsqueeze(0);
      return [sources, padding.isToken(), bias] as const;
    });
  }

  /**
   * Log probabilities [beams, vocabulary] of each beam's next token. `texts` are those still being written, `tokens`
   * has the last token of each of their beams, and `parents` says which beam of the step before each one continues.
   */
  step(texts: readonly number[], tokens: readonly number[], parents: readonly number[]): Tensor {
    const { decoder, spec } = this.#network;
    return infer(() => {
      if (texts.length < this.#texts.length) this.#keepSourcesOf(texts);
      if (parents.length === this.#slots.length) this.#reuseSlots(parents);
      else this.#renewSlots(parents);
      const place = this.#length++;
      const bias = this.#bias.narrow(3, this.#bias.size(3) - this.#length, this.#length).contiguous();
      const bySlot: number[] = [];
      for (const [beam, slot] of this.#slots.entries()) bySlot[slot] = tokens[beam]!;
      let x = this.#network.embed(bySlot);
      const normed = (block: { norm(x: Tensor): Tensor }): Tensor => block.norm(x).to(this.#pass.dtype);
      for (const [layer, { self, cross, feedForward }] of decoder.layers.entries()) {
        const [query, key, value] = self.project(normed(self), "q", "k", "v");
        const past = this.#past[layer]!.narrow(3, 0, this.#length);
        past.select(3, place).copy_(stack([key, value]));
        x = x.add(self.output(attendTo(query.unsqueeze(2), past, bias)));
        const queries = cross!.project(normed(cross!), "q")[0].reshape(texts.length, -1, spec.heads, spec.headWidth);
        const mixed = attendTo(queries.transpose(1, 2), this.#sources[layer]!, this.#isSource);
        x = x.add(cross!.output(mixed.transpose(1, 2)));
        x = x.add(feedForward.forward(normed(feedForward), 0));
      }
      return this.#network.toLogits(normed(decoder).indexSelect(0, this.#indices(this.#slots))).logSoftmax(1);
    });
  }

  #indices(values: readonly number[]): Tensor {
    return integers(values, undefined, this.#network.parameters.device);
  }

  #keepSourcesOf(texts: readonly number[]): void {
    const kept = this.#indices(texts.map((text) => this.#texts.indexOf(text)));
    const replace = (old: Tensor, dim: number): Tensor => {
      using _ = old;
      return old.indexSelect(dim, kept).keep();
    };
    this.#sources = this.#sources.map((old) => replace(old, 1));
    this.#isSource &&= replace(this.#isSource, 0);
    this.#texts = texts;
  }

  /** A beam's first child takes over its slot. Only a further child is copied, to the slot of a beam that has none. */
  #reuseSlots(parents: readonly number[]): void {
    const free = this.#slots.filter((_, beam) => !parents.includes(beam)).sort((a, b) => a - b);
    const isFirst = (beam: number): boolean => parents.indexOf(parents[beam]!) === beam;
    const from = parents.filter((_, beam) => !isFirst(beam)).map((parent) => this.#slots[parent]!);
    let taken = 0;
    this.#slots = parents.map((parent, beam) => (isFirst(beam) ? this.#slots[parent]! : free[taken++]!));
    if (free.length > 0) this.#copy(this.#past, from, free);
  }

  #renewSlots(parents: readonly number[]): void {
    const { spec, parameters, decoder } = this.#network;
    const [old, from] = [this.#past, parents.map((parent) => this.#slots[parent]!)];
    const shape = [2, parents.length, spec.heads, this.#bias.size(3), spec.headWidth];
    this.#past = decoder.layers.map(() => empty(shape, this.#pass.dtype, parameters.device).keep());
    this.#slots = [...parents.keys()];
    if (old.length > 0) this.#copy(old, from, this.#slots);
    dispose(old);
  }

  #copy(source: readonly Tensor[], from: readonly number[], to: readonly number[]): void {
    const [reading, writing] = [this.#indices(from), this.#indices(to)];
    const written = (past: Tensor): Tensor => past.narrow(3, 0, this.#length);
    for (const [layer, past] of this.#past.entries()) {
      using moved = op("index.Tensor", [written(source[layer]!), [null, reading]]);
      op("index_copy_", [written(past), 1, writing, moved]);
    }
  }

  [Symbol.dispose](): void {
    dispose([...this.#sources, ...this.#past, this.#bias, ...(this.#isSource ? [this.#isSource] : [])]);
  }
}
