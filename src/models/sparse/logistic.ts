// Logistic regression with scikit-learn's objective: C times the weighted log loss, plus half the squared weights, with
// a free bias. It is solved by stochastic dual coordinate ascent (Shalev-Shwartz and Zhang, 2013), which needs no
// learning rate, takes few passes, and holds few rows at a time. The bias is handled by the method of multipliers:
// within a pass it is one more penalised weight, and after each pass the penalty is centred on it again.
import { asFloats, type Block, type SparseMatrix } from "../../features/sparse-matrix.js";
import type { Page, Spool } from "../../features/spool.js";
import type { Monitor } from "../../progress.js";
import type { Random } from "../../random.js";
import { addRow, addRowToClasses, binaryStep, type DualState, multinomialStep, type Step } from "./dual-steps.js";
import { type Linear, outputCount } from "./linear.js";
import { pacer } from "./pacer.js";

const MAX_PASSES = 300;
const LEAST_BIAS_STEP = 0.02;
/** Rows are shuffled across this many blocks. Taking one block at a time needs several times as many passes. */
const WINDOW = 16;

export interface LogisticProblem {
  matrix: SparseMatrix;
  featureCount: number;
  labels: Int32Array;
  classCount: number;
  /** Each row's sum of squares. */
  squaredLengths: Float64Array;
}

/** Where one series of fits has got to. Each fit starts from the last one's solution. */
export interface Series {
  readonly random: Random;
  /** For each block, `rows × outputs`. */
  readonly duals: readonly Page[];
  bias?: Float64Array;
}

export interface SolveOptions {
  c: number;
  /** Rows of weight 0 are left out. A row that one fit learns from must be in the later fits of its series. */
  rowWeights: Float64Array;
  /** Stop when the duals are within this share of their size from their optimum. */
  tolerance: number;
  onPass?: (passes: number) => void;
}

type Visitor = (block: Block, i: number, duals: Float32Array) => void;

/** Holds one set of weights, however many series take turns with it. */
export class LogisticSolver {
  readonly #problem: LogisticProblem;
  readonly #spool: Spool;
  readonly #step: Step;
  readonly #readers: { block: (index: number) => Block; duals: (page: Page) => Int32Array }[];
  readonly #state: DualState;
  #current: Series | undefined;

  constructor(problem: LogisticProblem, spool: Spool) {
    const outputs = outputCount(problem.classCount);
    this.#problem = problem;
    this.#spool = spool;
    this.#step = problem.classCount === 2 ? binaryStep : multinomialStep(problem.classCount);
    this.#readers = Array.from({ length: WINDOW }, () => ({ block: problem.matrix.reader(), duals: spool.reader() }));
    this.#state = {
      weights: new Float32Array(problem.featureCount * outputs),
      bias: new Float64Array(outputs),
      dualSums: new Float64Array(outputs),
      biasStep: LEAST_BIAS_STEP,
      violation: 0,
      magnitude: 0,
    };
  }

  startSeries(random: Random): Series {
    const outputs = this.#state.bias.length;
    const duals = this.#problem.matrix.blockSizes.map((rows) => this.#spool.add(new Int32Array(rows * outputs)));
    return { random, duals };
  }

  /** The result is valid until the next call. */
  async solve(series: Series, options: SolveOptions, monitor: Monitor): Promise<Linear & { converged: boolean }> {
    const { c, rowWeights, tolerance, onPass } = options;
    const { labels, classCount, squaredLengths } = this.#problem;
    const state = this.#state;
    if (series !== this.#current) await this.#restore(series, rowWeights, monitor);
    const totalCost = c * Math.max(1, sumOfSizes(rowWeights));
    // Where the loss counts for little, the bias has little curvature and must take longer steps.
    state.biasStep = LEAST_BIAS_STEP + (4 * classCount) / totalCost;

    let converged = false;
    for (let pass = 1; !converged && pass <= MAX_PASSES; pass++) {
      state.violation = 0;
      state.magnitude = 0;
      await this.#pass(series, rowWeights, monitor, (block, i, duals) => {
        const row = block.rows[i]!;
        const terms = { label: labels[row]!, cost: c * rowWeights[row]!, squaredLength: squaredLengths[row]! };
        this.#step(state, block, i, duals, terms);
      });
      // The floor is for rows of a single class, whose duals shrink for ever.
      const size = Math.max(state.magnitude, 1e-3 * totalCost);
      converged = state.violation + sumOfSizes(state.dualSums) <= tolerance * size;
      if (!converged) for (const [k, sum] of state.dualSums.entries()) state.bias[k]! += state.biasStep * sum;
      onPass?.(pass);
    }
    series.bias = state.bias.slice();
    return { classCount, bias: series.bias, weights: state.weights, converged };
  }

  /** Visits the rows that have a weight, in a new random order. */
  async #pass({ random, duals }: Series, rowWeights: Float64Array, monitor: Monitor, visit: Visitor): Promise<void> {
    const pace = pacer(monitor);
    const order = random.shuffle([...duals.keys()]);
    for (let windows = Math.ceil(order.length / WINDOW); windows > 0; windows--) {
      const open = order.splice(0, Math.ceil(order.length / windows)).map((index, slot) => {
        const numbers = this.#readers[slot]!.duals(duals[index]!);
        return { page: duals[index]!, numbers, floats: asFloats(numbers), block: this.#readers[slot]!.block(index) };
      });
      const places: number[] = [];
      for (const [slot, { block }] of open.entries()) {
        for (let i = 0; i < block.rows.length; i++) if (rowWeights[block.rows[i]!]! > 0) places.push(i * WINDOW + slot);
      }
      random.shuffle(places);
      for (let done = 0; done < places.length; done++) {
        const { block, floats } = open[places[done]! % WINDOW]!;
        visit(block, Math.floor(places[done]! / WINDOW), floats);
        if (done % 32 === 0 && pace.due()) await pace.breathe();
      }
      for (const { page, numbers } of open) this.#spool.write(page, numbers);
    }
    await pace.breathe();
  }

  /** Rebuilds the weights from a series' duals. */
  async #restore(series: Series, rowWeights: Float64Array, monitor: Monitor): Promise<void> {
    const { weights, bias, dualSums } = this.#state;
    this.#current = series;
    weights.fill(0);
    dualSums.fill(0);
    bias.set(series.bias ?? this.#priorBias(rowWeights));
    if (!series.bias) return;
    const classes = new Int32Array(bias.length).map((_, k) => k);
    const amounts = new Float64Array(bias.length);
    await this.#pass(series, rowWeights, monitor, (block, i, duals) => {
      for (let k = 0; k < amounts.length; k++) {
        amounts[k] = duals[i * amounts.length + k]!;
        dualSums[k]! += amounts[k]!;
      }
      if (amounts.length === 1) addRow(weights, block, i, amounts[0]!);
      else addRowToClasses(weights, block, i, classes, amounts, amounts.length);
    });
  }

  #priorBias(rowWeights: Float64Array): Float64Array {
    const { labels, classCount } = this.#problem;
    const sizes = new Float64Array(classCount).fill(1e-6);
    for (let row = 0; row < labels.length; row++) sizes[labels[row]!]! += rowWeights[row]!;
    return classCount === 2 ? Float64Array.of(Math.log(sizes[1]! / sizes[0]!)) : sizes.map(Math.log);
  }
}

function sumOfSizes(numbers: Float64Array): number {
  return numbers.reduce((sum, number) => sum + Math.abs(number), 0);
}
