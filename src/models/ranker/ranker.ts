// The ensemble for more than two classes: a weighted sum of votes, then a softmax. The weights are fitted on the
// validation rows, which calibrates the result, and the voters then learn from those rows too.
import { writeFile } from "node:fs/promises";
import { join } from "node:path";
import * as z from "zod";
import { type Examples, type Inputs, joinExamples, selectExamples, selectInputs } from "../../features/inputs.js";
import { textsOf } from "../../features/texts.js";
import type { Monitor } from "../../progress.js";
import { evenSample } from "../../search/term-space.js";
import { readStored } from "../../workspace/stored.js";
import { merged, mergedWords } from "../contributions.js";
import { loadEncoderMember } from "../encoder-member.js";
import type {
  Contribution,
  ExplainOptions,
  Explanation,
  FitContext,
  Model,
  ModelSettings,
  RunContext,
  WordWeight,
} from "../model.js";
import { contrast } from "../sparse/contrast.js";
import { logSumExp } from "../sparse/linear.js";
import { FieldVoter } from "./field-voter.js";
import { LikenessVoter } from "./likeness-voter.js";
import { encoderVoter, fitTfidfVoter, loadTfidfVoter } from "./model-voters.js";
import { fitVoteWeights, weightedSum } from "./vote-weights.js";
import { marginOf, type Voter } from "./voter.js";

export const RANKER_FILE = "ranker.json";
/** A handful of weights needs no more scores than this from each vote. */
const MAX_SCORES = 4e6;

const stateSchema = z.object({ version: z.literal(1), classCount: z.int().positive(), weights: z.array(z.number()) });

async function allScores(voters: readonly Voter[], inputs: Inputs, monitor: Monitor): Promise<Float64Array[]> {
  const tables: Float64Array[] = [];
  for (const voter of voters) tables.push(...(await voter.scores(inputs, monitor)));
  return tables;
}

/** One application with the same sections, all empty, and no metadata. */
function blankLike({ texts }: Inputs): Inputs {
  return {
    filings: [{ examiner: null, artUnit: null, year: null, date: null, classCode: null, entity: null }],
    texts: Object.fromEntries(Object.keys(texts).map((section) => [section, textsOf([""])])),
  };
}

class Ranker implements Model {
  readonly details: Record<string, number>;
  readonly history: Model["history"];
  readonly #state: z.infer<typeof stateSchema>;
  readonly #voters: readonly Voter[];
  readonly #encoder: Model | undefined;

  constructor(state: z.infer<typeof stateSchema>, voters: readonly Voter[], encoder: Model | undefined) {
    this.#state = state;
    this.#voters = encoder ? [...voters, encoderVoter(encoder)] : voters;
    this.#encoder = encoder;
    const votes = this.#voters.flatMap((voter) => voter.votes);
    this.details = Object.fromEntries(votes.map((vote, j) => [`${vote} weight`, state.weights[j]!]));
    this.history = encoder?.history;
  }

  async predict(inputs: Inputs, monitor: Monitor = {}): Promise<Float64Array> {
    const { classCount, weights } = this.#state;
    const table = weightedSum(await allScores(this.#voters, inputs, monitor), weights);
    for (let at = 0; at < table.length; at += classCount) {
      const total = logSumExp(table.subarray(at, at + classCount));
      for (let k = at; k < at + classCount; k++) table[k]! -= total;
    }
    return table;
  }

  async explain(inputs: Inputs, options: ExplainOptions): Promise<Explanation> {
    const { weights } = this.#state;
    const { label, method = "integrated-gradients" } = options;
    const input = selectInputs(inputs, [0]);
    const before = await allScores(this.#voters, blankLike(input), {});
    const after = await allScores(this.#voters, input, {});
    const { baseline, score, rivalShares } = contrast(weightedSum(before, weights), weightedSum(after, weights), label);
    const effects = weights.map(
      (weight, j) => weight * (marginOf(after[j]!, label, rivalShares) - marginOf(before[j]!, label, rivalShares)),
    );
    const parts: Contribution[][] = [];
    for (const voter of this.#voters) {
      const ballot = { ...options, rivalShares, weights: this.#of(voter, weights), effects: this.#of(voter, effects) };
      parts.push(await voter.explain(input, ballot));
    }
    return { method: this.#encoder ? method : "exact", baseline, score, contributions: merged(parts.flat()) };
  }

  async topWords(label: number, count: number): Promise<WordWeight[]> {
    const lists = [];
    for (const voter of this.#voters) {
      const words = await voter.topWords?.(label, 3 * count, this.#of(voter, this.#state.weights));
      lists.push({ words: words ?? [], scale: 1 });
    }
    return mergedWords(lists, count);
  }

  async save(folder: string): Promise<void> {
    for (const voter of this.#voters) await voter.save(folder);
    await writeFile(join(folder, RANKER_FILE), JSON.stringify(this.#state));
  }

  async [Symbol.asyncDispose](): Promise<void> {
    await this.#encoder?.[Symbol.asyncDispose]();
  }

  /** One voter's part of a list that has a value for every vote. */
  #of(voter: Voter, values: readonly number[]): number[] {
    const start = this.#voters.slice(0, this.#voters.indexOf(voter)).flatMap(({ votes }) => votes).length;
    return values.slice(start, start + voter.votes.length);
  }
}

async function fitVoters(examples: Examples, settings: ModelSettings, context: FitContext): Promise<Voter[]> {
  const fields = FieldVoter.fit(examples, settings.meta);
  if (settings.text.length === 0) return [fields];
  return [
    fields,
    await LikenessVoter.fit(examples, settings.text, context),
    await fitTfidfVoter(examples, settings, context),
  ];
}

export async function fitRanker(
  train: Examples,
  validation: Examples,
  encoder: Model | undefined,
  settings: ModelSettings,
  context: FitContext,
): Promise<Model> {
  const { classCount } = train;
  // No weighting can find a class that has no training row.
  const learned = new Set(train.labels);
  const known = [...validation.labels.keys()].filter((row) => learned.has(validation.labels[row]!));
  const rows = evenSample(known.length, Math.ceil(MAX_SCORES / classCount)).map((place) => known[place]!);
  const checks = selectExamples(validation, rows);
  const voters = [...(await fitVoters(train, settings, context)), ...(encoder ? [encoderVoter(encoder)] : [])];
  const weights =
    rows.length > 0
      ? fitVoteWeights(await allScores(voters, checks, context), checks.labels, classCount)
      : voters.flatMap(({ votes }) => votes.map(() => 1));
  const refitted = await fitVoters(joinExamples(train, validation), settings, context);
  return new Ranker({ version: 1, classCount, weights }, refitted, encoder);
}

export async function loadRanker(folder: string, settings: ModelSettings, context: RunContext): Promise<Model> {
  const state = await readStored(join(folder, RANKER_FILE), stateSchema);
  const voters: Voter[] = [await FieldVoter.load(folder)];
  if (settings.text.length > 0) voters.push(await LikenessVoter.load(folder), await loadTfidfVoter(folder, settings));
  return new Ranker(state, voters, await loadEncoderMember(folder, settings, context));
}
