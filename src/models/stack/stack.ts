// The top of the ensemble: a logistic regression over its members' scores, any of which may be unknown.
//
// A draft has no examiner, art unit or year. Setting those to their means would be wrong twice: it ignores what the
// text and class say about the likely art unit, and it pretends to a certainty that is not there. So the columns are
// taken as jointly normal, and the prediction is averaged over the unknown ones given the known. That average is again
// linear in the known columns, so contributions stay exact.
import * as z from "zod";
import { mean } from "../../metrics/intervals.js";
import { dot } from "../../metrics/vectors.js";
import { fitBlockLogistic, type Predictor } from "./block-logistic.js";
import { choleskySolver, gram, type Matrix } from "./matrices.js";

/** `values` are NaN where unknown. */
export interface Column extends Predictor {
  /** A 0 or 1, which is centred but not scaled, so that a rare one is not blown up. */
  indicator?: boolean;
}

const numbers = z.array(z.number());

export const stackSchema = z
  .object({ intercept: z.number(), weights: numbers, means: numbers, scales: numbers, covariance: z.array(numbers) })
  .refine(({ weights, means, scales, covariance }) =>
    [means, scales, covariance, ...covariance].every(({ length }) => length === weights.length),
  );

export type StackParameters = z.infer<typeof stackSchema>;

/** The log odds as `intercept + Σ slopes[j] × (value[j] − means[j])` over the known columns. */
export interface LinearForm {
  intercept: number;
  slopes: number[];
}

/** Keeps the covariance invertible when columns repeat each other or never vary. */
const JITTER = 1e-3;

/** For each unknown column, its regression on the known ones. */
function regressions(covariance: Matrix, unknown: readonly boolean[]): Map<number, number[]> {
  const known = [...unknown.keys()].filter((j) => !unknown[j]);
  const solve = choleskySolver(covariance, known);
  const result = new Map<number, number[]>();
  for (const j of unknown.keys()) {
    if (!unknown[j]) continue;
    const coefficients = unknown.map(() => 0);
    solve(known.map((k) => covariance[j]![k]!)).forEach((value, i) => {
      coefficients[known[i]!] = value;
    });
    result.set(j, coefficients);
  }
  return result;
}

/** Computes something once for each pattern of unknown values. */
function byPattern<T>(compute: (unknown: boolean[]) => T): (values: readonly number[]) => T {
  const cache = new Map<string, T>();
  return (values) => {
    const unknown = values.map(Number.isNaN);
    const key = unknown.map(Number).join("");
    if (!cache.has(key)) cache.set(key, compute(unknown));
    return cache.get(key)!;
  };
}

export function fitStack(columns: readonly Column[], labels: Int32Array): StackParameters {
  const known = columns.map(({ values }) => values.filter((value) => !Number.isNaN(value)));
  const means = known.map((values) => mean(values) || 0);
  const scales = known.map((values, j) => {
    const spread = Math.sqrt(mean(values.map((value) => (value - means[j]!) ** 2)));
    return columns[j]!.indicator || !(spread > 1e-9) ? 1 : spread;
  });
  const standard = columns.map(({ values }, j) => values.map((value) => (value - means[j]!) / scales[j]! || 0));
  const covariance = gram(standard, new Float64Array(labels.length).fill(1 / labels.length));
  for (let j = 0; j < columns.length; j++) covariance[j]![j]! += JITTER;

  const regressionsFor = byPattern((unknown) => regressions(covariance, unknown));
  for (let row = 0; row < labels.length; row++) {
    const values = standard.map((column) => column[row]!);
    for (const [j, coefficients] of regressionsFor(columns.map((column) => column.values[row]!))) {
      standard[j]![row] = dot(coefficients, values);
    }
  }
  const predictors = columns.map((column, j) => ({ ...column, values: standard[j]! }));
  const { intercept, weights } = fitBlockLogistic(predictors, labels);
  return { intercept, weights, means, scales, covariance };
}

export class Stack {
  readonly parameters: StackParameters;
  /** The linear form for a row with these values known. */
  readonly formFor: (values: readonly number[]) => LinearForm;

  constructor(parameters: StackParameters) {
    this.parameters = parameters;
    this.formFor = byPattern((unknown) => this.#averageOver(unknown));
  }

  /** Log odds for each row of `columns`. */
  predict(columns: readonly Float64Array[], rows: number): Float64Array {
    return Float64Array.from({ length: rows }, (_, row) => {
      const values = columns.map((column) => column[row]!);
      const { intercept, slopes } = this.formFor(values);
      return values.reduce((sum, value, j) => sum + (slopes[j]! * (value - this.parameters.means[j]!) || 0), intercept);
    });
  }

  #averageOver(unknown: readonly boolean[]): LinearForm {
    const { intercept, weights, scales, covariance } = this.parameters;
    const effective = weights.map((weight, j) => (unknown[j] ? 0 : weight));
    for (const [j, coefficients] of regressions(covariance, unknown)) {
      for (const k of coefficients.keys()) effective[k]! += weights[j]! * coefficients[k]!;
    }
    const lost = weights.map((weight, j) => weight - effective[j]!);
    const variance = dot(
      lost,
      covariance.map((row) => dot(row, lost)),
    );
    // The mean of a sigmoid over normal noise is close to a flatter sigmoid (MacKay, 1992).
    const flatten = 1 / Math.sqrt(1 + (Math.PI * variance) / 8);
    return { intercept: flatten * intercept, slopes: effective.map((weight, j) => (flatten * weight) / scales[j]!) };
  }
}
