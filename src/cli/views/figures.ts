// Figures and tables that the views of several tasks share.

import { formatCount } from "../../format.js";
import type { Estimate } from "../../metrics/intervals.js";
import type { Difference } from "../../metrics/paired.js";
import type { Contribution, Explanation } from "../../models/model.js";
import { describeMeasure } from "../../patent/claims/measure-names.js";
import { table } from "../output.js";

export function figure(estimate: Estimate | null): string {
  return estimate ? estimate.value.toFixed(3) : "-";
}

export function withInterval(estimate: Estimate | null): string {
  return estimate ? `${figure(estimate)} (${estimate.low.toFixed(3)} to ${estimate.high.toFixed(3)})` : "-";
}

export function pValue(difference: Difference | null): string {
  return !difference ? "-" : difference.pValue < 0.001 ? "<0.001" : difference.pValue.toFixed(3);
}

export function signed(effect: number): string {
  return `${effect < 0 ? "" : "+"}${effect.toFixed(3)}`;
}

function rowOf({ kind, name, section, value, effect }: Contribution): string[] {
  if (kind === "word") return [`"${name}"`, section ?? "text", signed(effect)];
  const title = describeMeasure(name);
  return [value === undefined || value === null ? title : `${title}: ${value}`, kind.replace("-", " "), signed(effect)];
}

const METHODS = { exact: "exact", "integrated-gradients": "Integrated Gradients", smoothgrad: "SmoothGrad" };

export function contributionTable({ method, contributions }: Explanation, top: number): string {
  const rows = contributions.slice(0, top).map(rowOf);
  const rest = contributions.slice(top);
  if (rest.length > 0)
    rows.push([`${formatCount(rest.length)} others`, "", signed(rest.reduce((sum, { effect }) => sum + effect, 0))]);
  return table(["What", "Where", `Log odds (${METHODS[method]})`], rows);
}

type Figures<Key extends string> = Record<Key, Estimate | null>;

/** A model's figures with their intervals, beside its baselines' without. `titles` names the rows. */
export function figureTable<Key extends string>(
  titles: Record<Key, string>,
  name: string,
  scores: Figures<NoInfer<Key>>,
  baselines: Record<string, Figures<NoInfer<Key>> | null | undefined>,
): string {
  const others = Object.entries(baselines).flatMap(([title, other]) => (other ? [{ title, other }] : []));
  const rows = (Object.keys(titles) as Key[]).map((key) => [
    titles[key],
    withInterval(scores[key]),
    ...others.map(({ other }) => figure(other[key])),
  ]);
  return table(["", `${name} (95% interval)`, ...others.map(({ title }) => title)], rows);
}

interface Compared<Key extends string> {
  name: string;
  scores: Figures<Key>;
  against: { name: string; scores: Figures<Key>; difference: Record<Key, Difference | null> } | null;
}

/** No table where the evaluation is against no other model. */
export function pairedTable<Key extends string>(
  { name, scores, against }: Compared<NoInfer<Key>>,
  titles: Record<Key, string>,
): string[] {
  if (!against) return [];
  const rows = (Object.keys(titles) as Key[]).map((key) => {
    const difference = against.difference[key];
    return [
      titles[key],
      figure(scores[key]),
      figure(against.scores[key]),
      withInterval(difference),
      pValue(difference),
    ];
  });
  return [table(["Paired", name, against.name, "difference", "p"], rows)];
}
