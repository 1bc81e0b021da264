import { PatentlabError } from "../../errors.js";
import { formatCount } from "../../format.js";

/** Dependencies have a limit of their own, because a few words can name thousands of claims. */
export const LIMITS = { characters: 5_000_000, claims: 10_000, dependencies: 2_000_000 } as const;

export function refuse(limit: keyof typeof LIMITS): never {
  const cause = `The claims text has more than ${formatCount(LIMITS[limit])} ${limit}.`;
  throw new PatentlabError("input", `${cause} Give the claims of one application, without the description.`);
}
