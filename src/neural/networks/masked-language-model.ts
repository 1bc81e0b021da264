// An encoder with its family's head for guessing masked tokens. Only the masked places go through the head, whose
// product with the whole vocabulary would otherwise cost a third of the pass.
import { PatentlabError } from "../../errors.js";
import type { MaskedLanguageSpec } from "../messages.js";
import { noGrad } from "../torch/autograd.js";
import { integers, zeros } from "../torch/create.js";
import { LayerNorm, Linear } from "../torch/layers.js";
import { linear } from "../torch/linear.js";
import { Parameters } from "../torch/parameters.js";
import { tidy } from "../torch/scope.js";
import type { Tensor } from "../torch/tensor.js";
import { Encoder } from "./encoder.js";
import { FAMILIES, type Family, modernName } from "./encoder-families.js";
import type { Pass } from "./text-network.js";

export interface MaskedBatch {
  /** Packed, with the masks in place. */
  ids: Int32Array;
  lengths: readonly number[];
  /** Where in `ids` a token is to be guessed. */
  places: readonly number[];
}

function headNames({ language: { hidden, norm, bias } }: Family): string[] {
  return [`${hidden}.weight`, `${hidden}.bias`, `${norm}.weight`, `${norm}.bias`, bias];
}

export class MaskedLanguageModel implements Disposable {
  readonly spec: MaskedLanguageSpec;
  readonly parameters: Parameters;
  readonly #encoder: Encoder;
  readonly #hidden: Linear;
  readonly #norm: LayerNorm;
  readonly #bias: Tensor;

  constructor(spec: MaskedLanguageSpec, device: string) {
    const { family, width, vocabulary, initialDeviation, layerNormEpsilon } = spec.encoder;
    const names = FAMILIES[family].language;
    this.spec = spec;
    this.parameters = new Parameters(device);
    this.#encoder = new Encoder(this.parameters, spec.encoder);
    this.#hidden = new Linear(this.parameters.under(names.hidden), width, width, initialDeviation);
    this.#norm = new LayerNorm(this.parameters.under(names.norm), width, layerNormEpsilon);
    this.#bias = this.parameters.add(names.bias, () => zeros([vocabulary]));
  }

  /** [places, vocabulary] */
  logits({ ids, lengths, places }: MaskedBatch, pass: Pass): Tensor {
    const indices = (values: ArrayLike<number>): Tensor => integers(values, undefined, this.parameters.device);
    return tidy(() => {
      const states = this.#encoder.states(this.#encoder.embed(indices(ids)), lengths, false, pass);
      const x = this.#norm.forward(this.#hidden.forward(states.indexSelect(0, indices(places))).gelu());
      return linear(x.to(pass.dtype), [{ weight: this.#encoder.words.weight, bias: this.#bias }]).to("float32");
    });
  }

  /** About how many bytes a training pass holds for one row in which `guessed` tokens are masked. */
  activationBytes(length: number, guessed: number, pass: Pass): number {
    return this.#encoder.activationBytes(length, pass) + 16 * guessed * this.spec.encoder.vocabulary;
  }

  loadBackbone(weights: ReadonlyMap<string, Tensor>, source: string): void {
    this.#encoder.loadBackbone(weights, source);
    const stored = new Map([...weights].map(([name, value]) => [modernName(name), value]));
    // A Longformer may have been made from an encoder of any family.
    const names = Object.values(FAMILIES)
      .map(headNames)
      .find((candidates) => candidates.every((name) => stored.has(name)));
    if (!names) {
      throw new PatentlabError(
        "input",
        `${source} has no head for masked words. Give --backbone a pretrained language model, such as distilbert/distilbert-base-uncased.`,
      );
    }
    const own = headNames(FAMILIES[this.spec.encoder.family]);
    const head = this.parameters.without(this.#encoder.parameters);
    noGrad(() => head.load(new Map(own.map((name, index) => [name, stored.get(names[index]!)!])), source));
  }

  [Symbol.dispose](): void {
    this.parameters[Symbol.dispose]();
  }
}
