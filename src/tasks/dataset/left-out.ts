import { formatCount } from "../../format.js";

const REASONS = {
  pending: "pending",
  unlabelled: "without an outcome",
  unclassified: "without a class code",
  unassigned: "not assigned",
  ungrounded: "whose text does not support the abstract",
  continuation: "continuations",
  immature: "from filing years that are not mature",
  noText: "without the text",
  undated: "without a filing year",
  repeat: "that repeat an earlier text",
  cut: "cut to balance the classes",
  seen: "that the model learned from",
  duplicate: "listed twice",
  unshared: "that only one of the models can be tested on",
  unreadable: "unreadable",
} as const;

export type LeftOutReason = keyof typeof REASONS;

/** How many applications were not used, by reason. */
export type LeftOut = Partial<Record<LeftOutReason, number>>;

export const LEFT_OUT_REASONS = Object.keys(REASONS) as LeftOutReason[];

export function leaveOut(leftOut: LeftOut, reason: LeftOutReason, count: number = 1): void {
  if (count > 0) leftOut[reason] = (leftOut[reason] ?? 0) + count;
}

/** `212 pending, 3 without the text` */
export function describeLeftOut(leftOut: LeftOut): string {
  return LEFT_OUT_REASONS.flatMap((reason) =>
    leftOut[reason] ? `${formatCount(leftOut[reason])} ${REASONS[reason]}` : [],
  ).join(", ");
}
