// The two small networks of the HUPD paper, over a vocabulary of whole words. Both learn their embeddings from nothing.
// The paper pads rows to one length with a word whose vector is zero; packed rows give the same results.
import type { WordSpec } from "../messages.js";
import { uniform, zeros } from "../torch/create.js";
import { dropout, Embedding, Linear } from "../torch/layers.js";
import type { Parameters } from "../torch/parameters.js";
import { cat, op, stack, type Tensor } from "../torch/tensor.js";
import { sumRows } from "./packing.js";
import type { Head, TextNetwork } from "./text-network.js";

const WORD_WIDTH = 200;
const FILTER_WIDTHS = [3, 4, 5];
const FILTERS = 25;
const CNN_DROPOUT = 0.25;

abstract class WordNetwork {
  readonly parameters: Parameters;
  abstract readonly width: number;
  protected abstract readonly dropout: number;
  readonly #embedding: Embedding;

  constructor(parameters: Parameters, { vocabulary }: WordSpec) {
    this.parameters = parameters.under("words");
    this.#embedding = new Embedding(this.parameters.under("embedding"), vocabulary, WORD_WIDTH);
  }

  embed(ids: Tensor): Tensor {
    return this.#embedding.forward(ids);
  }

  createHead(parameters: Parameters, classCount: number): Head {
    const output = new Linear(parameters.under("output"), this.width, classCount);
    return (features, { training }) => output.forward(dropout(features, training ? this.dropout : 0));
  }

  activationBytes(length: number): number {
    // The vectors, a padded copy, the filters' outputs, and the gradients of each.
    return 8 * (length + FILTER_WIDTHS.at(-1)!) * (2 * WORD_WIDTH + this.width);
  }
}

/** A linear layer summed over positions, which is the same layer on the sum of the words' vectors. */
export class EmbeddingSum extends WordNetwork implements TextNetwork {
  readonly width = WORD_WIDTH;
  protected readonly dropout = 0;

  read(words: Tensor, lengths: readonly number[]): Tensor {
    return sumRows(words, lengths);
  }
}

/** Kim (2014): filters over runs of words, each reduced to its largest response. */
export class Cnn extends WordNetwork implements TextNetwork {
  readonly width = FILTER_WIDTHS.length * FILTERS;
  protected readonly dropout = CNN_DROPOUT;
  readonly #filters: { weight: Tensor; bias: Tensor }[];

  constructor(parameters: Parameters, spec: WordSpec) {
    super(parameters, spec);
    this.#filters = FILTER_WIDTHS.map((width, index) => {
      const own = this.parameters.under(`filters.${index}`);
      const bound = 1 / Math.sqrt(width * WORD_WIDTH);
      return {
        weight: own.add("weight", () => uniform([FILTERS, WORD_WIDTH, width], bound)),
        bias: own.add("bias", () => uniform([FILTERS], bound)),
      };
    });
  }

  read(words: Tensor, lengths: readonly number[]): Tensor {
    // With this much padding after each row, one convolution serves the batch, and no window holds words of two rows.
    const gap = FILTER_WIDTHS.at(-1)!;
    const padding = zeros([gap, WORD_WIDTH], "float32", words.device);
    const x = cat([...words.split(lengths).flatMap((row) => [row, padding]), padding]).transpose(0, 1); // [word width, places]
    const places = x.size(1) - gap;
    const responses = cat(
      this.#filters.map(({ weight, bias }) => op("conv1d", [x, weight, bias]).narrow(1, 0, places)),
    );
    // A row's windows are those that start at its words, and one of padding alone.
    const windows = responses.split(
      lengths.flatMap((length) => [length + 1, gap - 1]),
      1,
    );
    return stack(lengths.map((_, row) => op("amax", [windows[2 * row]!, [1]]))).relu();
  }
}
