// The safetensors format: eight bytes that give the length of a JSON header, the header, then each tensor's bytes.
// Tensors pass through one at a time, so a file takes little more memory than its tensors do.
import { closeSync, fstatSync, fsyncSync, openSync, readSync, renameSync, rmSync, writeFileSync } from "node:fs";
import * as z from "zod";
import { hasCode, messageOf, PatentlabError } from "../../errors.js";
import { fromBytes } from "./create.js";
import { tidy } from "./scope.js";
import { DTYPES, type DType, type Tensor } from "./tensor.js";

const MOST_HEADER_BYTES = 100e6;

const TYPE_NAMES: Readonly<Record<DType, string>> = {
  bool: "BOOL",
  uint8: "U8",
  int8: "I8",
  int16: "I16",
  int32: "I32",
  int64: "I64",
  float16: "F16",
  bfloat16: "BF16",
  float32: "F32",
  float64: "F64",
};
const TYPES = new Map(Object.entries(TYPE_NAMES).map(([dtype, name]) => [name, dtype as DType]));

const size = z.int().nonnegative();
const entrySchema = z.object({ dtype: z.string(), shape: z.array(size), data_offsets: z.tuple([size, size]) });

/** The error for a file of weights that could not be read, whatever the reader threw. */
export function unreadableWeights(file: string, error: unknown): unknown {
  if (hasCode(error, "ENOENT"))
    return new PatentlabError("storage", `${file} is missing. Restore it, or get the model again.`);
  if (error instanceof Error && "syscall" in error) return error;
  return new PatentlabError(
    "storage",
    `${file} is damaged or holds no plain weights: ${messageOf(error)}. Delete it and get it again.`,
    { cause: error },
  );
}

/** A clone made without git-lfs has a few lines of text in place of each large file. */
export function refuseLfsPointer(start: Buffer): void {
  if (start.toString("latin1", 0, 8) === "version ")
    throw new Error("it is a Git LFS pointer, which `git lfs pull` replaces");
}

function readEntries(descriptor: number): Map<string, Tensor> {
  const fileBytes = fstatSync(descriptor).size;
  let position = 0;
  const take = (length: number): Buffer => {
    if (position + length > fileBytes) throw new Error("it ends too soon");
    const bytes = Buffer.allocUnsafe(length);
    position += readSync(descriptor, bytes, 0, length, position);
    return bytes;
  };

  const prefix = take(8);
  refuseLfsPointer(prefix);
  const headerBytes = Number(prefix.readBigUInt64LE());
  if (headerBytes > MOST_HEADER_BYTES) throw new Error("it does not start as a safetensors file does");
  const entries = Object.entries(JSON.parse(take(headerBytes).toString()))
    .filter(([name]) => name !== "__metadata__")
    .map(([name, value]) => {
      const entry = entrySchema.safeParse(value).data;
      if (!entry) throw new Error(`the header's entry for ${name} is malformed`);
      return { name, shape: entry.shape, type: entry.dtype, start: entry.data_offsets[0], end: entry.data_offsets[1] };
    })
    .sort((a, b) => a.start - b.start || a.end - b.end);

  const tensors = new Map<string, Tensor>();
  for (const { name, shape, type, start, end } of entries) {
    const dtype = TYPES.get(type);
    if (!dtype) throw new Error(`${name} has the unsupported type ${type}`);
    const length = shape.reduce((product, extent) => product * extent, DTYPES[dtype].bytes as number);
    if (start !== position - 8 - headerBytes || end - start !== length)
      throw new Error(`${name} does not fit its place`);
    tensors.set(name, fromBytes(take(length), dtype, shape));
  }
  if (position !== fileBytes) throw new Error("it goes on after its last tensor");
  return tensors;
}

/** The tensors of a file, on the CPU and in the type they were stored in. They belong to the caller's `tidy` block. */
export function readSafetensors(file: string): Map<string, Tensor> {
  let descriptor: number | undefined;
  try {
    descriptor = openSync(file, "r");
    return tidy(() => readEntries(descriptor!));
  } catch (error) {
    throw unreadableWeights(file, error);
  } finally {
    if (descriptor !== undefined) closeSync(descriptor);
  }
}

/** Writes tensors from any device. The file gets its name only when it is complete. */
export function writeSafetensors(file: string, tensors: ReadonlyMap<string, Tensor>): void {
  // The widest types go first, so that every tensor is aligned for readers that map the file.
  const ordered = [...tensors].sort(([, a], [, b]) => DTYPES[b.dtype].bytes - DTYPES[a.dtype].bytes);
  let end = 0;
  const entries = ordered.map(([name, { dtype, shape, numel }]) => {
    const start = end;
    end += numel * DTYPES[dtype].bytes;
    return [name, { dtype: TYPE_NAMES[dtype], shape, data_offsets: [start, end] }];
  });
  const json = JSON.stringify({ __metadata__: { format: "pt" }, ...Object.fromEntries(entries) });
  const header = Buffer.alloc(8 + 8 * Math.ceil(Buffer.byteLength(json) / 8), " ");
  header.writeBigUInt64LE(BigInt(header.length - 8));
  header.write(json, 8);

  const partial = `${file}.partial`;
  const descriptor = openSync(partial, "w");
  try {
    writeFileSync(descriptor, header);
    for (const [, tensor] of ordered) writeFileSync(descriptor, tensor.bytes());
    fsyncSync(descriptor);
    renameSync(partial, file);
  } finally {
    closeSync(descriptor);
    rmSync(partial, { force: true });
  }
}
