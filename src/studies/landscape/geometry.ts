// What can be said of classes' vectors in their full space, since a picture in two dimensions distorts it.
import { groupRows } from "../../features/group-rows.js";
import { dot } from "../../metrics/vectors.js";
import type { Random } from "../../random.js";

const PERMUTATIONS = 199;

function sumOf(vectors: readonly ArrayLike<number>[], weightOf: (row: number) => number): Float64Array {
  const sum = new Float64Array(vectors[0]!.length);
  for (const [row, vector] of vectors.entries()) {
    const weight = weightOf(row);
    for (let i = 0; i < sum.length; i++) sum[i]! += weight * vector[i]!;
  }
  return sum;
}

export function centreOf(vectors: readonly ArrayLike<number>[]): Float64Array {
  return sumOf(vectors, () => 1 / vectors.length);
}

/** How many vectors are nearest the centre of their own class, when that is computed without them. */
export function countNearOwnCentre(vectors: readonly Float32Array[], classes: readonly string[]): number {
  const centres = [...groupRows(classes, (name) => name)].map(([name, rows]) => ({
    name,
    size: rows.length,
    centre: centreOf(rows.map((row) => vectors[row]!)),
  }));
  return vectors.filter((vector, row) => {
    const distances = centres.map(({ name, size, centre }) => {
      const squared = dot(vector, vector) - 2 * dot(vector, centre) + dot(centre, centre);
      if (name !== classes[row]) return squared;
      return size > 1 ? squared * (size / (size - 1)) ** 2 : Number.POSITIVE_INFINITY;
    });
    return centres[distances.indexOf(Math.min(...distances))]!.name === classes[row];
  }).length;
}

/** How far a centre moves in a year, by least squares, with what shuffled years give and the chance that they give more. */
export function yearlyMovement(
  vectors: readonly Float32Array[],
  years: readonly number[],
  random: Random,
): { speed: number; byChance: number; pValue: number } {
  const middle = years.reduce((sum, year) => sum + year) / years.length;
  const offsets = years.map((year) => year - middle);
  const speedUnder = (own: readonly number[]): number => {
    const slope = sumOf(vectors, (row) => own[row]!);
    return Math.sqrt(dot(slope, slope)) / dot(own, own);
  };
  const speed = speedUnder(offsets);
  const shuffled = Array.from({ length: PERMUTATIONS }, () => speedUnder(random.shuffle([...offsets])));
  return {
    speed,
    byChance: shuffled.reduce((sum, value) => sum + value) / PERMUTATIONS,
    pValue: (1 + shuffled.filter((value) => value >= speed).length) / (1 + PERMUTATIONS),
  };
}
