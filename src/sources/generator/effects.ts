// The planted effects: how large each is, and what each adds to one application's log odds of a grant.
import { PatentlabError } from "../../errors.js";

/** Sizes in log odds of a grant. 0 removes an effect and leaves the texts and metadata as they were. */
export interface Effects {
  /** The log odds when every other part is 0. */
  base: number;
  /** The standard deviation of examiners about their art unit. */
  examiner: number;
  /** The standard deviation of art units, which are alike within a group and a technology centre. */
  artUnit: number;
  /** Added for each later filing year. */
  year: number;
  /** Taken away for a small entity, and twice for a micro entity. */
  entity: number;
  /** Added for specific wording in the abstract and the first claim, and taken away for vague wording. */
  wording: number;
  /** Added for each doubling of the first claim's words. */
  claimLength: number;
  /** Added where the late claim holds the cue, and taken away where it holds the twin. */
  lateCue: number;
  /** In years: how much longer an abandonment takes than a grant, on average. At 0 nothing is pending. */
  censoring: number;
}

export const DEFAULT_EFFECTS: Readonly<Effects> = {
  base: 0.7,
  examiner: 0.8,
  artUnit: 0.5,
  year: 0.08,
  entity: 0.4,
  wording: 0.7,
  claimLength: 0.6,
  lateCue: 0.5,
  censoring: 1,
};

/** A start for planting one effect alone: `{ ...NO_EFFECTS, lateCue: 3 }`. */
export const NO_EFFECTS: Readonly<Effects> = {
  base: 0,
  examiner: 0,
  artUnit: 0,
  year: 0,
  entity: 0,
  wording: 0,
  claimLength: 0,
  lateCue: 0,
  censoring: 0,
};

/**
 * What each effect adds to one application's log odds. `censoring` is the shift that comes of looking only at decided
 * applications filed on the same day, so all the parts together give the log odds of a decided application.
 */
export interface Truth extends Effects {
  /** The sum of the parts. */
  logOdds: number;
  /** Whether it is granted in the end, even if it is still pending. */
  granted: boolean;
}

export function withDefaults(given: Partial<Effects> = {}): Effects {
  const effects = { ...DEFAULT_EFFECTS };
  for (const [name, size] of Object.entries(given)) {
    if (!Object.hasOwn(effects, name)) {
      throw new PatentlabError("usage", `There is no effect "${name}". Use ${Object.keys(effects).join(", ")}.`);
    }
    if (size === undefined) continue;
    if (!Number.isFinite(size) || (name === "censoring" && size < 0)) {
      throw new PatentlabError("usage", `The effect "${name}" cannot be ${size}. Give a size, or 0 to remove it.`);
    }
    effects[name as keyof Effects] = size;
  }
  return effects;
}
