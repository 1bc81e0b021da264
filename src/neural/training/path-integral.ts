// Integrates the parts of a function's slope from 0 to 1, by Simpson's rule on adaptive intervals. The parts of an
// interval must add up to the function's rise over it, which is known, so each interval's error is measured and not
// guessed. A transformer's output often does most of its rising within a small stretch, which even steps would miss.

/** The function's value at one point, and the parts of its slope there. */
export interface Sample {
  value: number;
  slopes: Float32Array;
}

interface Interval {
  start: number;
  width: number;
  samples: [start: Sample, middle: Sample, end: Sample];
  parts: Float64Array;
  error: number;
}

/** The intervals' errors together may be this share of the whole rise, or this much where it hardly rises. */
const RELATIVE_TOLERANCE = 0.01;
const ABSOLUTE_TOLERANCE = 1e-4;
/** Fewer could agree with the rise by chance and still share it out wrongly. */
const FEWEST_INTERVALS = 4;
const MOST_INTERVALS = 256;

export async function integrateSlopes(
  sampleAt: (point: number) => Promise<Sample>,
): Promise<{ from: number; to: number; parts: Float64Array }> {
  const measure = async (start: number, width: number, first: Sample, last: Sample): Promise<Interval> => {
    const middle = await sampleAt(start + width / 2);
    const parts = Float64Array.from(
      middle.slopes,
      (slope, i) => (width / 6) * (first.slopes[i]! + 4 * slope + last.slopes[i]!),
    );
    const error = Math.abs(parts.reduce((sum, part) => sum + part, first.value - last.value));
    return { start, width, samples: [first, middle, last], parts, error };
  };

  const [from, to] = [await sampleAt(0), await sampleAt(1)];
  const tolerance = Math.max(ABSOLUTE_TOLERANCE, RELATIVE_TOLERANCE * Math.abs(to.value - from.value));
  const intervals = [await measure(0, 1, from, to)];
  while (intervals.length < MOST_INTERVALS) {
    const tooFew = intervals.length < FEWEST_INTERVALS;
    if (!tooFew && !(intervals.reduce((sum, { error }) => sum + error, 0) > tolerance)) break;
    const { start, width, samples } = intervals.sort((a, b) => (tooFew ? a.width - b.width : a.error - b.error)).pop()!;
    intervals.push(await measure(start, width / 2, samples[0], samples[1]));
    intervals.push(await measure(start + width / 2, width / 2, samples[1], samples[2]));
  }
  const parts = Float64Array.from(from.slopes, (_, i) =>
    intervals.reduce((sum, interval) => sum + interval.parts[i]!, 0),
  );
  return { from: from.value, to: to.value, parts };
}
