// Token ids on their way to the neural process. Those of a training run go through a file, so a cohort of any size
// is tokenized once and never held in memory.
import { open } from "node:fs/promises";
import { type Inputs, selectInputs } from "../../features/inputs.js";
import { formatCount, plural } from "../../format.js";
import type { TokenRows } from "../../neural/messages.js";
import { breathe, type Monitor, startStep, warn } from "../../progress.js";
import type { TextInput, TokenizedRow } from "./kind.js";

const CHUNK_ROWS = 512;

type Ids = Pick<TokenizedRow, "ids">;

export function* inChunks(inputs: Inputs, size: number = CHUNK_ROWS): Generator<Inputs> {
  for (let start = 0; start < inputs.filings.length; start += size) {
    const length = Math.min(size, inputs.filings.length - start);
    yield selectInputs(
      inputs,
      Array.from({ length }, (_, index) => start + index),
    );
  }
}

function tokenRows(storage: TokenRows["storage"], lengths: ArrayLike<number>): TokenRows {
  const starts = new Float64Array(lengths.length);
  for (let row = 1; row < lengths.length; row++) starts[row] = starts[row - 1]! + lengths[row - 1]!;
  return { storage, starts, lengths: Uint32Array.from(lengths) };
}

export function noTokens(rows: number): TokenRows {
  return tokenRows(new Int32Array(), new Uint32Array(rows));
}

export function packTokens(rows: readonly Ids[]): TokenRows & { storage: Int32Array } {
  const lengths = rows.map(({ ids }) => ids.length);
  const storage = Int32Array.from(rows.flatMap(({ ids }) => ids));
  return { ...tokenRows(storage, lengths), storage };
}

/** Writes batches of rows, one after the other, into `file`. */
export async function spoolRows(batches: AsyncIterable<Ids[]>, file: string, monitor: Monitor): Promise<TokenRows> {
  const lengths: number[] = [];
  await using output = await open(file, "w");
  for await (const rows of batches) {
    await breathe(monitor);
    await output.appendFile(new Uint8Array(packTokens(rows).storage.buffer));
    for (const { ids } of rows) lengths.push(ids.length);
  }
  return tokenRows(file, lengths);
}

/** Tokenizes the parts, one after the other, into `file`, and reports how many rows did not fit the model. */
export async function spoolTokens(
  text: Pick<TextInput, "tokenize" | "maxTokens" | "adviceWhenCut">,
  parts: readonly Inputs[],
  file: string,
  monitor: Monitor,
): Promise<TokenRows> {
  const total = parts.reduce((sum, { filings }) => sum + filings.length, 0);
  const advance = startStep(monitor, "Tokenizing", "applications", total);
  let [done, cut] = [0, 0];
  async function* batches(): AsyncIterable<TokenizedRow[]> {
    for (const chunk of parts.flatMap((part) => [...inChunks(part)])) {
      const rows = await text.tokenize(chunk);
      cut += rows.filter((row) => row.cut).length;
      done += rows.length;
      advance(done);
      yield rows;
    }
  }
  const tokens = await spoolRows(batches(), file, monitor);
  if (cut > 0) {
    warn(
      monitor,
      `The model reads ${formatCount(text.maxTokens)} tokens, so it misses the end of ${formatCount(cut)} of ${plural(total, "application")}. ${text.adviceWhenCut}`,
    );
  }
  return tokens;
}
