import { formatCount, percent, shorten } from "../../format.js";
import type { RankedLabel } from "./predictor.js";

export function describeLabel({ label, probability, name, grantRate, decided, chosen }: RankedLabel): string {
  const rate =
    grantRate &&
    `grants ${percent(grantRate.value)} of ${formatCount(decided!)} decided (${percent(grantRate.low)} to ${percent(grantRate.high)})`;
  const title =
    name && name.toLowerCase().replace(/\W/g, "") !== label.toLowerCase().replace(/\W/g, "") && shorten(name, 70);
  return [percent(probability).padStart(6), `${label}${chosen ? " *" : ""}`, title, rate].filter(Boolean).join("  ");
}
