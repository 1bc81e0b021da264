/** Each measure with what it means. Cancelled claims count only in `canceledClaims`. */
export const CLAIM_MEASURES = {
  claims: "number of claims",
  independentClaims: "number of independent claims",
  canceledClaims: "number of cancelled claims",
  multipleDependentClaims: "number of claims that refer to several others",
  incorporatingClaims: "number of claims that build another claim into a new subject",
  firstClaimWords: "words in the first independent claim",
  firstClaimDistinctWords: "different words in the first independent claim",
  firstClaimPreambleWords: "words in the preamble of the first independent claim",
  firstClaimElements: "parts, steps and clauses in the first independent claim",
  shortestIndependentWords: "words in the shortest independent claim",
  meanIndependentWords: "average words in an independent claim",
  meanDependentWords: "average words in a dependent claim",
  meanIndependentElements: "average parts, steps and clauses in an independent claim",
  treeDepth: "longest chain of dependent claims",
  meanDepth: "average steps from a claim up to an independent claim",
  treeBreadth: "most claims that depend directly on one claim",
  categories: "number of statutory categories claimed",
  processShare: "share of independent claims to a process",
  machineShare: "share of independent claims to a machine",
  manufactureShare: "share of independent claims to an article of manufacture",
  compositionShare: "share of independent claims to a composition of matter",
  closedTransitionShare: 'share of independent claims with a closed transition, such as "consisting of"',
  meansPlusFunctionClaims: 'number of claims that say "means for" or "step for"',
  markushClaims: 'number of claims that say "selected from the group"',
  twoPartClaims: 'number of independent claims that say "the improvement" or "characterized in that"',
} as const;

export type ClaimMeasure = keyof typeof CLAIM_MEASURES;

/** A claim measure's name in words. Any other name stays as it is. */
export function describeMeasure(name: string): string {
  if (name === "firstClaimStanding") return "length of the first independent claim against its subclass";
  return Object.hasOwn(CLAIM_MEASURES, name) ? CLAIM_MEASURES[name as ClaimMeasure] : name;
}
