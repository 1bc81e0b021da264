// What every reader of users' files hands to the corpus.
import type { ApplicationRecord } from "../patent/application.js";
import type { Monitor } from "../progress.js";

/** Where a record came from. When two records of one application disagree, this decides which is believed. */
export type SourceKind = "hupd" | "hupd-metadata" | "uspto-xml" | "uspto-api" | "patex" | "table";

/** Where something stands in a file, in words: `line 12`, `row 40`, `2016/14123456.json`, `document 3`. */
export type Position = string;

export type SourceItem =
  /**
   * `record.id` is set only to a table's own id. A source's own label goes in `published_decision`;
   * `decision` holds only the label that its status implies.
   */
  | { type: "record"; source: SourceKind; record: ApplicationRecord; position: Position; encodedDescription?: Buffer }
  /** What PatEx's side tables say of an application. It makes no record by itself, and waits for one. */
  | { type: "history"; application_number: string; continuation?: boolean; had_rejection?: boolean }
  | { type: "class-title"; symbol: string; title: string }
  /** Sound, but not a US application: a grant, a sequence listing, another office's row. `reason` is counted. */
  | { type: "skipped"; reason: string }
  /** A record that cannot be read. `id` is given where it could be found. */
  | { type: "bad"; position: Position; reason: string; id?: string };

export interface ReadOptions extends Monitor {
  /** A table's column names, each with the field that it holds. */
  map?: Readonly<Record<string, string>>;
  /** A folder for temporary files, which the caller clears even after a kill. Default: the system's. */
  scratch?: string;
  /** The caller can take a description in UTF-8, as `encodedDescription`, in place of `record.full_description`. */
  takesBytes?: boolean;
  /** Told how many bytes of the file have been read so far. */
  onBytes?: (bytes: number) => void;
}

/** Reads one file in order, in batches of bounded size. A fault of the whole file is thrown as a `PatentlabError`. */
export type Reader = (path: string, options: ReadOptions) => AsyncIterable<SourceItem[]>;

/** The column by which a table of statuses says that it came from the USPTO's portal. */
export const PORTAL_MARK = "from_uspto_portal";
