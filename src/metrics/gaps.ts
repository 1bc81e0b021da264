// Differences between groups' rates.
import { type Estimate, normalInterval } from "./intervals.js";

/** The first less the second, for independent figures. With Wilson's intervals this is Newcombe's method. */
export function subtractEstimates(a: Estimate, b: Estimate): Estimate {
  const value = a.value - b.value;
  return {
    value,
    low: value - Math.hypot(a.value - a.low, b.high - b.value),
    high: value + Math.hypot(a.high - a.value, b.value - b.low),
  };
}

export interface Compared {
  /** 0 or 1. */
  outcome: number;
  /** Whether it is in the group, or else in the one that the group is measured against. */
  inGroup: boolean;
  stratum: number;
  /** Rows of one cluster may be alike. */
  cluster: string;
}

/** The Mantel-Haenszel difference of rates within strata, with a cluster-robust interval. Null if no stratum has both. */
export function stratifiedGap(rows: readonly Compared[]): Estimate | null {
  const strata = new Map<number, { sizes: [number, number]; sums: [number, number] }>();
  for (const { outcome, inGroup, stratum } of rows) {
    if (!strata.has(stratum)) strata.set(stratum, { sizes: [0, 0], sums: [0, 0] });
    strata.get(stratum)!.sizes[inGroup ? 1 : 0]++;
    strata.get(stratum)!.sums[inGroup ? 1 : 0] += outcome;
  }
  // It is the least-squares coefficient of the group, with a constant for each stratum.
  const centred = rows.map(({ outcome, inGroup, stratum }) => {
    const { sizes, sums } = strata.get(stratum)!;
    const size = sizes[0] + sizes[1];
    return { x: Number(inGroup) - sizes[1] / size, y: outcome - (sums[0] + sums[1]) / size };
  });
  const squares = centred.reduce((sum, { x }) => sum + x * x, 0);
  if (squares === 0) return null;
  const gap = centred.reduce((sum, { x, y }) => sum + x * y, 0) / squares;
  const influences = new Map<string, number>();
  for (const [row, { x, y }] of centred.entries()) {
    const { cluster } = rows[row]!;
    influences.set(cluster, (influences.get(cluster) ?? 0) + (x * (y - gap * x)) / squares);
  }
  const variance = [...influences.values()].reduce((sum, value) => sum + value ** 2, 0);
  return normalInterval(
    gap,
    influences.size > 1 ? (variance * influences.size) / (influences.size - 1) : Number.POSITIVE_INFINITY,
    -1,
    1,
  );
}

/** The overall rate, and the variance of the groups' true rates about it, by the method of moments. */
export function spreadOfRates(groups: readonly { hits: number; total: number }[]): { rate: number; variance: number } {
  const total = groups.reduce((sum, group) => sum + group.total, 0);
  const rate = groups.reduce((sum, { hits }) => sum + hits, 0) / total;
  const squares = groups.reduce((sum, own) => sum + own.total * (own.hits / own.total - rate) ** 2, 0);
  const room = total - groups.reduce((sum, own) => sum + own.total ** 2, 0) / total - (groups.length - 1);
  return { rate, variance: Math.max(0, (squares - (groups.length - 1) * rate * (1 - rate)) / room || 0) };
}
