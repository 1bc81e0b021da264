// T5's decoder, one token at a time, for several texts with the same number of beams each. Keys and values are kept
// from step to step. Those of a source are computed once, and its beams attend to them together.
import { noGrad } from "../torch/autograd.js";
import { integers } from "../torch/create.js";
import { cat, dispose, type Tensor } from "../torch/tensor.js";
import type { Packed, T5 } from "./t5.js";
import { attend, type Memory } from "./t5-layers.js";
import { EXACT } from "./text-network.js";

export class T5Decoder implements Disposable {
  readonly #network: T5;
  /** By layer and then by text: [heads, source tokens, head width]. */
  readonly #sources: Memory[][];
  /** By layer: [beams of all texts, heads, tokens so far, head width]. */
  #past: Memory[] = [];

  constructor(network: T5, source: Packed) {
    this.#network = network;
    this.#sources = noGrad(() => {
      const { x, lengths } = network.encode(source, EXACT);
      return network.decoder.layers.map(({ cross }) => {
        const [keys, values] = (["k", "v"] as const).map((name) =>
          cross!
            .project(name, x)
            .split(lengths)
            .map((row) => row.transpose(0, 1).contiguous()),
        );
        return keys!.map((own, text): Memory => [own, values![text]!]);
      });
    });
  }

  /**
   * Log probabilities [beams, vocabulary] of each beam's next token. `texts` are those still being written, `tokens`
   * has the last token of each of their beams, and `parents` says which beam of the step before each one continues.
   */
  step(texts: readonly number[], tokens: readonly number[], parents: readonly number[]): Tensor {
    const { decoder, parameters } = this.#network;
    const before = this.#past;
    const isUnmoved = before[0]?.[0].size(0) === parents.length && parents.every((parent, beam) => parent === beam);
    const { scores, past } = noGrad(() => {
      const order = integers(parents, undefined, parameters.device);
      const bias = decoder.bias.forward(1, 1 + (before[0]?.[0].size(2) ?? 0));
      let x = this.#network.embed(tokens);
      const past = decoder.layers.map(({ self, cross, feedForward }, layer): Memory => {
        const normed = self.norm(x);
        const [keys, values] = (["k", "v"] as const).map((name, side) => {
          const [old, latest] = [before[layer]?.[side], self.project(name, normed).unsqueeze(2)];
          return old ? cat([isUnmoved ? old : old.indexSelect(0, order), latest], 2) : latest;
        }) as [Tensor, Tensor];
        x = x.add(self.output(attend(self.project("q", normed).unsqueeze(2), [keys, values], bias, 0)));
        const mixed = cross!
          .project("q", cross!.norm(x))
          .chunk(texts.length)
          .map((queries, i) => attend(queries.transpose(0, 1), this.#sources[layer]![texts[i]!]!, undefined, 0));
        x = x.add(cross!.output(cat(mixed, 1).transpose(0, 1)));
        x = x.add(feedForward.forward(feedForward.norm(x), 0));
        return [keys, values];
      });
      return { scores: this.#network.toLogits(decoder.norm(x)).logSoftmax(1), past };
    });
    dispose(before.flat());
    this.#past = past;
    for (const tensor of past.flat()) tensor.keep();
    return scores;
  }

  [Symbol.dispose](): void {
    dispose([...this.#sources.flat(2), ...this.#past.flat()]);
  }
}
