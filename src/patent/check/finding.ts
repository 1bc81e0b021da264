import type { Span } from "../claims/claim.js";

export const SEVERITIES = ["error", "warning", "note"] as const;

/** An `error` is a fault for certain, or nearly. A `warning` usually is one. A `note` is worth a look. */
export type Severity = (typeof SEVERITIES)[number];

/** Each rule, with the authority behind it. */
export const RULES = {
  "claim-numbering": "37 CFR 1.75(f) and 1.126",
  "claim-dependency": "35 USC 112(d) and (e); 37 CFR 1.75(c)",
  "claim-category": "MPEP 608.01(n)",
  "one-sentence": "MPEP 608.01(m)",
  "antecedent-basis": "MPEP 2173.05(e)",
  "relative-term": "MPEP 2173.05(b)",
  "exemplary-term": "MPEP 2173.05(d)",
  "means-plus-function": "35 USC 112(f); MPEP 2181",
  "term-support": "37 CFR 1.75(d)(1); MPEP 608.01(o)",
  "reference-numeral": "37 CFR 1.84(p)(4)",
  "abstract-length": "37 CFR 1.72(b)",
  "abstract-language": "MPEP 608.01(b)",
  "claim-fees": "37 CFR 1.16(h), (i) and (j)",
} as const;

export type Rule = keyof typeof RULES;

export type CheckedSection = "claims" | "abstract" | "description";

/** What a rule reports. */
export interface Fault {
  rule: Rule;
  severity: Severity;
  /** Null for a finding outside the claims. */
  claim: number | null;
  /** Default: the claims. */
  section?: CheckedSection;
  span: Span;
  message: string;
}

export interface Finding extends Required<Fault> {
  /** The text of `span`, which is a stretch of `section`. */
  text: string;
  authority: string;
}
