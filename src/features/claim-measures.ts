// Numbers that describe a set of claims. Short independent claims, and many of them, mean a broad application
// (Marco, Sarnoff and deGrazia; Kuhn and Thompson); the rest describe the claim tree and the style of drafting.

import { PatentlabError } from "../errors.js";
import type { ClaimOutline, Span } from "../patent/claims/claim.js";
import { findElements } from "../patent/claims/elements.js";
import type { ClaimMeasure } from "../patent/claims/measure-names.js";
import { outlineClaims } from "../patent/claims/parse-claims.js";

const MEANS_PLUS_FUNCTION = /means\s+(?:for|to|(?:adapted|configured)\s+to)\b|steps?(?<=\bsteps?)\s+for\s+\w+ing\b/i;
const MARKUSH = /group(?<=(?:selected|chosen)\s+from\s+(?:the|a)\s+group)/i;
const TWO_PART = /improvement(?<=the\s+improvement)\s+(?:compris|where|which|being)|characteri[sz]ed\s+in\s+that/i;

/** Counts runs between spaces and line breaks. A typed array and no branch make it several times quicker. */
function countWords(codes: Uint16Array, { start, end }: Span): number {
  let words = 0;
  let inWord = 0;
  for (let i = start; i < end; i++) {
    const visible = Number(codes[i]! > 0x20) & Number(codes[i] !== 0xa0);
    words += visible & ~inWord;
    inWord = visible;
  }
  return words;
}

const sum = (values: number[]): number => values.reduce((total, value) => total + value, 0);
const mean = (values: number[]): number => (values.length > 0 ? sum(values) / values.length : 0);
const count = (claims: ClaimOutline[], holds: (claim: ClaimOutline) => boolean): number => claims.filter(holds).length;

/** A dependent claim lies one below its deepest earlier parent, or at depth 1 if it has none. */
function treeOf(claims: ClaimOutline[]): { depths: number[]; breadth: number } {
  const nodes = new Map<number, { depth: number; children: number }>();
  let breadth = 0;
  const depths = claims.map((claim) => {
    let depth = claim.independent ? 0 : 1;
    for (const number of claim.dependsOn) {
      const parent = nodes.get(number);
      if (!parent) continue;
      depth = Math.max(depth, parent.depth + 1);
      breadth = Math.max(breadth, ++parent.children);
    }
    nodes.set(claim.number, { depth, children: 0 });
    return depth;
  });
  return { depths, breadth };
}

function parseWithinLimits(text: string): ClaimOutline[] {
  try {
    return outlineClaims(text);
  } catch (error) {
    if (error instanceof PatentlabError) return [];
    throw error;
  }
}

/** The measures of a set of claims, or `undefined` if it has no live claim or is past the parser's limits. */
export function measureClaims(text: string): Record<ClaimMeasure, number> | undefined {
  const all = parseWithinLimits(text);
  const live = all.filter((claim) => claim.preamble !== null);
  if (live.length === 0) return undefined;

  // Where every claim refers to another, as after a careless amendment, the first stands in as the independent one.
  const independent = live.some((claim) => claim.independent) ? live.filter((claim) => claim.independent) : [live[0]!];
  const first = independent[0]!;
  const codes = new Uint16Array(text.length);
  Buffer.from(codes.buffer).write(text, "utf16le");
  const bodyOf = ({ body }: ClaimOutline): string => text.slice(body.start, body.end);
  const wordsOf = (claim: ClaimOutline): number => countWords(codes, claim.body);
  const saying = (wording: RegExp, claims: ClaimOutline[]): number =>
    count(claims, (claim) => wording.test(bodyOf(claim)));
  const share = (holds: (claim: ClaimOutline) => boolean): number => count(independent, holds) / independent.length;
  const independentWords = independent.map(wordsOf);
  const elements = independent.map((claim) => findElements(text, claim).length);
  const { depths, breadth } = treeOf(live);

  return {
    claims: live.length,
    independentClaims: independent.length,
    canceledClaims: sum(all.map((claim) => (claim.canceled ? claim.lastNumber - claim.number + 1 : 0))),
    multipleDependentClaims: count(live, (claim) => claim.dependsOn.length > 1),
    incorporatingClaims: count(live, (claim) => claim.references[0]?.role === "incorporates"),
    firstClaimWords: independentWords[0]!,
    firstClaimDistinctWords: new Set(
      bodyOf(first)
        .toLowerCase()
        .match(/[\p{L}\p{N}]+/gu),
    ).size,
    firstClaimPreambleWords: countWords(codes, first.preamble!),
    firstClaimElements: elements[0]!,
    shortestIndependentWords: Math.min(...independentWords),
    meanIndependentWords: mean(independentWords),
    meanDependentWords: mean(live.filter((claim) => !claim.independent && claim !== first).map(wordsOf)),
    meanIndependentElements: mean(elements),
    treeDepth: Math.max(...depths),
    meanDepth: mean(depths),
    treeBreadth: breadth,
    categories: Math.max(1, new Set(live.map((claim) => claim.category).filter((name) => name !== "product")).size),
    processShare: share((claim) => claim.category === "process"),
    machineShare: share((claim) => claim.category === "machine"),
    manufactureShare: share((claim) => claim.category === "manufacture"),
    compositionShare: share((claim) => claim.category === "composition"),
    closedTransitionShare: share(({ transition }) => transition?.kind.endsWith("closed") ?? false),
    meansPlusFunctionClaims: saying(MEANS_PLUS_FUNCTION, live),
    markushClaims: saying(MARKUSH, live),
    twoPartClaims: saying(TWO_PART, independent),
  };
}
