// Spherical k-means (Dhillon and Modha, 2001), started as in k-means++: vectors and centres have length 1, and a vector
// belongs to the centre with which it has the largest cosine.
import type { SparseVector } from "../features/sparse-matrix.js";
import { breathe, type Monitor, startStep } from "../progress.js";
import type { Random } from "../random.js";

const MAX_ROUNDS = 30;
/** The best of this many starts is kept. */
const STARTS = 3;
/** It has settled when fewer than this share of the vectors move. */
const SETTLED = 0.005;

export class Centres {
  readonly count: number;
  /** `width × count` */
  readonly values: Float32Array;
  readonly #cosines: Float32Array;

  /** The direction of each group's sum. A vector of group -1 is in none. */
  constructor(vectors: readonly SparseVector[], groups: ArrayLike<number>, count: number, width: number) {
    const sums = new Float32Array(width * count);
    for (const [row, { columns, values }] of vectors.entries()) {
      if (groups[row]! >= 0)
        for (let i = 0; i < columns.length; i++) sums[columns[i]! * count + groups[row]!]! += values[i]!;
    }
    const squares = new Float64Array(count);
    for (let at = 0; at < sums.length; at++) squares[at % count]! += sums[at]! ** 2;
    this.count = count;
    this.values = sums.map((sum, at) => sum && sum / Math.sqrt(squares[at % count]!));
    this.#cosines = new Float32Array(count);
  }

  nearest({ columns, values }: SparseVector): { group: number; cosine: number } {
    const [cosines, centres, count] = [this.#cosines.fill(0), this.values, this.count];
    for (let i = 0; i < columns.length; i++) {
      for (let k = 0, at = columns[i]! * count; k < count; k++) cosines[k]! += values[i]! * centres[at + k]!;
    }
    const cosine = Math.max(...cosines);
    return { group: cosines.indexOf(cosine), cosine };
  }
}

/** Each next seed is drawn with a chance that grows with its distance from those before. */
function seedGroups(vectors: readonly SparseVector[], count: number, width: number, random: Random): Int32Array {
  const groups = new Int32Array(vectors.length).fill(-1);
  const distances = new Float64Array(vectors.length).fill(2);
  for (let group = 0; group < count; group++) {
    let left = random.next() * distances.reduce((sum, distance) => sum + distance);
    const seed = distances.findIndex((distance) => {
      left -= distance;
      return left < 0;
    });
    if (seed < 0) break;
    groups[seed] = group;
    const centre = new Centres([vectors[seed]!], [0], 1, width);
    for (const [row, vector] of vectors.entries()) {
      const distance = 1 - centre.nearest(vector).cosine;
      distances[row] = Math.min(distances[row]!, distance < 1e-5 ? 0 : distance);
    }
  }
  return groups;
}

export async function kMeans(
  vectors: readonly SparseVector[],
  { count, width }: { count: number; width: number },
  random: Random,
  monitor: Monitor,
): Promise<Centres> {
  const report = startStep(monitor, "Clustering", "starts", STARTS);
  let best: { centres: Centres; fit: number } | undefined;
  for (let start = 0; start < STARTS; start++) {
    const groups = seedGroups(vectors, count, width, random);
    for (let round = 1; ; round++) {
      await breathe(monitor);
      const centres = new Centres(vectors, groups, count, width);
      let [moved, fit] = [0, 0];
      for (const [row, vector] of vectors.entries()) {
        const { group, cosine } = centres.nearest(vector);
        if (group !== groups[row]) moved++;
        groups[row] = group;
        fit += cosine;
      }
      if (moved > SETTLED * vectors.length && round < MAX_ROUNDS) continue;
      if (!best || fit > best.fit) best = { centres, fit };
      break;
    }
    report(start + 1);
  }
  return best!.centres;
}
