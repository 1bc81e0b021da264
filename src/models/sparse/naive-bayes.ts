// The papers' naive Bayes, as scikit-learn computes it with alpha 1. Both kinds are linear: the multinomial in the
// counts of words, and the Bernoulli in their presence, once the evidence of every word's absence is in the bias.
import type { SparseRow } from "../../features/sparse-matrix.js";
import { Spool } from "../../features/spool.js";
import { selectFrequentWords, type TermCounts } from "../../features/term-counts.js";
import { TextFeatures } from "../../features/text-features.js";
import type { Monitor } from "../../progress.js";
import type { Estimator, ModelSettings } from "../model.js";
import { type Linear, predictRow } from "./linear.js";
import { pacer } from "./pacer.js";
import { SparseModel } from "./sparse-model.js";
import { TrainingSet } from "./training-set.js";

const ALPHA = 1;
/** A class with no rows scores this far below the largest class, since a log probability must be finite. */
const ABSENT_CLASS_MARGIN = 30;

type Evidence = "presence" | "count";

export class NaiveBayesTrainer {
  readonly #set: TrainingSet;
  readonly #features: TextFeatures;
  readonly #rows: () => Iterable<SparseRow>;

  constructor(set: TrainingSet, counts: readonly TermCounts[], evidence: Evidence, settings: ModelSettings) {
    const selections = counts.map((section) => selectFrequentWords(section, { size: settings.vocabularySize }));
    this.#set = set;
    this.#features = TextFeatures.fit(evidence, selections);
    this.#rows = () => this.#features.fittedRows(selections);
  }

  async fit(monitor: Monitor): Promise<SparseModel> {
    const linear = await this.#estimate(this.#set.weighAll(), monitor);
    return new SparseModel({ features: this.#features, linear, details: { words: this.#features.size } });
  }

  /** Each training row's log probabilities, from the counts of the other folds. */
  async outOfFold(folds: Uint8Array, monitor: Monitor): Promise<Float64Array> {
    const table = new Float64Array(this.#set.trainCount * this.#set.classCount);
    for (const fold of new Set(folds)) {
      const linear = await this.#estimate(this.#set.weighWithout(folds, fold), monitor);
      await this.#pass(monitor, (vector) => {
        if (folds[vector.row] === fold) predictRow(linear, vector, table, vector.row);
      });
    }
    return table;
  }

  async #pass(monitor: Monitor, visit: (vector: SparseRow) => void): Promise<void> {
    const pace = pacer(monitor);
    for (const vector of this.#rows()) {
      visit(vector);
      if (pace.due()) await pace.breathe();
    }
  }

  async #estimate(rowWeights: Float64Array, monitor: Monitor): Promise<Linear> {
    const { labels, classCount } = this.#set;
    const { size, weighting } = this.#features;
    const counts = Array.from({ length: classCount }, () => new Float64Array(size));
    await this.#pass(monitor, ({ row, columns, values }) => {
      const weight = rowWeights[row]!;
      const own = counts[labels[row]!]!;
      if (weight > 0) for (let i = 0; i < columns.length; i++) own[columns[i]!]! += weight * values[i]!;
    });

    const sizes = this.#set.classTotals(rowWeights);
    const largest = sizes.indexOf(Math.max(...sizes));
    const estimate = weighting === "presence" ? bernoulli : multinomial;
    const classes = counts.map((_, k) => {
      const source = sizes[k]! > 0 ? k : largest;
      const { bias, weights } = estimate(counts[source]!, sizes[source]!);
      return { weights, bias: bias + Math.log(sizes[source] || 1) - (sizes[k]! > 0 ? 0 : ABSENT_CLASS_MARGIN) };
    });
    return toLinear(classes, size);
  }
}

/** One class's log likelihood of a text. */
interface Likelihood {
  bias: number;
  weights: Float64Array;
}

function bernoulli(rowsWithWord: Float64Array, rows: number): Likelihood {
  const absent = rowsWithWord.map((count) => Math.log((rows - count + ALPHA) / (rows + 2 * ALPHA)));
  return {
    bias: absent.reduce((sum, value) => sum + value, 0),
    weights: rowsWithWord.map((count, word) => Math.log((count + ALPHA) / (rows + 2 * ALPHA)) - absent[word]!),
  };
}

function multinomial(occurrences: Float64Array): Likelihood {
  const total = occurrences.reduce((sum, count) => sum + count + ALPHA, 0);
  return { bias: 0, weights: occurrences.map((count) => Math.log((count + ALPHA) / total)) };
}

function toLinear(classes: readonly Likelihood[], size: number): Linear {
  const classCount = classes.length;
  if (classCount === 2) {
    const [first, second] = classes as [Likelihood, Likelihood];
    const weights = second.weights.map((weight, word) => weight - first.weights[word]!);
    return { classCount, bias: Float64Array.of(second.bias - first.bias), weights };
  }
  const weights = new Float64Array(size * classCount);
  classes.forEach((own, k) => {
    for (let word = 0; word < size; word++) weights[word * classCount + k] = own.weights[word]!;
  });
  return { classCount, bias: Float64Array.from(classes, ({ bias }) => bias), weights };
}

function naiveBayes(evidence: Evidence, summary: string): Estimator {
  return {
    summary,
    needsRuntime: false,
    seconds: (textBytes, rows) => textBytes / 6e7 + rows / 2e5,
    text: "required",
    meta: [],
    tuning: ["vocabularySize"],
    async fit(train, validation, settings, context) {
      using spool = new Spool(context.folder);
      const set = new TrainingSet(train, validation, settings.balance, context.refit);
      const counts = await set.countTerms(settings.text, false, spool, context);
      return await new NaiveBayesTrainer(set, counts, evidence, settings).fit(context);
    },
    load: (folder, settings) => SparseModel.load(folder, evidence, settings.text),
  };
}

export const bernoulliNaiveBayes = naiveBayes("presence", "Naive Bayes on which words occur, as in both papers");
export const multinomialNaiveBayes = naiveBayes("count", "Naive Bayes on how often words occur, as in the HUPD paper");
