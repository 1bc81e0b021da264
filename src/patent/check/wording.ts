// Words that draw a rejection or an objection, in the claims and in the abstract.
import { MAX_ABSTRACT_WORDS } from "../abstract/excerpts.js";
import type { Claim } from "../claims/claim.js";
import type { Fault, Rule, Severity } from "./finding.js";

type Wording = readonly [Rule, Severity, RegExp, (words: string) => string];

const NONCE = "module|mechanism|unit|element|component|member|device|engine|logic|arrangement";

const CLAIM_WORDING: readonly Wording[] = [
  [
    "exemplary-term",
    "warning",
    /\b(?:such as(?! to)|for (?:example|instance)\b|e\.g\.|(?:more |most )?preferably|in particular|(?:and|or) the like|etc\b|including,? but not limited to)/gi,
    (words) =>
      `"${words}" leaves unclear whether what goes with it limits the claim. Put examples in the description, or in a dependent claim.`,
  ],
  [
    "relative-term",
    "note",
    /\b(?:(?:about|approximately)(?= [-−$]?\d)|substantially|(?<!consist\w{0,3} )essentially|relatively|generally|significantly|sufficiently|very|superior|optimal|user-friendly|aesthetically|(?:thin|thick|strong|weak|large|small)(?![- ](?:film|molecule|interfering|intestine|cell)))\b/gi,
    (words) => `"${words}" is a term of degree. Check that the description says how to measure it.`,
  ],
  [
    "means-plus-function",
    "note",
    /(?<!\bby )\b(?:means|step) for \w+ing\b/gi,
    (words) =>
      `"${words}" is presumed to invoke 112(f), which limits it to the structure in the description and its equivalents.`,
  ],
  [
    "means-plus-function",
    "note",
    new RegExp(`\\b(?:${NONCE}|means) (?:(?<!means )for \\w+ing|(?:configured|adapted|operable) to \\w+)\\b`, "gi"),
    (words) =>
      `"${words}" names a function with no structure, and so may invoke 112(f). Check that the description gives the structure.`,
  ],
];

/** Each wording is reported once in a claim. */
export function* wordingFaults(claims: readonly Claim[], text: string): Iterable<Fault> {
  for (const { number, body, canceled } of claims) {
    const seen = new Set<string>();
    for (const [rule, severity, pattern, explain] of canceled ? [] : CLAIM_WORDING) {
      for (const { 0: words, index } of text.slice(body.start, body.end).matchAll(pattern)) {
        if (seen.has(words.toLowerCase())) continue;
        seen.add(words.toLowerCase());
        yield {
          rule,
          severity,
          claim: number,
          span: { start: body.start + index, end: body.start + index + words.length },
          message: explain(words),
        };
      }
    }
  }
}

const ABSTRACT_WORDING = [
  [/\bsaid\b|(?<!by )\bmeans for\b/i, "warning", "is claim language, which an abstract should avoid"],
  [/\b(?:compris(?:es?|ing)|wherein)\b/i, "note", "is claim language, which an abstract should avoid"],
  [
    /\b(?:the|this) (?:present )?(?:invention|disclosure) (?:relates|concerns|describes|provides|is directed)\b/i,
    "note",
    "goes without saying in an abstract",
  ],
] as const;

export function* abstractFaults(abstract: string): Iterable<Fault> {
  const at = { claim: null, section: "abstract" } as const;
  const words = [...abstract.matchAll(/\S+/g)];
  if (words.length > MAX_ABSTRACT_WORDS) {
    const span = { start: words[MAX_ABSTRACT_WORDS]!.index, end: abstract.length };
    yield {
      ...at,
      rule: "abstract-length",
      severity: "warning",
      span,
      message: `The abstract has ${words.length} words, and should have at most ${MAX_ABSTRACT_WORDS}.`,
    };
  }
  for (const [pattern, severity, why] of ABSTRACT_WORDING) {
    const found = pattern.exec(abstract);
    if (found)
      yield {
        ...at,
        rule: "abstract-language",
        severity,
        span: { start: found.index, end: found.index + found[0].length },
        message: `"${found[0]}" ${why}.`,
      };
  }
}
