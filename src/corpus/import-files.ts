import { resolve } from "node:path";
import { PatentlabError } from "../errors.js";
import { plural } from "../format.js";
import { VERSION } from "../package.js";
import { breathe, type Monitor, startStep } from "../progress.js";
import { listFiles } from "../sources/list-files.js";
import { readInput } from "../sources/read-files.js";
import type { ReadOptions } from "../sources/source.js";
import { type WorkspaceOptions, workspacePaths } from "../workspace/paths.js";
import { BatchWriter } from "./batch-writer.js";
import type { Cohort } from "./cohort.js";
import { cohortFilter } from "./cohort-filter.js";
import { planImport, type Unit } from "./import-plan.js";
import { addTally, describeProblem, emptyTally, sift } from "./import-tally.js";
import type { Batch, Tally } from "./manifest.js";
import { mergeRecords } from "./merge.js";
import { Snapshot } from "./snapshot.js";
import { Store } from "./store.js";
import { digestOf } from "./text-measures.js";

export interface ImportOptions extends WorkspaceOptions, Monitor {
  /** Files and folders: HUPD's JSON and archives, USPTO XML and zips, and tables. */
  paths: readonly string[];
  /** A table's column names, each with the field that it holds. */
  map?: Readonly<Record<string, string>>;
  /** Fail at the first bad record, instead of skipping it. */
  strict?: boolean;
  /** Keep only these records. What a record does not say is looked up in the corpus as it was before the import. */
  cohort?: Cohort;
}

/** The counts are of what the files hold, whether or not the corpus had it already. */
export interface ImportReport extends Tally {
  files: number;
  /** Files whose content the corpus already had. */
  unchangedFiles: number;
  /** How many more applications there are than before. Merging can make it negative. */
  added: number;
  /** In the corpus now. */
  applications: number;
  /** Of those, how many come from the generator. */
  generatedApplications: number;
  fingerprint: string;
}

/**
 * Reads files into the corpus, merging the records that share a number. It commits everything or nothing. Files that
 * an earlier import finished, even one that failed later, are not read again.
 *
 * @example
 * const report = await importFiles({ workspace: "./workspace", paths: ["2016.tar.gz", "application_data.csv"] });
 * console.log(report.applications, report.problems);
 */
export async function importFiles(options: ImportOptions): Promise<ImportReport> {
  const { paths, map = {}, strict = false, cohort = {} } = options;
  const root = workspacePaths(options.workspace).corpus;
  const { files, others } = await listFiles(paths, options, root);
  await using store = await Store.open(root);
  using session = await store.connect(options);
  const before = new Snapshot(root, store.manifest);
  const filter = await cohortFilter(session, before, cohort);

  const batches = structuredClone(store.manifest.batches);
  const scope = filter ? `#${digestOf(JSON.stringify(cohort))}` : "";
  // What passes a filter depends on the metadata that was imported whole.
  const context = filter ? batches.flatMap((batch) => (batch.partial ? [] : batch.digest)) : [];
  const units = planImport(files, scope, JSON.stringify([VERSION, map, context]));
  const report = startStep(
    options,
    "Importing",
    "bytes",
    units.reduce((sum, unit) => sum + unit.bytes, 0),
  );
  const total = emptyTally();
  if (others > 0) total.skipped["file of another kind"] = others;
  let unchangedFiles = 0;
  let bytes = 0;
  for (const unit of units) {
    const current = [...new Map(batches.map((batch) => [batch.origin, batch])).values()];
    let batch =
      current.find(({ signatures }) => signatures.includes(unit.signature)) ?? store.findStaged(unit.signature);
    if (!batch || (strict && batch.tally.bad > 0)) {
      const onBytes = (read: number): void => report(bytes + read);
      const reading = { ...options, scratch: store.scratch, takesBytes: true, onBytes };
      batch = await readUnit(
        unit,
        await BatchWriter.start(store, session, filter),
        reading,
        strict,
        filter !== undefined,
      );
      await store.stage(batch);
    }
    const { digest, origin } = batch;
    const twin = current.find((held) => held.origin === origin) ?? current.find((held) => held.digest === digest);
    if (twin?.digest !== digest) batches.push(batch);
    else {
      unchangedFiles += unit.files.length;
      if (twin.origin === origin) twin.tally = batch.tally;
      if (!twin.signatures.includes(unit.signature)) twin.signatures = [...twin.signatures.slice(-7), unit.signature];
    }
    addTally(total, batch.tally);
    bytes += unit.bytes;
    report(bytes);
  }
  requireSomething(total, paths);

  let manifest = { ...store.manifest, batches };
  if (batches.length > store.manifest.batches.length) manifest = await mergeRecords(session, store, manifest, options);
  await breathe(options);
  if (JSON.stringify(manifest) !== JSON.stringify(store.manifest)) await store.commit(manifest);
  const { size, generated, fingerprint } = new Snapshot(root, manifest);
  return {
    files: files.length,
    unchangedFiles,
    ...total,
    added: size - before.size,
    applications: size,
    generatedApplications: generated,
    fingerprint,
  };
}

async function readUnit(
  unit: Unit,
  started: BatchWriter,
  options: ReadOptions,
  strict: boolean,
  partial: boolean,
): Promise<Batch> {
  await using writer = started;
  const tally = emptyTally();
  let bytes = 0;
  for (const file of unit.files) {
    for await (const items of readInput(file, { ...options, onBytes: (read) => options.onBytes?.(bytes + read) })) {
      await writer.add(sift(items, file.path, tally, strict), resolve(file.path));
      await breathe(options);
    }
    bytes += file.size;
  }
  const { files, digest, kept } = await writer.finish();
  Object.assign(tally, { records: kept, outsideCohort: tally.records - kept });
  return { origin: unit.origin, signatures: [unit.signature], digest, partial, files, tally };
}

/** An import that found nothing to store has failed, unless it was sound documents of other kinds that it found. */
function requireSomething(tally: Tally, paths: readonly string[]): void {
  if (tally.records + tally.outsideCohort + tally.historyRows + tally.classTitles > 0) return;
  const [problem] = tally.problems;
  if (problem) {
    const more =
      tally.bad > 1 ? ` So nothing was imported: ${plural(tally.bad, "record")} in all are bad, and none is good.` : "";
    throw new PatentlabError("input", `${describeProblem(problem)}${more}`);
  }
  if (Object.keys(tally.skipped).length > 0) return;
  throw new PatentlabError(
    "input",
    `${paths.join(", ")}: there are no records. Check that this is the file you meant.`,
  );
}
