// A report as a list of blocks, from which both the terminal's text and the HTML are made.

import { plural, shorten } from "../../format.js";
import type { Finding } from "../../patent/check/finding.js";
import type { CheckResult } from "../check-draft.js";

export interface Item {
  /** Set apart in front: a severity, a score. */
  label?: string;
  text: string;
  /** A stretch of text, of which the middle is marked. */
  quote?: [before: string, marked: string, after: string];
  /** In small type. */
  aside?: string;
  depth?: number;
}

export type Block =
  { kind: "title" | "heading" | "lead" | "text" | "note" | "alert"; text: string } | { kind: "list"; items: Item[] };

const CONTEXT = 45;

export function findingItems(findings: readonly Finding[], texts?: CheckResult["texts"]): Item[] {
  const flat = (text: string): string => text.replace(/\s+/g, " ");
  return findings.map(({ rule, severity, claim, section, span: { start, end }, text, message, authority }) => {
    const source = texts?.[section] ?? "";
    const before = source
      .slice(Math.max(0, start - CONTEXT), start)
      .split("\n")
      .at(-1)!;
    const after = source.slice(end, end + CONTEXT).split("\n")[0]!;
    return {
      label: severity,
      text: `${claim === null ? `In the ${section}` : `Claim ${claim}`}: ${message}`,
      quote: [
        flat(before.length === CONTEXT ? before.replace(/^\S*/, "…") : before),
        shorten(flat(text), 160),
        flat(after.length === CONTEXT ? after.replace(/\S*$/, "…") : after),
      ],
      aside: `${rule}; ${authority}`,
    };
  });
}

export function countFindings(findings: readonly Finding[]): string {
  return (["error", "warning", "note"] as const)
    .map((severity) => plural(findings.filter((one) => one.severity === severity).length, severity))
    .join(", ");
}

export function describeFound({ found, claims }: CheckResult): string {
  const live = claims.filter(({ canceled }) => !canceled);
  const parts = found.map(({ section, words }) =>
    section === "claims"
      ? `${plural(live.length, "claim")} (${live.filter(({ independent }) => independent).length} independent)`
      : section === "title"
        ? section
        : `${section} (${plural(words, "word")})`,
  );
  const lacking = (["abstract", "description"] as const).filter(
    (section) => !found.some((own) => own.section === section),
  );
  return `Found: ${parts.join(", ")}.${lacking.length > 0 ? ` No ${lacking.join(" or ")} was found, so none was checked.` : ""}`;
}

export function findingBlocks({ findings, texts }: CheckResult): Block[] {
  return [
    { kind: "list", items: findingItems(findings, texts) },
    { kind: "text", text: `${countFindings(findings)}.` },
  ];
}
