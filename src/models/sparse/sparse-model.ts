import type { Inputs } from "../../features/inputs.js";
import type { TextFeatures } from "../../features/text-features.js";
import { type Monitor, startStep, throwIfCancelled } from "../../progress.js";
import type { Contribution, ExplainOptions, Explanation, Model, WordWeight } from "../model.js";
import { contrast } from "./contrast.js";
import { type Linear, predictRow, scoreClasses } from "./linear.js";
import { pacer } from "./pacer.js";
import { readWeights, type SavedModel, writeWeights } from "./weight-files.js";

const EMPTY = { columns: new Int32Array(0), values: new Float32Array(0) };

/** A fitted naive Bayes or TF-IDF model. */
export class SparseModel implements Model {
  readonly details: SavedModel["details"];
  readonly #features: TextFeatures;
  readonly #linear: Linear;

  constructor({ features, linear, details }: SavedModel) {
    this.#features = features;
    this.#linear = linear;
    this.details = details;
  }

  static async load(...args: Parameters<typeof readWeights>): Promise<SparseModel> {
    return new SparseModel(await readWeights(...args));
  }

  async predict(inputs: Inputs, monitor: Monitor = {}): Promise<Float64Array> {
    throwIfCancelled(monitor);
    const table = new Float64Array(inputs.filings.length * this.#linear.classCount);
    const report = startStep(monitor, "Scoring", "applications", inputs.filings.length);
    const pace = pacer(monitor);
    for (const vector of this.#features.rows(inputs)) {
      predictRow(this.#linear, vector, table, vector.row);
      if (!pace.due()) continue;
      report(vector.row + 1);
      await pace.breathe();
    }
    report(inputs.filings.length);
    return table;
  }

  async explain(input: Inputs, { label }: ExplainOptions): Promise<Explanation> {
    const [vector = EMPTY] = this.#features.rows(input);
    const before = new Float64Array(this.#linear.classCount);
    const after = new Float64Array(this.#linear.classCount);
    scoreClasses(this.#linear, EMPTY, before);
    scoreClasses(this.#linear, vector, after);
    const { baseline, score, rivalShares } = contrast(before, after, label);
    return { method: "exact", baseline, score, contributions: this.contributions(input, label, rivalShares) };
  }

  /** What each term of the first row adds to one class's score over a weighted mean of the others'. Largest first. */
  contributions(input: Inputs, label: number, rivalShares: Float64Array): Contribution[] {
    const [vector = EMPTY] = this.#features.rows(input);
    return Array.from(
      vector.columns,
      (column, i): Contribution => ({
        kind: "word",
        ...this.#features.describe(column),
        effect: vector.values[i]! * this.#margin(column, label, rivalShares),
      }),
    ).sort((a, b) => Math.abs(b.effect) - Math.abs(a.effect));
  }

  async topWords(label: number, count: number): Promise<WordWeight[]> {
    const { classCount } = this.#linear;
    const rivalShares = new Float64Array(classCount).map((_, k) => (k === label ? 0 : 1 / (classCount - 1)));
    const margins = new Float64Array(this.#features.size).map((_, column) => this.#margin(column, label, rivalShares));
    const least = margins.toSorted()[Math.max(0, margins.length - count)]!;
    return [...margins.keys()]
      .filter((column) => margins[column]! >= least && margins[column]! > 0)
      .sort((a, b) => margins[b]! - margins[a]!)
      .slice(0, count)
      .map((column) => {
        const { section, name } = this.#features.describe(column);
        return { word: name, section, weight: margins[column]! };
      });
  }

  save(folder: string): Promise<void> {
    return writeWeights(folder, { features: this.#features, linear: this.#linear, details: this.details });
  }

  async [Symbol.asyncDispose](): Promise<void> {}

  /** A feature's weight for one class, less a weighted mean of its weights for the others. */
  #margin(column: number, label: number, rivalShares: Float64Array): number {
    const { classCount, weights } = this.#linear;
    if (classCount === 2) return label === 1 ? weights[column]! : -weights[column]!;
    let margin = weights[column * classCount + label]!;
    for (let k = 0; k < classCount; k++) margin -= rivalShares[k]! * weights[column * classCount + k]!;
    return margin;
  }
}
