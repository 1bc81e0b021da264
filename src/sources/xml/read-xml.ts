import { PatentlabError } from "../../errors.js";
import { throwIfCancelled } from "../../progress.js";
import { fileChunks } from "../file-chunks.js";
import type { Reader, ReadOptions, SourceItem } from "../source.js";
import { DocumentReaders } from "./document-readers.js";
import { type DocumentBatch, readDocuments } from "./read-document.js";
import { DocumentSplitter, type RawDocument } from "./split-documents.js";

const CHUNK_BYTES = 2 ** 20;
const BATCH_BYTES = 2 ** 20;
/** A shorter file is read before a thread could start. */
const THREADS_AFTER_BYTES = 2 ** 22;

/** Reads a `.xml` or `.xml.gz` file of one USPTO document or many. */
export const readXml: Reader = (path, options) =>
  readXmlStream(fileChunks({ path, gzipped: /\.gz$/i.test(path) }, CHUNK_BYTES, options.onBytes), path, options);

/** Reads USPTO documents from a stream of bytes, such as a zip entry. `name` is for messages. */
export async function* readXmlStream(
  stream: AsyncIterable<Buffer>,
  name: string,
  options: ReadOptions,
): AsyncGenerator<SourceItem[]> {
  await using readers = new DocumentReaders();
  const results: Promise<SourceItem[]>[] = [];
  for await (const [batch, bytesRead] of batches(stream, name, options)) {
    if (bytesRead < THREADS_AFTER_BYTES) yield readDocuments(batch);
    else if (results.push(readers.read(batch)) > readers.capacity) yield await results.shift()!;
  }
  yield* results;
}

async function* batches(
  stream: AsyncIterable<Buffer>,
  name: string,
  options: ReadOptions,
): AsyncGenerator<[DocumentBatch, number]> {
  const splitter = new DocumentSplitter();
  let batch: DocumentBatch = { documents: [], before: 0 };
  let [bytesRead, batchStart] = [0, 0];
  for await (const chunk of stream) {
    throwIfCancelled(options);
    for (const document of splitter.push(chunk)) batch.documents.push(document);
    bytesRead += chunk.length;
    if (bytesRead - batchStart < BATCH_BYTES || batch.documents.length === 0) continue;
    yield [batch, bytesRead];
    [batch, batchStart] = [{ documents: [], before: batch.before + batch.documents.length }, bytesRead];
  }
  batch.documents.push(...splitter.end());
  const isXml = ({ bytes }: RawDocument): boolean => /<[A-Za-z?!][\w-]/.test(bytes.toString("latin1", 0, 4096));
  if (batch.before === 0 && !batch.documents.some(isXml)) {
    throw new PatentlabError("input", `${name}: it holds no XML in UTF-8. Use the file as the USPTO published it.`);
  }
  yield [batch, bytesRead];
}
