// Principal components by subspace iteration on the covariance matrix.
import type { Random } from "../random.js";
import { dot } from "./vectors.js";

/** Enough for the space that the components span. */
const ITERATIONS = 25;
/** The first two are plotted, so they go on alone, which is cheap, until they have settled. */
const PLOTTED = 2;
const PLOTTED_ITERATIONS = 500;

export interface Components {
  /** Each row's coordinates. */
  rows: number[][];
  /** The share of the variance along each. */
  shares: number[];
}

function orthonormalise(basis: Float64Array[]): Float64Array[] {
  for (const [index, vector] of basis.entries()) {
    for (const earlier of basis.slice(0, index)) {
      const along = dot(vector, earlier);
      for (let i = 0; i < vector.length; i++) vector[i]! -= along * earlier[i]!;
    }
    const length = Math.sqrt(dot(vector, vector));
    for (let i = 0; i < vector.length; i++) vector[i] = length > 1e-12 ? vector[i]! / length : 0;
  }
  return basis;
}

export function principalComponents(vectors: readonly ArrayLike<number>[], count: number, random: Random): Components {
  const width = vectors[0]!.length;
  const columns = Array.from({ length: width }, (_, j) => {
    const column = Float64Array.from(vectors, (vector) => vector[j]!);
    const mean = column.reduce((sum, value) => sum + value) / column.length;
    return column.map((value) => value - mean);
  });
  const scatter = columns.map(() => new Float64Array(width));
  for (let i = 0; i < width; i++)
    for (let j = 0; j <= i; j++) scatter[i]![j] = scatter[j]![i] = dot(columns[i]!, columns[j]!);
  const apply = (vector: Float64Array): Float64Array => vector.map((_, i) => dot(scatter[i]!, vector));

  let basis: Float64Array[] = Array.from({ length: Math.min(count, width) }, () =>
    Float64Array.from({ length: width }, () => random.normal()),
  );
  for (let step = 0; step < ITERATIONS; step++) basis = orthonormalise(basis.map(apply));
  let plotted = basis.slice(0, PLOTTED);
  for (let step = 0; step < PLOTTED_ITERATIONS; step++) plotted = orthonormalise(plotted.map(apply));
  basis = orthonormalise([...plotted, ...basis.slice(PLOTTED)]);
  const total = scatter.reduce((sum, row, i) => sum + row[i]!, 0);
  return {
    rows: vectors.map((_, row) => {
      const centred = Float64Array.from(columns, (column) => column[row]!);
      return basis.map((axis) => dot(centred, axis));
    }),
    shares: basis.map((axis) => dot(axis, apply(axis)) / total || 0),
  };
}
