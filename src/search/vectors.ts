// Search by meaning. Every application's vector is on disk. In memory it is only a sketch: for each element, the side
// of the centre on which it lies. A query ranks all sketches, and the best few thousand are read and scored exactly.
// This needs no graph to build, takes updates as they come, and honours any filter.
import type { Monitor } from "../progress.js";

export interface Embedder extends AsyncDisposable {
  readonly width: number;
  /** Vectors of length 1, `texts × width`. */
  embed(texts: readonly string[], monitor: Monitor): Promise<Float32Array>;
}

/** A whole number of 32-bit words. */
export const sketchWords = (width: number): number => Math.ceil(width / 32);

export function sketchesOf(vectors: Float32Array, centre: readonly number[]): Int32Array {
  const [width, words] = [centre.length, sketchWords(centre.length)];
  const sketches = new Int32Array((vectors.length / width) * words);
  for (let at = 0, row = 0; at < vectors.length; row++) {
    for (let i = 0; i < width; i++, at++)
      if (vectors[at]! > centre[i]!) sketches[row * words + (i >> 5)]! |= 1 << (i & 31);
  }
  return sketches;
}

/** Returns a function that writes, for each sketch, the query's product with its signs. Only `allowed` rows are written. */
export function sketchScorer(
  query: Float32Array,
  centre: readonly number[],
): (sketches: Int32Array, allowed: Uint8Array, scores: Float32Array) => void {
  const words = sketchWords(centre.length);
  // For each byte of a sketch and each of its values, the sum of the query's elements whose bits are set.
  const table = new Float32Array(words * 4 * 256);
  for (let at = 0; at < table.length; at++) {
    const bits = at & 255;
    const element = (at >> 8) * 8 + 31 - Math.clz32(bits & -bits);
    if (bits > 0) table[at] = table[at & (at - 1)]! + ((query[element] ?? 0) - (centre[element] ?? 0));
  }
  return (sketches, allowed, scores) => {
    for (let row = 0; row < allowed.length; row++) {
      if (allowed[row] === 0) continue;
      let sum = 0;
      for (let word = 0, at = row * words; word < words; word++, at++) {
        const bits = sketches[at]!;
        const first = word << 10;
        sum +=
          table[first + (bits & 255)]! +
          table[first + 256 + ((bits >> 8) & 255)]! +
          (table[first + 512 + ((bits >> 16) & 255)]! + table[first + 768 + (bits >>> 24)]!);
      }
      scores[row] = sum;
    }
  };
}

export function meanVector(vectors: Float32Array, width: number): number[] {
  const sums = Array.from({ length: width }, () => 0);
  for (let at = 0; at < vectors.length; at++) sums[at % width]! += vectors[at]!;
  return sums.map((sum) => (sum * width) / vectors.length);
}
