// Beam search for one text, by the rules of transformers' `generate`. With one beam it is greedy search.
import type { Decoding } from "../messages.js";

interface Beam {
  tokens: number[];
  /** The log probability of `tokens`. */
  score: number;
  /** The beam of the step before that this one continues. */
  parent: number;
}

/** A beam's likeliest next tokens. */
export interface Continuations {
  ids: ArrayLike<number>;
  logProbabilities: ArrayLike<number>;
}

/** The tokens that would complete a run of `size` that `tokens` already holds. */
export function repeatingTokens(tokens: readonly number[], size: number): number[] {
  const banned: number[] = [];
  const tail = tokens.length - size + 1;
  for (let start = 0; size > 0 && start < tail; start++) {
    let matched = 0;
    while (matched < size - 1 && tokens[start + matched] === tokens[tail + matched]) matched++;
    if (matched === size - 1) banned.push(tokens[start + matched]!);
  }
  return banned;
}

export class BeamSearch {
  /** One at first, then as many as were asked for, and none when the search is over. */
  beams: Beam[] = [{ tokens: [], score: 0, parent: 0 }];
  readonly #decoding: Decoding;
  readonly #endId: number;
  /** Best first, with the length penalty applied. */
  #finished: Beam[] = [];

  constructor(decoding: Decoding, endId: number) {
    this.#decoding = decoding;
    this.#endId = endId;
  }

  /** Takes twice as many continuations for each beam as there are beams, so that enough remain if some end. */
  advance(continuations: readonly Continuations[]): void {
    const { beams: width, maxTokens, lengthPenalty } = this.#decoding;
    const length = this.beams[0]!.tokens.length + 1;
    const penalised = (score: number): number => score / length ** lengthPenalty;
    const candidates = continuations
      .flatMap(({ ids, logProbabilities }, parent) =>
        Array.from(ids, (id, i) => ({ id, parent, score: this.beams[parent]!.score + logProbabilities[i]! })),
      )
      .sort((a, b) => b.score - a.score);
    const next: Beam[] = [];
    for (const [rank, { id, parent, score }] of candidates.entries()) {
      if (next.length === width) break;
      const tokens = [...this.beams[parent]!.tokens, ...(id === this.#endId ? [] : [id])];
      if (id !== this.#endId && length < maxTokens) next.push({ tokens, score, parent });
      else if (rank < width) this.#finished.push({ tokens, score: penalised(score), parent });
    }
    this.#finished = this.#finished.sort((a, b) => b.score - a.score).slice(0, width);
    const worst = this.#finished[width - 1]?.score ?? Number.NEGATIVE_INFINITY;
    this.beams = next[0] && penalised(next[0].score) > worst ? next : [];
  }

  /** Without the end token. */
  get best(): number[] {
    return this.#finished[0]?.tokens ?? [];
  }
}
