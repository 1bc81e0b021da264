// Two votes from how like each class's examples a text is. They need no optimisation, and so do well where a class has
// only a few examples. A row counts for its further classes too, at half weight.
import { writeFile } from "node:fs/promises";
import { join } from "node:path";
import * as z from "zod";
import type { Examples, Inputs } from "../../features/inputs.js";
import type { Section } from "../../patent/application.js";
import type { Monitor } from "../../progress.js";
import { Neighbours } from "../../search/neighbours.js";
import { evenSample, TermSpace, termSpaceSchema } from "../../search/term-space.js";
import { topScores } from "../../search/top-scores.js";
import { readStored, StoredArrays, writeArrays } from "../../workspace/stored.js";
import type { Contribution, WordWeight } from "../model.js";
import { addDots } from "../sparse/linear.js";
import { pacer } from "../sparse/pacer.js";
import { type Ballot, marginOf, type Voter } from "./voter.js";

const FILES = { state: "likeness.json", centres: "centres.f32", examples: "examples.bin" };
const RELATED_WEIGHT = 0.5;
const MAX_WEIGHTS = 2 ** 24;
const MAX_EXAMPLES = 100_000;
const NEAREST = 30;
/** The share that a class gets when no neighbour has it. */
const LEAST_SHARE = 0.01;

const stateSchema = z.object({
  version: z.literal(1),
  classCount: z.int().positive(),
  space: termSpaceSchema,
  /** The classes of each kept example, the main one first. */
  classes: z.array(z.array(z.int().nonnegative())),
});

type State = z.infer<typeof stateSchema>;

function shareOf(classes: readonly number[], index: number): number {
  return (index === 0 ? 1 : RELATED_WEIGHT) / (1 + RELATED_WEIGHT * (classes.length - 1));
}

/** Takes the root of each class's sum of vectors, which keeps its commonest terms from ruling, and scales it to length 1. */
function toCentres(sums: Float32Array, classCount: number): Float32Array {
  const totals = new Float64Array(classCount);
  for (let at = 0; at < sums.length; at++) totals[at % classCount]! += sums[at]!;
  for (let at = 0; at < sums.length; at++)
    if (sums[at]! > 0) sums[at] = Math.sqrt(sums[at]! / totals[at % classCount]!);
  return sums;
}

export class LikenessVoter implements Voter {
  readonly votes = ["class centres", "nearest applications"];
  readonly #state: State;
  readonly #space: TermSpace;
  /** `terms × classCount` */
  readonly #centres: Float32Array;
  readonly #examples: Neighbours;

  private constructor(state: State, centres: Float32Array, examples: Neighbours) {
    this.#state = state;
    this.#space = new TermSpace(state.space);
    this.#centres = centres;
    this.#examples = examples;
  }

  static async fit(examples: Examples, sections: readonly Section[], monitor: Monitor): Promise<LikenessVoter> {
    const { texts, labels, related, classCount } = examples;
    const classesOf = (row: number): number[] => [labels[row]!, ...(related?.[row] ?? [])];
    const space = await TermSpace.fit(texts, sections, Math.floor(MAX_WEIGHTS / classCount), monitor);
    const sums = new Float32Array(space.size * classCount);
    const pace = pacer(monitor);
    let row = 0;
    for (const { columns, values } of space.vectors(texts)) {
      const classes = classesOf(row++);
      for (const [index, k] of classes.entries()) {
        const share = shareOf(classes, index);
        for (let i = 0; i < columns.length; i++) sums[columns[i]! * classCount + k]! += share * values[i]!;
      }
      if (pace.due()) await pace.breathe();
    }
    const kept = evenSample(labels.length, MAX_EXAMPLES);
    const state = { version: 1 as const, classCount, space: space.state, classes: kept.map(classesOf) };
    return new LikenessVoter(state, toCentres(sums, classCount), Neighbours.of(space.vectors(texts, kept), space.size));
  }

  static async load(folder: string): Promise<LikenessVoter> {
    const state = await readStored(join(folder, FILES.state), stateSchema);
    const terms = state.space.words.length;
    const centres = (await StoredArrays.read(join(folder, FILES.centres))).take(Float32Array, terms * state.classCount);
    return new LikenessVoter(
      state,
      centres,
      await Neighbours.load(join(folder, FILES.examples), state.classes.length, terms),
    );
  }

  async save(folder: string): Promise<void> {
    await writeFile(join(folder, FILES.state), JSON.stringify(this.#state));
    await writeArrays(join(folder, FILES.centres), [this.#centres]);
    await this.#examples.save(join(folder, FILES.examples));
  }

  async scores({ filings, texts }: Inputs, monitor: Monitor): Promise<Float64Array[]> {
    const { classCount } = this.#state;
    const tables = this.votes.map(() => new Float64Array(filings.length * classCount));
    const pace = pacer(monitor);
    let at = 0;
    for (const vector of this.#space.vectors(texts)) {
      const [centres, nearest] = tables.map((table) => table.subarray(at, at + classCount));
      addDots(this.#centres, vector, 0, vector.columns.length, centres!);
      this.#tally(this.#examples.cosines(vector), nearest!);
      at += classCount;
      if (pace.due()) await pace.breathe();
    }
    return tables;
  }

  async explain(input: Inputs, { label, rivalShares, weights, effects }: Ballot): Promise<Contribution[]> {
    const [vector] = this.#space.vectors(input.texts, [0]);
    const words = Array.from(
      vector!.columns,
      (term, i): Contribution => ({
        kind: "word",
        name: this.#state.space.words[term]!,
        effect: weights[0]! * vector!.values[i]! * marginOf(this.#centresOf(term), label, rivalShares),
      }),
    );
    return [...words, { kind: "similarity", name: this.votes[1]!, effect: effects[1]! }];
  }

  async topWords(label: number, count: number, [weight]: readonly number[]): Promise<WordWeight[]> {
    const { classCount, space } = this.#state;
    const margins = space.words.map((_, term) => {
      const own = this.#centresOf(term);
      return own[label]! && own[label]! - (own.reduce((sum, value) => sum + value) - own[label]!) / (classCount - 1);
    });
    return topScores(margins, count).map((term) => ({ word: space.words[term]!, weight: weight! * margins[term]! }));
  }

  #centresOf(term: number): Float32Array {
    const { classCount } = this.#state;
    return this.#centres.subarray(term * classCount, (term + 1) * classCount);
  }

  /** Writes the log of each class's share among the nearest examples, weighted by their squared cosines. */
  #tally(cosines: Float32Array, scores: Float64Array): void {
    const nearest = topScores(cosines, NEAREST);
    const total = nearest.reduce((sum, row) => sum + cosines[row]! ** 2, 0);
    for (const row of nearest) {
      const classes = this.#state.classes[row]!;
      for (const [index, k] of classes.entries()) scores[k]! += (shareOf(classes, index) * cosines[row]! ** 2) / total;
    }
    for (let k = 0; k < scores.length; k++) if (scores[k]! > 0) scores[k] = Math.log1p(scores[k]! / LEAST_SHARE);
  }
}
