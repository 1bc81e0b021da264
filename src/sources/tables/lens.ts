// Lens.org exports have a row for each document, so an application may come twice: as published and as granted.
import type { ApplicationRecord, Decision } from "../../patent/application.js";

/** The columns, by `columnKey`, that are read here and hold no field of their own. */
export const LENS_COLUMNS = ["lensid", "jurisdiction", "legalstatus"];

/** Lens gives the status of the patent once there is one, so even INACTIVE means that it was granted. */
const DECISIONS = new Map<string, Decision>([
  ["ACTIVE", "ACCEPTED"],
  ["EXPIRED", "ACCEPTED"],
  ["INACTIVE", "ACCEPTED"],
  ["PATENTED", "ACCEPTED"],
  ["DISCONTINUED", "REJECTED"],
  ["PENDING", "PENDING"],
]);

export function adjustLensRecord(record: ApplicationRecord, legalStatus: string | undefined): void {
  const isGrant = record.patent_number !== undefined && record.publication_number === undefined;
  const decision = isGrant ? "ACCEPTED" : DECISIONS.get(legalStatus?.toUpperCase() ?? "");
  if (decision) record.published_decision ??= decision;
  if (isGrant && record.date_published !== undefined) {
    record.patent_issue_date ??= record.date_published;
    record.date_published = undefined;
  }
}
