// Attention over packed batches, whose rows lie end to end. A CPU has a kernel of its own for it, in native/binding.
// Other devices get rectangles for PyTorch's fused attention, padded for this step alone.
import { integers } from "./create.js";
import { tidy } from "./scope.js";
import { cat, op, type Tensor } from "./tensor.js";

/** Queries, keys and values, each [tokens, heads, head width]. */
export type Projections = readonly [query: Tensor, key: Tensor, value: Tensor];

export interface Attending {
  /** How many queries each row has. */
  queries: readonly number[];
  keys: readonly number[];
  /** What multiplies the scores. */
  scale: number;
  dropping: number;
  /** No query sees a later key. */
  causal?: boolean;
  /** A query sees only the first key of its row, and those this near to it. It goes with neither `causal` nor `bias`. */
  reach?: number;
  /** [heads, 2n - 1], added to the scores: by the key's place less the query's, from 1 - n. */
  bias?: Tensor;
}

const FAR = 2 ** 30;

export function attendOnCpu(projections: Projections, how: Attending): Tensor {
  const { queries, keys, scale, dropping, causal, reach, bias } = how;
  // In float32, for these products are small, and bf16 kernels are compiled anew for every shape.
  const inputs = [...projections.map((x) => x.to("float32")), bias ?? null];
  const seen = [reach ?? FAR, causal ? 0 : (reach ?? FAR), reach ? 1 : 0];
  return op("patentlab::attend", [...inputs, queries, keys, ...seen, scale, dropping]).to(projections[0].dtype);
}

const range = (start: number, end: number, device: string): Tensor => op("arange.start", [start, end], { device });

/** Moves rows between a packed tensor and a padded one. */
export class Padding {
  readonly longest: number;
  readonly #lengths: readonly number[];
  readonly #device: string;
  readonly #isRagged: boolean;

  constructor(lengths: readonly number[], device: string) {
    this.longest = Math.max(...lengths);
    this.#lengths = lengths;
    this.#device = device;
    this.#isRagged = lengths.some((length) => length < this.longest);
  }

