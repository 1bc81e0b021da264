// A logistic model with one normally distributed effect for each group at each level:
//
//   log odds = base + effect(technology centre) + effect(group) + effect(art unit) + effect(examiner)
//
// An effect is a group's distance from the level above it, so a group with few cases stays near its parent, and an
// unknown one sits on it. Levels may cross, as examiners who change art unit do. How far each level's groups spread,
// and so how hard they are shrunk, is estimated from the data (empirical Bayes, with MacKay's update).
import { baseLogOdds, sigmoid } from "../../metrics/log-odds.js";

/** The groups of one level, and which one each row is in (-1 for none). */
export interface Level {
  names: string[];
  groupOfRow: Int32Array;
}

export interface RandomEffects {
  /** By level, then by group. */
  effects: Float64Array[];
  variances: number[];
  /** The fitted log odds of each given row. */
  fitted: Float64Array;
}

const SWEEPS_WITH_UNKNOWN_VARIANCES = 30;
const SWEEPS = 10;
// A weak prior on each variance: one imagined group at this squared distance. It matters where a level has few groups.
const PRIOR_VARIANCE = 0.05;

export function levelOf(keys: readonly (string | null)[]): Level {
  const index = new Map<string, number>();
  const groupOfRow = Int32Array.from(keys, (key) => {
    if (key === null) return -1;
    if (!index.has(key)) index.set(key, index.size);
    return index.get(key)!;
  });
  return { names: [...index.keys()], groupOfRow };
}

/** Fits `rows` by Newton steps on one level at a time, widest first. Estimates the variances unless they are given. */
export function fitRandomEffects(
  levels: readonly Level[],
  labels: Int32Array,
  rows: Int32Array,
  knownVariances?: readonly number[],
): RandomEffects {
  const outcomes = rows.map((row) => labels[row]!);
  const groups = levels.map(({ groupOfRow }) => rows.map((row) => groupOfRow[row]!));
  const fitted = new Float64Array(rows.length).fill(baseLogOdds(outcomes));
  const effects = levels.map(({ names }) => new Float64Array(names.length));
  const variances = levels.map((_, level) => knownVariances?.[level] ?? PRIOR_VARIANCE);
  const everyone = new Int32Array(rows.length);
  const intercept = new Float64Array(1);

  for (let sweep = knownVariances ? SWEEPS : SWEEPS_WITH_UNKNOWN_VARIANCES; sweep > 0; sweep--) {
    step(intercept, 100, everyone, outcomes, fitted);
    effects.forEach((effect, level) => {
      const determined = step(effect, variances[level]!, groups[level]!, outcomes, fitted);
      if (knownVariances) return;
      variances[level] = effect.reduce((sum, value) => sum + value * value, PRIOR_VARIANCE) / (determined + 1);
    });
  }
  return { effects, variances, fitted };
}

/** Updates one level's `effects` and the `fitted` log odds. Returns how many effects the data determine. */
function step(
  effects: Float64Array,
  variance: number,
  groups: Int32Array,
  outcomes: Int32Array,
  fitted: Float64Array,
): number {
  const residuals = new Float64Array(effects.length);
  const information = new Float64Array(effects.length);
  for (let i = 0; i < groups.length; i++) {
    const group = groups[i]!;
    if (group < 0) continue;
    const p = sigmoid(fitted[i]!);
    residuals[group]! += outcomes[i]! - p;
    information[group]! += p * (1 - p);
  }
  // Newton's step overshoots where a group's rate is far from its parent's, hence the cap.
  const changes = residuals.map((residual, group) =>
    Math.max(-1, Math.min(1, (residual - effects[group]! / variance) / (information[group]! + 1 / variance))),
  );
  for (let group = 0; group < effects.length; group++) effects[group]! += changes[group]!;
  for (let i = 0; i < groups.length; i++) if (groups[i]! >= 0) fitted[i]! += changes[groups[i]!]!;
  return information.reduce((sum, value) => sum + value / (value + 1 / variance), 0);
}
