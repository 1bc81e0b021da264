// Search results in words.
import { plural, shorten } from "../format.js";
import type { IndexedApplication, Searched } from "./search-index.js";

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
