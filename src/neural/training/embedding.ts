// The vectors of a pooled encoder, for search and for a head that learns on a frozen encoder.
import { closeSync, fstatSync, ftruncateSync, openSync, readSync, writeFileSync } from "node:fs";
import type { TokenRows } from "../messages.js";
import { EXACT, type TextNetwork } from "../networks/text-network.js";
import { floats, integers } from "../torch/create.js";
import type { Tensor } from "../torch/tensor.js";
import { rowsFrom, TokenReader } from "./batches.js";
import type { Job } from "./job.js";
import { forEachPart } from "./memory.js";

/** Smaller parts than memory would allow stay in a CPU's cache. */
const CPU_COST_FACTOR = 3;

async function embedFrom(
  first: number,
  encoder: TextNetwork,
  tokens: TokenRows,
  job: Job,
  take: (vectors: Float32Array, row: number) => void,
): Promise<void> {
  const { parameters } = encoder;
  using reader = new TokenReader(tokens);
  const factor = parameters.device === "cpu" ? CPU_COST_FACTOR : 1;
  const cost = (row: number): number => factor * encoder.activationBytes(reader.lengthOf(row), EXACT);
  await forEachPart(rowsFrom(first, tokens.lengths.length), cost, parameters, job, (part) => {
    const { ids, lengths } = reader.pack(part);
    take(encoder.read(encoder.embed(integers(ids, undefined, parameters.device)), lengths, EXACT).floats(), part[0]!);
  });
}

export async function embed(encoder: TextNetwork, tokens: TokenRows, job: Job): Promise<Float32Array> {
  const all = new Float32Array(tokens.lengths.length * encoder.width);
  await embedFrom(0, encoder, tokens, job, (vectors, row) => all.set(vectors, row * encoder.width));
  return all;
}

/** Every row's vector in a file, so that a cohort of any size is read by the encoder once. */
export class VectorFile implements Disposable {
  readonly #encoder: TextNetwork;
  readonly #descriptor: number;

  constructor(path: string, encoder: TextNetwork) {
    this.#encoder = encoder;
    this.#descriptor = openSync(path, "a+");
  }

  /** Adds the rows that the file lacks. */
  async fill(tokens: TokenRows, job: Job): Promise<void> {
    const rowBytes = 4 * this.#encoder.width;
    const present = Math.floor(fstatSync(this.#descriptor).size / rowBytes);
    ftruncateSync(this.#descriptor, present * rowBytes);
    await embedFrom(present, this.#encoder, tokens, { ...job, emit() {} }, (vectors, row) => {
      writeFileSync(this.#descriptor, vectors);
      job.emit({ type: "embedded", rows: row + vectors.byteLength / rowBytes, total: tokens.lengths.length });
    });
  }

  /** [rows, width] */
  read(rows: readonly number[]): Tensor {
    const { width, parameters } = this.#encoder;
    const values = new Float32Array(rows.length * width);
    for (const [i, row] of rows.entries())
      readSync(this.#descriptor, values, 4 * i * width, 4 * width, 4 * row * width);
    return floats(values, [rows.length, width], parameters.device);
  }

  [Symbol.dispose](): void {
    closeSync(this.#descriptor);
  }
}
