// Longformer's attention (Beltagy, Peters and Cohan, 2020). A token attends to those within a fixed reach on either
// side, and to the global token. That is the first of its row, as in transformers' classifier, and it attends to the
// whole row through projections of its own. Time and memory are linear in the length.
import type { EncoderSpec } from "../messages.js";
import { dropout, Linear } from "../torch/layers.js";
import type { Parameters } from "../torch/parameters.js";
import { tidy } from "../torch/scope.js";
import { cat, op, stack, type Tensor } from "../torch/tensor.js";
import { type Attention, attendRowByRow, projectTogether } from "./attention.js";
import type { LayerNames } from "./encoder-families.js";
import { firstTokens } from "./packing.js";
import type { Pass } from "./text-network.js";

type Projections = [query: Tensor, key: Tensor, value: Tensor];

/** Which of its block's keys a query may not see: [1, blocks, reach, 1 + 3 × reach]. Key 0 is the global token. */
function hiddenKeys(length: number, blocks: number, reach: number, device: string): Tensor {
  const range = (start: number, end: number): Tensor => op("arange.start", [start, end], { device });
  const offsets = range(-reach, 2 * reach); // of keys, from their block's start
  const tooFar = op("gt.Scalar", [op("abs", [offsets.sub(range(0, reach).unsqueeze(1))]), reach]);
  const places = range(0, blocks).mul(reach).reshape(1, blocks, 1, 1).add(offsets);
  // Place 0 is hidden within the window, so that the global token counts once.
  const outside = op("logical_or", [op("lt.Scalar", [places, 1]), op("ge.Scalar", [places, length])]);
  return op("constant_pad_nd", [op("logical_or", [tooFar, outside]), [1, 0]]);
}

/**
 * One row's [length, heads, head width]. The row is cut into blocks as long as the reach, and each block of queries
 * meets the keys of three blocks: its own and its two neighbours.
 */
function attendInBlocks([query, key, value]: Projections, reach: number, dropping: number): Tensor {
  const [length, heads, width] = query.shape as [number, number, number];
  const blocks = Math.ceil(length / reach);
  const cut = (x: Tensor, margin: number): Tensor =>
    op("constant_pad_nd", [x.transpose(0, 1), [0, 0, margin, blocks * reach - length + margin]]).reshape(
      heads,
      -1,
      reach,
      width,
    );
  const around = (x: Tensor): Tensor => {
    const global = op("expand", [x.select(0, 0).reshape(heads, 1, 1, width), [heads, blocks, 1, width]]);
    const padded = cut(x, reach);
    return cat([global, ...[0, 1, 2].map((shift) => padded.narrow(1, shift, blocks))], 2);
  };
  const [q, k, v] = [cut(query, 0), around(key), around(value)]; // [heads, blocks, queries or keys, head width]
  const hidden = hiddenKeys(length, blocks, reach, query.device);
  const attendWithDropout = (): Tensor => {
    const scores = q.mul(width ** -0.5).matmul(k.transpose(2, 3));
    using weights = op("masked_fill_.Scalar", [scores, hidden, Number.NEGATIVE_INFINITY]).softmax(-1);
    return dropout(weights, dropping).matmul(v);
  };
  // A CPU has no fused attention with dropout.
  const mixed =
    dropping > 0 && q.device === "cpu"
      ? tidy(attendWithDropout)
      : op("scaled_dot_product_attention", [q, k, v, op("logical_not", [hidden]), dropping]);
  return mixed.reshape(heads, -1, width).narrow(1, 0, length).transpose(0, 1);
}

export class WindowedAttention implements Attention {
  readonly #spec: EncoderSpec;
  readonly #reach: number;
  readonly #local: Linear[];
  readonly #global: Linear[];

  /** `window` counts both sides. */
  constructor(parameters: Parameters, names: LayerNames, spec: EncoderSpec, window: number) {
    const create = (suffix: string): Linear[] =>
      [names.query, names.key, names.value].map(
        (name) => new Linear(parameters.under(name + suffix), spec.width, spec.width, spec.initialDeviation),
      );
    this.#spec = spec;
    this.#reach = window / 2;
    this.#local = create("");
    this.#global = create("_global");
  }

  forward(x: Tensor, lengths: readonly number[], firstOnly: boolean, pass: Pass): Tensor {
    const { width, heads, attentionDropout } = this.#spec;
    const dropping = pass.training ? attentionDropout : 0;
    const globals = tidy(() => this.#attendGlobally(x.to("float32"), lengths, dropping).to(x.dtype));
    if (firstOnly) return globals;
    const projections = projectTogether(x, this.#local).map((all) =>
      all.reshape(-1, heads, width / heads).split(lengths),
    );
    const rows = lengths.flatMap((length, row) =>
      tidy(() => {
        const own = projections.map((parts) => parts[row]!) as Projections;
        const mixed =
          length <= this.#reach + 1
            ? attendRowByRow(own, [length], dropping)
            : attendInBlocks(own, this.#reach, dropping);
        return [globals.narrow(0, row, 1), mixed.reshape(length, width).narrow(0, 1, length - 1)];
      }),
    );
    return cat(rows);
  }

  /**
   * The global tokens' outputs, [rows, width]. With one query a row, it is far cheaper to take the query back through the
   * key's weights, and to average the states before the value's weights, than to project every token. The key's bias
   * adds the same to every score, and so drops out.
   */
  #attendGlobally(x: Tensor, lengths: readonly number[], dropping: number): Tensor {
    const { width, heads } = this.#spec;
    const [query, key, value] = this.#global as [Linear, Linear, Linear];
    const byHead = (layer: Linear): Tensor => layer.weight.reshape(heads, width / heads, width);
    const queries = query.forward(firstTokens(x, lengths)).reshape(lengths.length, heads, -1).transpose(0, 1);
    const probes = queries.mul((width / heads) ** -0.5).matmul(byHead(key)); // [heads, rows, width]
    const states = x.split(lengths);
    const weights = states.map((own, row) =>
      dropout(probes.select(1, row).matmul(own.transpose(0, 1)).softmax(-1), dropping),
    ); // each [heads, length]
    const means = stack(
      weights.map((own, row) => own.matmul(states[row]!)),
      1,
    ); // [heads, rows, width]
    // After dropout the weights no longer sum to 1.
    const biases = stack(
      weights.map((own) => own.sum(1)),
      1,
    )
      .unsqueeze(2)
      .mul(value.bias.reshape(heads, 1, -1));
    return means.matmul(byHead(value).transpose(1, 2)).add(biases).transpose(0, 1).reshape(-1, width);
  }

  span(length: number): number {
    return length <= this.#reach + 1 ? length : 1 + 3 * this.#reach;
  }
}
