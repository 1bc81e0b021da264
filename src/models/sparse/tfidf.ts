// Logistic regression on TF-IDF words and word pairs. C is the one with the least log loss on held-out rows.
import { assignFolds } from "../../features/folds.js";
import { SparseMatrix, type SparseRow } from "../../features/sparse-matrix.js";
import { Spool } from "../../features/spool.js";
import { selectWidespreadTerms, type TermCounts } from "../../features/term-counts.js";
import { TextFeatures } from "../../features/text-features.js";
import { type Monitor, startStep, warn } from "../../progress.js";
import { Random } from "../../random.js";
import type { Estimator, ModelSettings } from "../model.js";
import { outputCount, predictRow } from "./linear.js";
import { type LogisticProblem, LogisticSolver, type Series } from "./logistic.js";
import { pacer } from "./pacer.js";
import { SparseModel } from "./sparse-model.js";
import { TrainingSet } from "./training-set.js";

/** The search starts at the first of the rising values, and turns to the falling ones if the second is no better. */
const RISING = [0.3, 1, 3, 10, 30, 100, 300, 1000];
const FALLING = [0.1, 0.03, 0.01];
/** For a cohort too small to hold any row out. It is scikit-learn's default. */
const FALLBACK_C = 1;
const SEARCH_TOLERANCE = 0.05;
const FINAL_TOLERANCE = 0.01;
/** Fewer held-out rows than this choose C badly, so folds of the training part make up the number. */
const ENOUGH_ROWS = 1000;
const FOLDS = 5;
const NO_FOLD = -1;
const TERMS_PER_SECTION = 500_000;
const MAX_WEIGHTS = 2 ** 25;

/** Which training rows are held out while C is chosen: each fold in `heldOut`, in turn. */
interface Plan {
  folds: Uint8Array;
  heldOut: readonly number[];
}

/** The fits that leave out one fold. */
interface Trial {
  series: Series;
  rowWeights: Float64Array;
  isHeldOut: (row: number) => boolean;
}

export class TfidfTrainer {
  readonly #set: TrainingSet;
  readonly #features: TextFeatures;
  readonly #problem: LogisticProblem;
  readonly #solver: LogisticSolver;
  readonly #seed: number;
  readonly #name: string;

