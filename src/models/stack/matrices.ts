import { dot } from "../../metrics/vectors.js";

export type Matrix = readonly ArrayLike<number>[];

/** Returns a solver of `A x = b`, where A is the given rows and columns of a positive definite matrix. */
export function choleskySolver(matrix: Matrix, indices: readonly number[]): (b: readonly number[]) => number[] {
  const size = indices.length;
  const lower = indices.map(() => new Float64Array(size));
  for (let i = 0; i < size; i++) {
    for (let j = 0; j <= i; j++) {
      let sum = matrix[indices[i]!]![indices[j]!]!;
      for (let k = 0; k < j; k++) sum -= lower[i]![k]! * lower[j]![k]!;
      lower[i]![j] = i === j ? Math.sqrt(sum) : sum / lower[j]![j]!;
    }
  }
  return (b) => {
    const x = [...b];
    for (let i = 0; i < size; i++) {
      for (let k = 0; k < i; k++) x[i]! -= lower[i]![k]! * x[k]!;
      x[i]! /= lower[i]![i]!;
    }
    for (let i = size - 1; i >= 0; i--) {
      for (let k = i + 1; k < size; k++) x[i]! -= lower[k]![i]! * x[k]!;
      x[i]! /= lower[i]![i]!;
    }
    return x;
  };
}

/** `Xᵀ diag(weights) X`, for X given by its columns. */
export function gram(columns: readonly Float64Array[], weights: Float64Array): number[][] {
  const result = columns.map(() => columns.map(() => 0));
  columns.forEach((column, i) => {
    const weighted = column.map((value, row) => value * weights[row]!);
    for (let j = 0; j <= i; j++) result[i]![j] = result[j]![i] = dot(weighted, columns[j]!);
  });
  return result;
}
