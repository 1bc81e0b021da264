import { createWriteStream } from "node:fs";
import { rename, rm } from "node:fs/promises";
import { pipeline } from "node:stream/promises";
import { createGzip } from "node:zlib";
import { pack } from "tar-stream";
import { messageOf, PatentlabError } from "../../errors.js";
import type { Application } from "../../patent/application.js";
import { breathe, type Monitor, startStep } from "../../progress.js";
import { type GeneratedApplication, type GenerateOptions, generateApplications } from "./generate-applications.js";

const BATCH_SIZE = 200;

/** A record as HUPD spells it, with the art unit and entity size that HUPD keeps in its metadata file. */
function hupdJson(application: Application): string {
  const date = (value: string | null): string => value?.replaceAll("-", "") ?? "";
  const code = (value: string | null): string => value?.replace("/", "") ?? "";
  const record = {
    application_number: application.application_number,
    publication_number: `${application.publication_number}-${date(application.date_published)}`,
    title: application.title,
    decision: application.decision,
    date_produced: date(application.date_produced),
    date_published: date(application.date_published),
    main_cpc_label: code(application.main_cpc_label),
    cpc_labels: application.cpc_labels?.map(code),
    main_ipcr_label: code(application.main_ipcr_label),
    ipcr_labels: application.ipcr_labels?.map(code),
    patent_number: application.patent_number ?? "nan",
    filing_date: date(application.filing_date),
    patent_issue_date: date(application.patent_issue_date),
    abandon_date: date(application.abandon_date),
    uspc_class: application.uspc_class,
    uspc_subclass: application.uspc_subclass,
    examiner_id: `${application.examiner_id}.0`,
    examiner_name_last: application.examiner_name_last,
    examiner_name_first: application.examiner_name_first,
    examiner_name_middle: application.examiner_name_middle,
    inventor_list: application.inventor_list,
    abstract: application.abstract,
    claims: application.claims,
    background: application.background,
    summary: application.summary,
    full_description: application.full_description,
    examiner_art_unit: application.examiner_art_unit,
    entity_size: application.entity_size,
    generated: true,
  };
  return JSON.stringify(record, (_key, value) => value ?? "");
}

async function* inBatches(
  generated: Iterable<GeneratedApplication>,
  count: number,
  monitor: Monitor,
): AsyncGenerator<Application[]> {
  const report = startStep(monitor, "Generating applications", "applications", count);
  let batch: Application[] = [];
  let done = 0;
  for (const { application } of generated) {
    batch.push(application);
    if (++done % BATCH_SIZE !== 0 && done !== count) continue;
    await breathe(monitor);
    yield batch;
    report(done);
    batch = [];
  }
}

async function* jsonLines(batches: AsyncIterable<Application[]>): AsyncGenerator<string> {
  for await (const batch of batches) yield batch.map((application) => `${hupdJson(application)}\n`).join("");
}

/** A batch is packed whole and passed on in one piece, which spares gzip a round trip for every header. */
async function* tarArchive(batches: AsyncIterable<Application[]>): AsyncGenerator<Buffer> {
  const endOfArchive = Buffer.alloc(1024);
  for await (const batch of batches) {
    const archive = pack();
    for (const application of batch) {
      const name = `${application.filing_year}/${application.id}.json`;
      archive.entry({ name, mtime: new Date(0) }, hupdJson(application));
    }
    archive.finalize();
    const chunks: Buffer[] = [];
    for await (const chunk of archive) chunks.push(chunk as Buffer);
    yield Buffer.concat(chunks).subarray(0, -endOfArchive.length);
  }
  yield endOfArchive;
}

/**
 * Writes generated applications as a `.tar.gz` in HUPD's layout, or as `.jsonl`. The file gets its name only when it
 * is complete.
 */
export async function writeGeneratedCorpus(path: string, options: GenerateOptions & Monitor): Promise<void> {
  const archive = /\.(tar\.gz|tgz)$/i.test(path);
  if (!archive && !/\.jsonl$/i.test(path)) {
    throw new PatentlabError("usage", `${path}: cannot tell the format. End the name in .tar.gz or .jsonl.`);
  }
  const batches = inBatches(generateApplications(options), options.count, options);
  const partial = `${path}.${process.pid}.partial`;
  const file = createWriteStream(partial);
  const closed = new Promise<void>((resolve) => file.once("close", resolve));
  try {
    if (archive) await pipeline(tarArchive(batches), createGzip({ level: 1, chunkSize: 1 << 18 }), file);
    else await pipeline(jsonLines(batches), file);
    await rename(partial, path);
  } catch (error) {
    await closed;
    await rm(partial, { force: true });
    if (error instanceof PatentlabError) throw error;
    const message = `${path}: cannot be written (${messageOf(error)}). Choose a folder that exists and has room.`;
    throw new PatentlabError("storage", message, { cause: error });
  }
}
