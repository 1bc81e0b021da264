// Feather (Arrow's IPC format), one record batch at a time. flechette decodes only what is in memory, and HUPD's file
// unpacks to gigabytes, so the file is cut into its messages here. Arrow streams, as `datasets` saves them, read too.
import { type FileHandle, open } from "node:fs/promises";
import { type Table as ArrowTable, CompressionType, setCompressionCodec, Type, tableFromIPC } from "@uwdata/flechette";
import { compressFrameSync, decompressFrameSync } from "lz4-napi";
import { messageOf, PatentlabError } from "../../errors.js";
import { formatBytes } from "../../format.js";
import { noKnownColumn } from "./header.js";
import { badFile, type Recognise, ROWS_AT_ONCE, type Row, type Table } from "./table.js";

const MAX_BATCH_BYTES = 1e9;
const FILE_MAGIC = "ARROW1";
const RECORD_BATCH = 3;

interface Message {
  type: number;
  bytes: Uint8Array;
  end: number;
}

export async function openFeather(path: string, size: number, recognise: Recognise): Promise<Table> {
  let names: string[] = [];
  for await (const { batch } of batchesOf(path, size)) {
    names = batch.names.map(String);
    break;
  }
  const wanted = recognise(names);
  if (wanted.length === 0) throw noKnownColumn(path, names);

  async function* rows(onBytes?: (bytes: number) => void): AsyncGenerator<Row[]> {
    let done = 0;
    for await (const { batch, end } of batchesOf(path, size)) {
      if (batch.numRows === 0) continue;
      const columns = names.map((_, index) => (wanted.includes(index) ? cellReader(batch, index) : undefined));
      for (let start = 0; start < batch.numRows; start += ROWS_AT_ONCE) {
        const length = Math.min(ROWS_AT_ONCE, batch.numRows - start);
        yield decoding(path, () =>
          Array.from({ length }, (_, row): Row => {
            const values = columns.map((column) => column?.(start + row));
            return { type: "row", position: `row ${++done}`, names, values };
          }),
        );
      }
      onBytes?.(end);
    }
  }
  return { names, rows };
}

/** Reads a column's cell by its row. Buffer decodes short strings several times faster than flechette's TextDecoder. */
function cellReader(batch: ArrowTable, index: number): (row: number) => unknown {
  const { type, data } = batch.getChildAt(index);
  const cells = data[0]!;
  if (type.typeId !== Type.Utf8 && type.typeId !== Type.LargeUtf8) return (row) => cells.at(row);
  const { values, offsets } = cells as unknown as { values: Uint8Array; offsets: Int32Array | BigInt64Array };
  const bytes = Buffer.from(values.buffer, values.byteOffset, values.length);
  return (row) =>
    cells.nullCount > 0 && !cells.isValid(row)
      ? null
      : bytes.toString("utf8", Number(offsets[row]), Number(offsets[row + 1]));
}

/** The schema as a batch without rows, then each record batch. */
async function* batchesOf(path: string, size: number): AsyncGenerator<{ batch: ArrowTable; end: number }> {
  const file = await open(path);
  try {
    const isFile = (await readAt(file, 0, FILE_MAGIC.length)).toString() === FILE_MAGIC;
    if (isFile && (await readAt(file, size - FILE_MAGIC.length, FILE_MAGIC.length)).toString() !== FILE_MAGIC) {
      throw damaged(path, "its end is missing");
    }
    const definitions: Uint8Array[] = [];
    for (let at = isFile ? 8 : 0; at < size; ) {
      const message = await readMessage(path, file, at, size);
      if (!message) break;
      const isRows = message.type === RECORD_BATCH;
      if (isRows || definitions.length === 0) {
        yield { batch: decoding(path, () => decode(path, [...definitions, message.bytes])), end: message.end };
      }
      if (!isRows) definitions.push(message.bytes);
      at = message.end;
    }
  } finally {
    await file.close();
  }
}

/** A message is a marker, the length of its FlatBuffers header, that header, and a body whose length it gives. */
async function readMessage(path: string, file: FileHandle, at: number, size: number): Promise<Message | undefined> {
  const prefix = await readAt(file, at, 8);
  const headerLength = prefix.readUInt32LE(4);
  if (prefix.readInt32LE(0) !== -1 || at + 8 + headerLength > size) throw damaged(path, `at byte ${at}`);
  if (headerLength === 0) return undefined;
  const header = await readAt(file, at + 8, Math.min(headerLength, MAX_BATCH_BYTES));
  const { type, bodyLength } = decoding(path, () => {
    const root = header.readUInt32LE(0);
    const slots = root - header.readInt32LE(root);
    const offset = (slot: number): number =>
      slot < header.readUInt16LE(slots) ? header.readUInt16LE(slots + slot) : 0;
    return {
      type: header.readUInt8(root + offset(6)),
      bodyLength: offset(10) && Number(header.readBigUInt64LE(root + offset(10))),
    };
  });
  const length = 8 + headerLength + bodyLength;
  if (at + length > size) throw damaged(path, `at byte ${at}`);
  if (length > MAX_BATCH_BYTES) throw tooLarge(path);
  return { type, bytes: await readAt(file, at, length), end: at + length };
}

function decode(path: string, messages: Uint8Array[]): ArrowTable {
  let unpacked = 0;
  setCompressionCodec(CompressionType.LZ4_FRAME, {
    encode: (bytes) => compressFrameSync(Buffer.from(bytes)),
    decode(bytes, length) {
      unpacked += length;
      if (unpacked > MAX_BATCH_BYTES) throw tooLarge(path);
      const buffer = decompressFrameSync(Buffer.from(bytes.buffer, bytes.byteOffset, bytes.length));
      if (buffer.length !== length) throw new Error("a column has the wrong length");
      return new Uint8Array(buffer.buffer, buffer.byteOffset, length);
    },
  });
  const plain = messages.map((bytes) => new Uint8Array(bytes.buffer, bytes.byteOffset, bytes.length));
  return tableFromIPC(plain, { useDate: true, useBigInt: true });
}

function decoding<Result>(path: string, work: () => Result): Result {
  try {
    return work();
  } catch (error) {
    if (error instanceof PatentlabError) throw error;
    if (!messageOf(error).includes("ZSTD")) throw damaged(path, messageOf(error));
    throw badFile(path, 'it is compressed with Zstandard. Write it with compression="lz4", or as Parquet.', error);
  }
}

async function readAt(file: FileHandle, position: number, length: number): Promise<Buffer> {
  return (await file.read(Buffer.alloc(length), 0, length, position)).buffer;
}

function damaged(path: string, detail: string): PatentlabError {
  return badFile(path, `the Feather file is cut short or damaged (${detail}). Download or copy it again.`);
}

function tooLarge(path: string): PatentlabError {
  const limit = formatBytes(MAX_BATCH_BYTES);
  return badFile(path, `a batch of rows is over the limit of ${limit}. Write it with a smaller chunksize.`);
}
