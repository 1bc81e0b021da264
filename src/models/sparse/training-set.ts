// The rows of one fit, numbered through the training part and then the validation part.
import { PatentlabError } from "../../errors.js";
import type { Examples } from "../../features/inputs.js";
import type { Spool } from "../../features/spool.js";
import { countTerms, type TermCounts } from "../../features/term-counts.js";
import { sectionTexts } from "../../features/text-features.js";
import type { Section } from "../../patent/application.js";
import type { Monitor } from "../../progress.js";
import type { ModelSettings } from "../model.js";

export class TrainingSet {
  readonly train: Examples;
  readonly validation: Examples;
  readonly refit: boolean;
  readonly labels: Int32Array;
  readonly classCount: number;
  readonly trainCount: number;
  readonly #balanced: boolean;

  constructor(train: Examples, validation: Examples, balance: ModelSettings["balance"], refit: boolean) {
    this.train = train;
    this.validation = validation;
    this.refit = refit && validation.labels.length > 0;
    this.classCount = train.classCount;
    this.trainCount = train.labels.length;
    this.labels = new Int32Array(this.trainCount + validation.labels.length);
    this.labels.set(train.labels);
    this.labels.set(validation.labels, this.trainCount);
    this.#balanced = balance === "sample";
  }

  /** Counts the terms of the rows that the final model learns from. */
  async countTerms(
    sections: readonly Section[],
    pairs: boolean,
    spool: Spool,
    monitor: Monitor,
  ): Promise<TermCounts[]> {
    if (sections.length === 0) {
      throw new PatentlabError("usage", "This model reads only text. Name at least one section with --text.");
    }
    const counts = [];
    for (const section of sections) {
      const parts = (this.refit ? [this.train, this.validation] : [this.train]).map((part) =>
        sectionTexts(part, section),
      );
      counts.push(await countTerms(parts, { section, pairs }, spool, monitor));
    }
    return counts;
  }

  /** How much each row counts: 0 unless it is included. When balanced, the included rows' classes count the same. */
  weigh(include: (row: number) => boolean): Float64Array {
    const weights = new Float64Array(this.labels.length).map((_, row) => (include(row) ? 1 : 0));
    if (!this.#balanced) return weights;
    const sizes = this.classTotals(weights);
    const evenSize = sizes.reduce((sum, size) => sum + size, 0) / sizes.filter((size) => size > 0).length;
    return weights.map((weight, row) => weight && evenSize / sizes[this.labels[row]!]!);
  }

  /** The weights of the rows that the final model learns from. */
  weighAll(): Float64Array {
    return this.weigh((row) => this.refit || row < this.trainCount);
  }

  /** The weights of the training rows outside one fold. They depend on no label in it. */
  weighWithout(folds: Uint8Array, fold: number): Float64Array {
    return this.weigh((row) => row < this.trainCount && folds[row] !== fold);
  }

  classTotals(rowWeights: Float64Array): Float64Array {
    const totals = new Float64Array(this.classCount);
    for (let row = 0; row < rowWeights.length; row++) totals[this.labels[row]!]! += rowWeights[row]!;
    return totals;
  }
}
