// The vectors of a pooled encoder, for search and for a head that learns on a frozen encoder.
import { closeSync, fstatSync, ftruncateSync, openSync, readSync, writeFileSync } from "node:fs";
import type { RequestOf } from "../messages.js";
import type { TextNetwork } from "../networks/text-network.js";
import { floats, integers } from "../torch/create.js";
import { infer } from "../torch/inference.js";
import type { Tensor } from "../torch/tensor.js";
import { rowsFrom, TokenReader } from "./batches.js";
import type { Job } from "./job.js";
import { inferencePass } from "./precision.js";
import { joinRows, rowsOf, scoreInRounds } from "./scoring.js";

async function* embedFrom(
  first: number,
  encoder: TextNetwork,
  { tokens, precision }: RequestOf<"embed">,
  job: Job,
): AsyncGenerator<Float32Array[]> {
  const { parameters } = encoder;
  const pass = inferencePass(precision, parameters.device);
  using reader = new TokenReader(tokens);
  const cost = (row: number): number => encoder.activationBytes(reader.lengthOf(row), pass);
  const score = (part: number[]): Float32Array[] =>
    infer(() => {
      const { ids, lengths } = reader.pack(part);
      return rowsOf(encoder.read(encoder.embed(integers(ids, undefined, parameters.device)), lengths, pass));
    });
  yield* scoreInRounds({ rows: rowsFrom(first, tokens.lengths.length), cost, parameters, score }, job);
}

export async function embed(encoder: TextNetwork, request: RequestOf<"embed">, job: Job): Promise<Float32Array> {
  const vectors: Float32Array[] = [];
  for await (const round of embedFrom(0, encoder, request, job)) for (const vector of round) vectors.push(vector);
  return joinRows(vectors);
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
  async fill(request: RequestOf<"embed">, job: Job): Promise<void> {
    const rowBytes = 4 * this.#encoder.width;
    const present = Math.floor(fstatSync(this.#descriptor).size / rowBytes);
    ftruncateSync(this.#descriptor, present * rowBytes);
    let rows = present;
    for await (const vectors of embedFrom(present, this.#encoder, request, { ...job, emit() {} })) {
      writeFileSync(this.#descriptor, joinRows(vectors));
      rows += vectors.length;
      job.emit({ type: "embedded", rows, total: request.tokens.lengths.length });
    }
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
