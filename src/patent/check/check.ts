import type { Claim } from "../claims/claim.js";
import { antecedentFaults } from "./antecedents.js";
import { descriptionFaults } from "./description.js";
import { type CheckedSection, type Finding, RULES } from "./finding.js";
import { dependencyFaults, feeFaults, numberingFaults, sentenceFaults } from "./structure.js";
import { abstractFaults, wordingFaults } from "./wording.js";

const ORDER: readonly CheckedSection[] = ["claims", "abstract", "description"];

/** Every rule's findings, in the order of the text. `claims` are those of `texts.claims`. */
export function findFaults(claims: readonly Claim[], texts: Record<CheckedSection, string>): Finding[] {
  const faults = [
    ...numberingFaults(claims),
    ...dependencyFaults(claims, texts.claims),
    ...sentenceFaults(claims, texts.claims),
    ...antecedentFaults(claims, texts.claims),
    ...wordingFaults(claims, texts.claims),
    ...descriptionFaults(claims, texts.claims, texts.description),
    ...abstractFaults(texts.abstract),
    ...feeFaults(claims),
  ];
  return faults
    .map(({ section = "claims", ...fault }) => ({
      ...fault,
      section,
      text: texts[section].slice(fault.span.start, fault.span.end),
      authority: RULES[fault.rule],
    }))
    .sort((a, b) => ORDER.indexOf(a.section) - ORDER.indexOf(b.section) || a.span.start - b.span.start);
}
