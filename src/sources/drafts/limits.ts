import { PatentlabError } from "../../errors.js";
import { formatCount } from "../../format.js";

/** Several times what 500 pages and 1,000 claims need. The bytes are the file's, and also those of a Word file's text when unpacked. */
export const DRAFT_LIMITS = { bytes: 100_000_000, pages: 2000, characters: 10_000_000 } as const;

export function unreadable(name: string, cause: string): PatentlabError {
  return new PatentlabError("input", `${name}: ${cause}`);
}

export function tooLarge(name: string, limit: keyof typeof DRAFT_LIMITS): PatentlabError {
  return unreadable(
    name,
    `it has more than ${formatCount(DRAFT_LIMITS[limit])} ${limit}. Give one application, without drawings or sequence listing.`,
  );
}
