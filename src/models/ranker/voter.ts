import type { Inputs } from "../../features/inputs.js";
import type { Monitor } from "../../progress.js";
import type { Contribution, ExplainOptions, WordWeight } from "../model.js";

/** One part of the ranker. It casts one or more votes, each a score for every class. */
export interface Voter {
  readonly votes: readonly string[];
  /** For each vote, `rows × classCount`. */
  scores(inputs: Inputs, monitor: Monitor): Promise<Float64Array[]>;
  /** Splits what its votes did for the first row into contributions. */
  explain(input: Inputs, ballot: Ballot): Promise<Contribution[]>;
  /** `weights` are those of its votes. */
  topWords?(label: number, count: number, weights: readonly number[]): Promise<WordWeight[]>;
  save(folder: string): Promise<void>;
}

export interface Ballot extends ExplainOptions {
  /** The other classes' shares in the mean that `label` is measured against. */
  rivalShares: Float64Array;
  /** Of the voter's votes. */
  weights: readonly number[];
  /** What each of them added to the log odds of `label`, over what it gives an empty application. */
  effects: readonly number[];
}

/** One class's score less a weighted mean of the others'. */
export function marginOf(scores: ArrayLike<number>, label: number, rivalShares: Float64Array): number {
  return rivalShares.reduce((margin, share, k) => margin - share * scores[k]!, scores[label]!);
}
