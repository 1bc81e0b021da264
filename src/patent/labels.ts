// From the USPTO's status to HUPD's six labels.
import { DECISIONS, type Decision } from "./application.js";

/** How examination ended, if it has. A patent that later expired was still granted. */
export type Outcome = "granted" | "abandoned" | "pending";

const GRANTED_STATUS_CODES: readonly number[] = [150, 151, 250];
/** 165 is an abandoned application that was restored. */
const ABANDONED_STATUS_CODES: readonly number[] = [160, 161, 162, 163, 164, 166, 167, 168, 169];

const LONGEST_STATUS = 300;
const GRANTED = /^(?:patented\b|patent expired\b|(?:patent )?(?:granted|issued)$|accepted$|iss$)/;
const ABANDONED = /^(?:(?:expressly )?abandoned\b(?!.*restored)|abandonment for\b|abn$)/;
/** The words of the USPTO's other statuses. Text without any, such as "Active", says nothing that we can trust. */
const PENDING = new RegExp(
  "^pend|action|allow|amendment|appeal|application|awaiting|board|brief|docket|exam|interference|interview|issue fee|" +
    "mailed|proceedings|prosecution|rejection|response|restored|review|special new|waiting|contractor",
);

/** The outcome that a status code, a status in words or PatEx's disposal type implies, if it is one that we know. */
export function outcomeOfStatus(status: number | string): Outcome | undefined {
  if (typeof status === "number") {
    if (GRANTED_STATUS_CODES.includes(status)) return "granted";
    return ABANDONED_STATUS_CODES.includes(status) ? "abandoned" : "pending";
  }
  const words = status.slice(0, LONGEST_STATUS).trim().replace(/\s+/g, " ").toLowerCase();
  if (/^\d{1,3}$/.test(words)) return outcomeOfStatus(Number(words));
  if (GRANTED.test(words)) return "granted";
  if (ABANDONED.test(words)) return "abandoned";
  return PENDING.test(words) ? "pending" : undefined;
}

/**
 * The paper's label. REJECTED is abandoned after a rejection, so an application known to have been abandoned without
 * one was never decided, and stays PENDING. Where `hadRejection` is unknown, every abandonment counts as REJECTED.
 */
export function deriveDecision(
  outcome: Outcome,
  continuation?: boolean | null,
  hadRejection?: boolean | null,
): Decision {
  const rejected = outcome === "abandoned" && hadRejection !== false;
  const label = outcome === "granted" ? "ACCEPTED" : rejected ? "REJECTED" : "PENDING";
  return continuation ? `CONT-${label}` : label;
}

const SPELLINGS = new Map<string, Decision>([
  ...DECISIONS.map((decision) => [decision, decision] as const),
  ["GRANTED", "ACCEPTED"],
  ["PATENTED", "ACCEPTED"],
  ["ISSUED", "ACCEPTED"],
  ["ABANDONED", "REJECTED"],
]);

/** One of the six labels in any letter case, or `granted`, `patented`, `issued` or `abandoned`. */
export function parseDecision(text: string): Decision | undefined {
  return (
    SPELLINGS.get(text) ??
    SPELLINGS.get(
      text
        .trim()
        .toUpperCase()
        .replace(/[\s_-]+/g, "-"),
    )
  );
}
