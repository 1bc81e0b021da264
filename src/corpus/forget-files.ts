import { resolve, sep } from "node:path";
import { PatentlabError } from "../errors.js";
import type { Monitor } from "../progress.js";
import { type WorkspaceOptions, workspacePaths } from "../workspace/paths.js";
import type { Batch, Manifest } from "./manifest.js";
import { mergeRecords } from "./merge.js";
import { Snapshot } from "./snapshot.js";
import { Store } from "./store.js";

export interface ForgetOptions extends WorkspaceOptions, Monitor {
  /** Files and folders, where they were when they were imported. They need not exist any more. */
  paths: readonly string[];
}

export interface ForgetReport {
  /** How many records were taken out, over all imports of these files. */
  records: number;
  /** In the corpus now. */
  applications: number;
  fingerprint: string;
}

const isWithin = (file: string, path: string): boolean => file === path || file.startsWith(`${path}${sep}`);

/** The origin of a batch that kept one cohort ends in that cohort's digest. */
const pathOf = ({ origin, partial }: Batch): string => (partial ? origin.slice(0, origin.lastIndexOf("#")) : origin);

/**
 * Takes out of the corpus all that these files said, as if they had never been imported. The files are not touched.
 *
 * @example
 * await forgetFiles({ paths: ["export.csv"] });
 * await importFiles({ paths: ["export.csv"], map: { Number: "application_number" } });
 */
export async function forgetFiles(options: ForgetOptions): Promise<ForgetReport> {
  const root = workspacePaths(options.workspace).corpus;
  const paths = options.paths.map((path) => resolve(path));
  const isNamed = (file: string): boolean => paths.some((path) => isWithin(file, path));
  await using store = await Store.open(root);
  const { batches } = store.manifest;
  const unknown = paths.find((path) => !batches.some((batch) => isWithin(pathOf(batch), path)));
  if (unknown !== undefined || paths.length === 0) {
    const known = [...new Set(batches.map(pathOf))];
    const listed = `${known.slice(-8).join(", ") || "nothing"}${known.length > 8 ? " and others" : ""}`;
    throw new PatentlabError(
      "not-found",
      `${unknown ?? "No path"} was not imported by itself. The corpus was read from ${listed}. For single documents, give their folder.`,
    );
  }

  using session = await store.connect(options);
  const dropped = batches.filter((batch) => isNamed(pathOf(batch)));
  const records = new Snapshot(root, store.manifest).scan(
    "records",
    dropped.flatMap(({ files }) => files.records),
  );
  const files = await session.rows<{ file: string }>(`SELECT DISTINCT file FROM ${records} ORDER BY file`);
  const other = files.find(({ file }) => !isNamed(file));
  if (other)
    throw new PatentlabError("usage", `${other.file} was imported together with these. Name it too, or their folder.`);

  // Merged rows may point into the text that goes, so all are merged anew.
  const kept = batches.filter((batch) => !dropped.includes(batch));
  const bare: Manifest = { ...store.manifest, batches: kept, metadata: [], examiners: [], combinedText: [] };
  const manifest = await mergeRecords(session, store, bare, options);
  await store.commit(manifest);
  const { size, fingerprint } = new Snapshot(root, manifest);
  return { records: dropped.reduce((sum, { tally }) => sum + tally.records, 0), applications: size, fingerprint };
}