  private constructor(set: TrainingSet, features: TextFeatures, spool: Spool, seed: number) {
    this.#set = set;
    this.#features = features;
    this.#problem = {
      matrix: new SparseMatrix(spool),
      featureCount: features.size,
      labels: set.labels,
      classCount: set.classCount,
      squaredLengths: new Float64Array(set.labels.length),
    };
    this.#solver = new LogisticSolver(this.#problem, spool);
    this.#seed = seed;
    this.#name = `TF-IDF on the ${features.sections.map(({ section }) => section).join(", ")}`;
  }

  static async prepare(
    set: TrainingSet,
    counts: readonly TermCounts[],
    settings: ModelSettings,
    spool: Spool,
    monitor: Monitor,
  ): Promise<TfidfTrainer> {
    const affordable = Math.floor(MAX_WEIGHTS / (outputCount(set.classCount) * counts.length));
    const limit = settings.vocabularySize ?? Math.min(TERMS_PER_SECTION, affordable);
    const selections = counts.map((section) => selectWidespreadTerms(section, limit));
    const features = TextFeatures.fit("tfidf", selections);
    const trainer = new TfidfTrainer(set, features, spool, settings.seed);
    await trainer.#store(features.fittedRows(selections), 0, monitor);
    if (!set.refit && set.validation.labels.length > 0) {
      await trainer.#store(features.rows(set.validation), set.trainCount, monitor);
    }
    return trainer;
  }

  /** Chooses C and fits. `outOfFold`, if given, receives the held-out training rows' log probabilities at that C. */
  async fit({ folds, heldOut }: Plan, monitor: Monitor, outOfFold?: Float64Array): Promise<SparseModel> {
    const trials = heldOut.map((fold) => ({
      series: this.#startSeries(fold),
      rowWeights: this.#set.weighWithout(folds, fold),
      isHeldOut: (row: number) => row >= folds.length || folds[row] === fold,
    }));
    const table = outOfFold?.slice();
    const report = startStep(monitor, `Tuning ${this.#name}`, "settings");
    let tried = 0;
    let best: { c: number; loss: number } | undefined;
    for (const candidates of [RISING, FALLING]) {
      for (const c of candidates) {
        report(tried++, `C = ${c}`);
        const loss = await this.#heldOutLoss(c, trials, monitor, table);
        if (best && !(loss < best.loss)) break;
        best = { c, loss };
        if (table) outOfFold?.set(table);
      }
      if (best?.c !== RISING[0]) break;
    }
    const c = best && !Number.isNaN(best.loss) ? best.c : FALLBACK_C;
    return this.fitAt(c, FINAL_TOLERANCE, monitor, trials.at(-1)?.series);
  }

  /** The final fit. The trainer is spent afterwards. */
  async fitAt(
    c: number,
    tolerance: number,
    monitor: Monitor,
    series: Series = this.#startSeries(NO_FOLD),
  ): Promise<SparseModel> {
    const onPass = startStep(monitor, `Fitting ${this.#name}`, "passes");
    const options = { c, rowWeights: this.#set.weighAll(), tolerance, onPass };
    const { converged, ...linear } = await this.#solver.solve(series, options, monitor);
    if (!converged) {
      warn(monitor, `${this.#name} stopped short of its optimum at C = ${c}. Its scores are usable, but less exact.`);
    }
    return new SparseModel({ features: this.#features, linear, details: { c, terms: this.#features.size } });
  }

  #startSeries(fold: number): Series {
    return this.#solver.startSeries(new Random(this.#seed, `tfidf ${fold}`));
  }

  /** The mean log loss of the held-out rows, or NaN if none can be scored. */
  async #heldOutLoss(c: number, trials: readonly Trial[], monitor: Monitor, table?: Float64Array): Promise<number> {
    const { labels, classCount, trainCount } = this.#set;
    const importance = this.#set.weigh(() => true);
    const logProbabilities = new Float64Array(classCount);
    let [loss, total] = [0, 0];
    for (const { series, rowWeights, isHeldOut } of trials) {
      const linear = await this.#solver.solve(series, { c, rowWeights, tolerance: SEARCH_TOLERANCE }, monitor);
      const learned = this.#set.classTotals(rowWeights);
      const pace = pacer(monitor);
      for (const vector of this.#problem.matrix) {
        const { row } = vector;
        if (!isHeldOut(row)) continue;
        if (pace.due()) await pace.breathe();
        predictRow(linear, vector, logProbabilities, 0);
        if (row < trainCount) table?.set(logProbabilities, row * classCount);
        // No C helps a class that was never seen. Every trial scores the validation rows, which count once in all.
        if (learned[labels[row]!] === 0) continue;
        const weight = importance[row]! / (row < trainCount ? 1 : trials.length);
        loss -= weight * logProbabilities[labels[row]!]!;
        total += weight;
      }
    }
    return loss / total;
  }

  async #store(vectors: Iterable<SparseRow>, firstRow: number, monitor: Monitor): Promise<void> {
    const { matrix, squaredLengths } = this.#problem;
    const pace = pacer(monitor);
    const report = startStep(monitor, `Preparing ${this.#name}`, "applications", squaredLengths.length);
    let done = firstRow;
    for (const vector of vectors) {
      matrix.add(firstRow + vector.row, vector);
      squaredLengths[firstRow + vector.row] = sumOfSquares(vector.values);
      done++;
      if (!pace.due()) continue;
      report(done);
      await pace.breathe();
    }
    report(done);
  }
}

function sumOfSquares(values: Float32Array): number {
  let sum = 0;
  for (let i = 0; i < values.length; i++) sum += values[i]! * values[i]!;
  return sum;
}

function planSearch({ train, validation }: TrainingSet, seed: number): Plan {
  const missing = ENOUGH_ROWS - validation.labels.length;
  if (missing <= 0) return { folds: new Uint8Array(train.labels.length), heldOut: [NO_FOLD] };
  const count = Math.min(FOLDS, Math.ceil((missing * FOLDS) / train.labels.length));
  return { folds: assignFolds(train.groups, FOLDS, seed), heldOut: Array.from({ length: count }, (_, fold) => fold) };
}

export const tfidf: Estimator = {
  summary: "Logistic regression on TF-IDF words and word pairs",
  needsRuntime: false,
  seconds: (textBytes, rows) => 1 + textBytes / 1e7 + rows / 2e4,
  text: "required",
  meta: [],
  tuning: ["vocabularySize"],
  async fit(train, validation, settings, context) {
    using spool = new Spool(context.folder);
    const set = new TrainingSet(train, validation, settings.balance, context.refit);
    const counts = await set.countTerms(settings.text, true, spool, context);
    const trainer = await TfidfTrainer.prepare(set, counts, settings, spool, context);
    return await trainer.fit(planSearch(set, settings.seed), context);
  },
  load: (folder, settings) => SparseModel.load(folder, "tfidf", settings.text),
};
