// The index is a list of segments, whose files never change, and a manifest that is replaced by rename.
import { existsSync } from "node:fs";
import { join } from "node:path";
import * as z from "zod";
import { DECISIONS, SECTIONS } from "../patent/application.js";
import { readStored } from "../workspace/stored.js";

export const INDEX_VERSION = 1;

const segmentSchema = z.object({
  /** Names its files: `12.postings`. */
  file: z.int(),
  /** Names the file of its rows' outcomes and dates, which is written anew at each update. */
  facts: z.int(),
  rows: z.int().positive(),
  terms: z.int().nonnegative(),
});

const manifestSchema = z.object({
  version: z.literal(INDEX_VERSION),
  corpusFingerprint: z.string(),
  sections: z.array(z.enum(SECTIONS)).min(1),
  encoder: z
    .object({
      name: z.string(),
      /** Its vector for a fixed text, by which other weights under the same name are noticed. */
      probe: z.array(z.number()),
      /** Null until something is embedded. */
      centre: z.array(z.number()).nullable(),
    })
    .nullable(),
  nextFile: z.int(),
  segments: z.array(segmentSchema),
});

export type IndexManifest = z.infer<typeof manifestSchema>;
export type SegmentEntry = z.infer<typeof segmentSchema>;

export const manifestPath = (root: string): string => join(root, "manifest.json");

export async function readIndexManifest(root: string): Promise<IndexManifest | undefined> {
  return existsSync(manifestPath(root)) ? readStored(manifestPath(root), manifestSchema, INDEX_VERSION) : undefined;
}

/** What can change of a row without its text changing. */
export interface Facts {
  /** The filing date as YYYYMMDD, with 9999 for the month and day where only the year is known, and 0 for neither. */
  days: Int32Array;
  /** `GONE`, or the place of its decision in `OUTCOMES`, plus `GENERATED` where it is. */
  states: Int32Array;
}

export const OUTCOMES = [null, ...DECISIONS] as const;
export const GENERATED = 16;
/** The corpus no longer has this row with this text. */
export const GONE = -1;
