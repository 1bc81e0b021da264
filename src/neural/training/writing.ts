// Teaching T5 to write one text from another, and having it write.
import type { Decoding, RequestOf, TrainResult } from "../messages.js";
import { rowStarts } from "../networks/packing.js";
import type { Packed, T5 } from "../networks/t5.js";
import { T5Decoder } from "../networks/t5-decoding.js";
import type { Pass } from "../networks/text-network.js";
import { noGrad } from "../torch/autograd.js";
import { integers } from "../torch/create.js";
import { op, type Tensor } from "../torch/tensor.js";
import { rowsFrom, TokenReader } from "./batches.js";
import { BeamSearch, type Continuations, repeatingTokens } from "./beam-search.js";
import { type Job, yieldTo } from "./job.js";
import { inferencePass } from "./precision.js";
import { scoreRows } from "./scoring.js";
import { learnTokens, type TokenTask } from "./token-prediction.js";

/** What the decoder reads while it is taught `targets`: each row moved on by one, behind the start token. */
export function shiftedRight({ ids, lengths }: Packed, startId: number): Packed {
  const shifted = Int32Array.from(ids).copyWithin(1, 0);
  for (const start of rowStarts(lengths)) shifted[start] = startId;
  return { ids: shifted, lengths };
}

export async function trainWriter(network: T5, request: RequestOf<"trainWriter">, job: Job): Promise<TrainResult> {
  using sources = new TokenReader(request.sources);
  using targets = new TokenReader(request.targets);
  const task: TokenTask = {
    parameters: network.parameters,
    rowCount: request.sources.lengths.length,
    countOf: (row) => targets.lengthOf(row),
    cost: (row, pass) => network.activationBytes(sources.lengthOf(row), targets.lengthOf(row), pass),
    predict(rows, pass) {
      const target = targets.pack(rows);
      const logits = network.logits(sources.pack(rows), shiftedRight(target, network.spec.startId), pass);
      return { logits, truth: target.ids };
    },
  };
  return await learnTokens(task, [network.spec, request.sources.lengths, request.targets.lengths], request, job);
}

/** `scores` is [beams, vocabulary], and `written` has each beam's tokens. */
function continuationsOf(scores: Tensor, written: readonly number[][], { beams, noRepeat }: Decoding): Continuations[] {
  const [vocabulary, count] = [scores.size(1), 2 * beams];
  const banned = written.flatMap((tokens, beam) =>
    repeatingTokens(tokens, noRepeat).map((id) => beam * vocabulary + id),
  );
  if (banned.length > 0) {
    const places = integers(banned, undefined, scores.device);
    op("index_fill_.int_Scalar", [scores.reshape(-1), 0, places, Number.NEGATIVE_INFINITY]);
  }
  const [values, ids] = op<Tensor[]>("topk", [scores, count]).map((tensor) => tensor.floats());
  return written.map((_, beam) => ({
    ids: ids!.subarray(beam * count, (beam + 1) * count),
    logProbabilities: values!.subarray(beam * count, (beam + 1) * count),
  }));
}

async function writeTogether(
  network: T5,
  source: Packed,
  decoding: Decoding,
  pass: Pass,
  job: Job,
): Promise<number[][]> {
  const { startId, endId } = network.spec;
  using decoder = new T5Decoder(network, source, decoding.maxTokens, pass);
  const searches = source.lengths.map(() => new BeamSearch(decoding, endId));
  /** Where each text's beams began in the step before. */
  const firstBeams = searches.map(() => 0);
  for (;;) {
    await yieldTo(job);
    const texts = [...searches.keys()].filter((text) => searches[text]!.beams.length > 0);
    if (texts.length === 0) return searches.map((search) => search.best);
    const beams = texts.flatMap((text) => searches[text]!.beams.map((beam) => ({ ...beam, text })));
    const written = beams.map(({ tokens }) => tokens);
    const latest = written.map((tokens) => tokens.at(-1) ?? startId);
    const parents = beams.map(({ text, parent }) => firstBeams[text]! + parent);
    const continuations = noGrad(() => continuationsOf(decoder.step(texts, latest, parents), written, decoding));
    const width = beams.length / texts.length;
    for (const [i, text] of texts.entries()) {
      firstBeams[text] = i * width;
      searches[text]!.advance(continuations.slice(i * width, (i + 1) * width));
    }
  }
}

export async function write(
  network: T5,
  { sources, decoding, precision }: RequestOf<"write">,
  job: Job,
): Promise<number[][]> {
  const { heads, headWidth, decoderLayers } = network.spec;
  using reader = new TokenReader(sources);
  const { parameters } = network;
  const pass = inferencePass(precision, parameters.device);
  // The keys and values that are kept, twice while they are moved, and what the encoder holds for one layer.
  const cost = (row: number): number =>
    16 * heads * headWidth * decoderLayers * (reader.lengthOf(row) / 2 + decoding.beams * decoding.maxTokens) +
    network.activationBytes(reader.lengthOf(row), 0, { ...pass, recompute: true }) / 2;
  const score = (part: number[]): Promise<number[][]> => writeTogether(network, reader.pack(part), decoding, pass, job);
  return await scoreRows({ rows: rowsFrom(0, sources.lengths.length), cost, parameters, score }, job);
}
