// What a revision changed. Claims are matched by their words and findings by their substance, since both get renumbered.
import type { Finding } from "../patent/check/finding.js";
import type { CheckResult } from "./check-draft.js";

export interface Revision {
  /** The earlier draft. */
  against: string;
  /** As they stood in the earlier draft. */
  fixed: Finding[];
  introduced: Finding[];
  /** Numbers of the new draft's claims, but for `removed`. */
  claims: { added: number[]; changed: number[]; removed: number[] };
  /** The earlier draft's, where it has one. */
  probability: number | null;
  firstClaimWords: number | null;
}

/** Those of `items` that `others` have no partner for. One partner serves one item, and one under the same number is preferred. */
function unmatched<Item>(
  items: readonly Item[],
  others: readonly Item[],
  keyOf: (item: Item, isOther: boolean) => string,
  numberOf: (item: Item) => number | null,
): Item[] {
  let [left, spare] = [[...items], [...others]];
  for (const withNumber of [true, false]) {
    const pool = new Map<string, Item[]>();
    const key = (item: Item, isOther: boolean): string => `${withNumber ? numberOf(item) : ""} ${keyOf(item, isOther)}`;
    for (const other of spare) pool.set(key(other, true), [...(pool.get(key(other, true)) ?? []), other]);
    left = left.filter((item) => pool.get(key(item, false))?.pop() === undefined);
    spare = [...pool.values()].flat();
  }
  return left;
}

function substanceOf({ rule, section, message }: Finding): string {
  return `${rule} ${section} ${message.replace(/\d+/g, "#").toLowerCase()}`;
}

export function compareChecks(
  now: CheckResult,
  before: CheckResult,
): Pick<Revision, "against" | "fixed" | "introduced" | "claims"> {
  const newClaims = (own: CheckResult, other: CheckResult): number[] => {
    const wordsOf = ({ span }: CheckResult["claims"][number], isOther: boolean): string =>
      (isOther ? other : own).texts.claims
        .slice(span.start, span.end)
        .replace(/^\W*\d+\W*/, "")
        .replace(/\s+/g, " ");
    const [mine, theirs] = [own, other].map(({ claims }) => claims.filter(({ canceled }) => !canceled));
    return unmatched(mine!, theirs!, wordsOf, ({ number }) => number).map(({ number }) => number);
  };
  const [arrived, gone] = [newClaims(now, before), newClaims(before, now)];
  return {
    against: before.id,
    fixed: unmatched(before.findings, now.findings, substanceOf, ({ claim }) => claim),
    introduced: unmatched(now.findings, before.findings, substanceOf, ({ claim }) => claim),
    claims: {
      added: arrived.filter((number) => !gone.includes(number)),
      changed: arrived.filter((number) => gone.includes(number)),
      removed: gone.filter((number) => !arrived.includes(number)),
    },
  };
}
