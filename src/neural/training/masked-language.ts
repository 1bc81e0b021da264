// Masked language modelling as in BERT: 15% of a row's tokens are chosen, of which 80% are masked, 10% replaced at
// random and 10% left. Training draws anew at each step. Scoring draws from the row's own ids, so that a text has the
// same masks in any batch, and under any model with the same tokenizer.
import { Random } from "../../random.js";
import type { Guesses, MaskedLanguageSpec, RequestOf, TokenScores, TrainResult } from "../messages.js";
import type { MaskedLanguageModel } from "../networks/masked-language-model.js";
import { rowStarts } from "../networks/packing.js";
import { EXACT } from "../networks/text-network.js";
import { infer } from "../torch/inference.js";
import { op, type Tensor } from "../torch/tensor.js";
import { rowsFrom, TokenReader } from "./batches.js";
import type { Job } from "./job.js";
import { inferencePass } from "./precision.js";
import { scoreRows } from "./scoring.js";
import { learnTokens, scoreTokens, type TokenTask } from "./token-prediction.js";

const CHOSEN_SHARE = 0.15;

const chosenCount = (length: number): number => Math.max(1, Math.round(CHOSEN_SHARE * (length - 2)));

/** Changes `ids`, which is one row, and returns the chosen places. The first and last token are never chosen. */
export function maskRow(ids: Int32Array, { maskId, encoder }: MaskedLanguageSpec, random: Random): number[] {
  const places = random.shuffle(rowsFrom(1, ids.length - 1)).slice(0, chosenCount(ids.length));
  for (const place of places) {
    const draw = random.next();
    if (draw < 0.9) ids[place] = draw < 0.8 ? maskId : random.below(encoder.vocabulary);
  }
  return places;
}

function maskingTask(network: MaskedLanguageModel, reader: TokenReader, rowCount: number): TokenTask {
  const countOf = (row: number): number => chosenCount(reader.lengthOf(row));
  return {
    parameters: network.parameters,
    rowCount,
    countOf,
    cost: (row, pass) => network.activationBytes(reader.lengthOf(row), countOf(row), pass),
    predict(rows, pass, randomOf) {
      const { ids, lengths } = reader.pack(rows);
      const original = ids.slice();
      const places = rowStarts(lengths).flatMap((start, row) => {
        const own = ids.subarray(start, start + lengths[row]!);
        const random = randomOf?.(rows[row]!) ?? new Random(0, own.join());
        return maskRow(own, network.spec, random).map((place) => start + place);
      });
      return { logits: network.logits({ ids, lengths, places }, pass), truth: places.map((place) => original[place]!) };
    },
  };
}

export async function trainMasked(
  network: MaskedLanguageModel,
  request: RequestOf<"trainMasked">,
  job: Job,
): Promise<TrainResult> {
  const { lengths } = request.tokens;
  using reader = new TokenReader(request.tokens);
  return await learnTokens(maskingTask(network, reader, lengths.length), [network.spec, lengths], request, job);
}

export async function scoreMasked(
  network: MaskedLanguageModel,
  { tokens, precision }: RequestOf<"scoreMasked">,
  job: Job,
): Promise<TokenScores> {
  using reader = new TokenReader(tokens);
  const pass = inferencePass(precision, network.parameters.device);
  return await scoreTokens(maskingTask(network, reader, tokens.lengths.length), 0, pass, job);
}

export async function guess(
  network: MaskedLanguageModel,
  { tokens, hidden, count }: RequestOf<"guess">,
  job: Job,
): Promise<Guesses[]> {
  using reader = new TokenReader(tokens);
  const cost = (row: number): number => network.activationBytes(reader.lengthOf(row), hidden[row]!.length, EXACT);
  const score = (part: number[]): Guesses[][] =>
    infer(() => {
      const { ids, lengths } = reader.pack(part);
      const byRow = rowStarts(lengths).map((start, i) => hidden[part[i]!]!.map((place) => start + place));
      const [places, masked] = [byRow.flat(), ids.slice()];
      for (const place of places) masked[place] = network.spec.maskId;
      const scores = network.logits({ ids: masked, lengths, places }, EXACT).logSoftmax(1);
      let next = 0;
      const guessAt = (place: number): Guesses => {
        const own = scores.select(0, next++);
        const [values, best] = op<[Tensor, Tensor]>("topk", [own, count]);
        return {
          ids: [...best.floats()],
          logProbabilities: [...values.floats()],
          own: own.select(0, ids[place]!).item(),
        };
      };
      return byRow.map((own) => own.map(guessAt));
    });
  const { parameters } = network;
  return (await scoreRows({ rows: rowsFrom(0, hidden.length), cost, parameters, score }, job)).flat();
}