  /** From [tokens, heads, width] to [rows, heads, longest, width]. A short row repeats its last token. */
  pad(x: Tensor): Tensor {
    const sources = new Int32Array(this.#lengths.length * this.longest);
    let [at, start] = [0, 0];
    for (const length of this.#lengths) {
      for (let place = 0; place < this.longest; place++) sources[at++] = start + Math.min(place, length - 1);
      start += length;
    }
    return this.#take(x, sources).reshape(-1, this.longest, x.size(1), x.size(2)).transpose(1, 2);
  }

  unpad(x: Tensor): Tensor {
    const sources = new Int32Array(this.#lengths.reduce((sum, length) => sum + length));
    let at = 0;
    for (const [row, length] of this.#lengths.entries()) {
      for (let place = 0; place < length; place++) sources[at++] = row * this.longest + place;
    }
    return this.#take(x.transpose(1, 2).reshape(-1, x.size(1), x.size(3)), sources);
  }

  /** [rows, 1, 1, longest]: which places hold a token. Null if all do, which allows the fastest kernel. */
  isToken(): Tensor | null {
    if (!this.#isRagged) return null;
    const lengths = integers(this.#lengths, [this.#lengths.length, 1, 1, 1], this.#device);
    return op("lt.Tensor", [range(0, this.longest, this.#device), lengths]);
  }

  #take(x: Tensor, sources: Int32Array): Tensor {
    return this.#isRagged ? x.indexSelect(0, integers(sources, undefined, this.#device)) : x;
  }
}

/** [1, heads, length, length]. Each query's row is a window on the line, one step to the left of the row before. */
function spreadBias(line: Tensor, length: number, causal: boolean | undefined): Tensor {
  const own = line.narrow(1, (line.size(1) + 1) / 2 - length, 2 * length - 1);
  const isLater = op("gt.Scalar", [range(1 - length, length, line.device), 0]);
  const shut = causal ? own.maskedFill(isLater, Number.NEGATIVE_INFINITY) : own;
  return op("flip", [op("unfold", [shut, 1, length, 1]), [1]])
    .contiguous()
    .unsqueeze(0);
}

function attendPadded([q, k, v]: Projections, { queries, keys, scale, dropping, causal, bias }: Attending): Tensor {
  const [asking, asked] = [new Padding(queries, q.device), new Padding(keys, q.device)];
  // Padding comes last, so no causal query sees it.
  const isToken = causal ? null : asked.isToken();
  const added = bias && spreadBias(bias.to(q.dtype), asked.longest, causal);
  const mask =
    added && isToken ? op("where.ScalarOther", [isToken, added, Number.NEGATIVE_INFINITY]) : (added ?? isToken);
  const inputs = [asking.pad(q), asked.pad(k), asked.pad(v), mask, dropping, Boolean(causal && !bias)];
  return asking.unpad(op("scaled_dot_product_attention", inputs, { scale }));
}

/** Which of its block's keys a query sees: [1, blocks, reach, 1 + 3 × reach]. Key 0 is the first of the row. */
function seenKeys(length: number, blocks: number, reach: number, device: string): Tensor {
  const offsets = range(-reach, 2 * reach, device); // of keys, from their block's start
  const tooFar = op("gt.Scalar", [op("abs", [offsets.sub(range(0, reach, device).unsqueeze(1))]), reach]);
  const places = range(0, blocks, device).mul(reach).reshape(1, blocks, 1, 1).add(offsets);
  // Place 0 is hidden within the window, so that it counts once.
  const outside = op("logical_or", [op("lt.Scalar", [places, 1]), op("ge.Scalar", [places, length])]);
  return op("logical_not", [op("constant_pad_nd", [op("logical_or", [tooFar, outside]), [1, 0]])]);
}

/** One row is cut into blocks as long as the reach. Each block of queries meets its own keys and its two neighbours'. */
function attendInBlocks([query, key, value]: Projections, reach: number, { scale, dropping }: Attending): Tensor {
  const [length, heads, width] = query.shape as [number, number, number];
  const blocks = Math.ceil(length / reach);
  const cut = (x: Tensor, margin: number): Tensor => {
    const padded = op("constant_pad_nd", [x.transpose(0, 1), [0, 0, margin, blocks * reach - length + margin]]);
    return padded.reshape(heads, -1, reach, width);
  };
  const around = (x: Tensor): Tensor => {
    const first = op("expand", [x.select(0, 0).reshape(heads, 1, 1, width), [heads, blocks, 1, width]]);
    const padded = cut(x, reach);
    return cat([first, ...[0, 1, 2].map((shift) => padded.narrow(1, shift, blocks))], 2);
  };
  // Each is [heads, blocks, queries or keys, head width].
  const inputs = [cut(query, 0), around(key), around(value), seenKeys(length, blocks, reach, query.device), dropping];
  const mixed = op("scaled_dot_product_attention", inputs, { scale });
  return mixed.reshape(heads, -1, width).narrow(1, 0, length).transpose(0, 1);
}

/** From PyTorch's own operators, on any device. */
export function attendAnywhere(projections: Projections, how: Attending): Tensor {
  const { keys, reach } = how;
  if (!reach || keys.every((length) => length <= reach + 1)) return attendPadded(projections, how);
  const [q, k, v] = projections.map((x) => x.split(keys));
  return cat(keys.map((_, row) => tidy(() => attendInBlocks([q![row]!, k![row]!, v![row]!], reach, how))));
}

let isPortable = false;

/** Within `work` a CPU attends as other devices do, so that their code can be checked without them. */
export function withPortableAttention<T>(work: () => T): T {
  isPortable = true;
  try {
    return work();
  } finally {
    isPortable = false;
  }
}

/** The mixed values, in the shape of the queries. */
export function attend(projections: Projections, how: Attending): Tensor {
  return tidy(() => (projections[0].device === "cpu" && !isPortable ? attendOnCpu : attendAnywhere)(projections, how));
}
