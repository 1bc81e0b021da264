import { plural } from "../../progress.js";
import type { IndexedApplication, Match, Searched } from "../../search/search-index.js";
import { shorten } from "../output.js";

/** `1,200 applications filed 2011 to 2016` */
export function describeSearched({ applications, firstYear, lastYear }: Searched): string {
  const years =
    firstYear === null
      ? "of unknown years"
      : firstYear === lastYear
        ? `filed in ${firstYear}`
        : `filed ${firstYear} to ${lastYear}`;
  return applications === 0 ? "no application" : `${plural(applications, "application")} ${years}`;
}

export function describeApplication({ id, title, decision, filed }: IndexedApplication): string {
  const facts = [filed && `filed ${filed}`, decision?.toLowerCase() ?? "outcome unknown"].filter(Boolean).join(", ");
  return `${id}  ${title ? `${shorten(title.replace(/\s+/g, " "), 80)}  ` : ""}(${facts})`;
}

export function describeMatch(match: Match): string {
  const { score, weak, passage } = match;
  return `${score.toFixed(2)}${weak ? " (weak)" : ""}  ${describeApplication(match)}\n      ${passage.section}: ${passage.text}`;
}
