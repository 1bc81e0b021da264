// `pytorch_model.bin`: a pickled dict of tensors, each a strided view of a storage that lies outside the pickle.
// Since PyTorch 1.6 the file is a zip of the pickle and one entry for each storage. Before, it was five pickles (a magic
// number, a version, facts about the system, the dict, the storages' keys) and then the storages, each after its length.
import { readFileSync } from "node:fs";
import { unzipSync } from "fflate";
import * as z from "zod";
import { fromBytes } from "./create.js";
import { type PickleHooks, unpickle } from "./pickle.js";
import { refuseLfsPointer, unreadableWeights } from "./safetensors.js";
import { tidy } from "./scope.js";
import { DTYPES, type DType, op, type Tensor } from "./tensor.js";

const LEGACY_MAGIC = Number(0x1950a86a20f9469cfc6cn);

const STORAGE_TYPES = new Map<string, DType>([
  ["torch.BoolStorage", "bool"],
  ["torch.ByteStorage", "uint8"],
  ["torch.CharStorage", "int8"],
  ["torch.ShortStorage", "int16"],
  ["torch.IntStorage", "int32"],
  ["torch.LongStorage", "int64"],
  ["torch.HalfStorage", "float16"],
  ["torch.BFloat16Storage", "bfloat16"],
  ["torch.FloatStorage", "float32"],
  ["torch.DoubleStorage", "float64"],
]);

const size = z.int().nonnegative();
const storageSchema = z.object({ dtype: z.enum([...STORAGE_TYPES.values()]), key: z.string(), length: size });
const viewSchema = z.object({ storage: storageSchema, offset: size, shape: z.array(size), strides: z.array(size) });

type View = z.infer<typeof viewSchema>;

interface Contents {
  views: Map<string, View>;
  storages: Map<string, Uint8Array>;
}

const FUNCTIONS = new Map<string, (...args: unknown[]) => unknown>([
  ["collections.OrderedDict", () => new Map()],
  ["torch._utils._rebuild_tensor_v2", (storage, offset, shape, strides) => ({ storage, offset, shape, strides })],
  ["torch._utils._rebuild_parameter", (view) => view],
]);

const HOOKS: PickleHooks = {
  global(name) {
    const known = FUNCTIONS.get(name) ?? STORAGE_TYPES.get(name);
    if (!known) throw new Error(`it asks to run ${name.slice(0, 80)}, and no code in it is ever run`);
    return known;
  },
  persistent(id) {
    const [, dtype, key, , length] = Array.isArray(id) ? id : [];
    return { dtype, key, length };
  },
};

function viewsOf(dict: unknown): Map<string, View> {
  const views = z.map(z.string(), viewSchema).safeParse(dict).data;
  if (!views) throw new Error("it is not a dict of tensors");
  return views;
}

function readZip(bytes: Buffer): Contents {
  const entries = unzipSync(bytes, {
    filter: ({ name, compression }) => {
      if (name === "" || compression !== 0) throw new Error("it is not a zip as PyTorch writes it");
      return true;
    },
  });
  // Every entry lies in one folder, named after the file as it was first saved.
  const files = new Map(Object.entries(entries).map(([name, data]) => [name.replace(/^[^/]*\/(data\/)?/, ""), data]));
  if (Buffer.from(files.get("byteorder") ?? []).toString() === "big") throw new Error("it is big-endian");
  return { views: viewsOf(unpickle(Buffer.from(files.get("data.pkl") ?? []), 0, HOOKS).value), storages: files };
}

function readLegacy(bytes: Buffer): Contents {
  let position = 0;
  const next = (): unknown => {
    const { value, end } = unpickle(bytes, position, HOOKS);
    position = end;
    return value;
  };
  if (next() !== LEGACY_MAGIC) throw new Error("it does not start as PyTorch's files do");
  const [, , dict, keys] = [next(), next(), next(), next()];
  const views = viewsOf(dict);
  const widths = new Map([...views.values()].map(({ storage }) => [storage.key, DTYPES[storage.dtype].bytes]));
  const storages = new Map<string, Uint8Array>();
  for (const key of Array.isArray(keys) ? keys : []) {
    if (position + 8 > bytes.length) throw new Error("it ends too soon");
    const start = position + 8;
    position = start + Number(bytes.readBigUInt64LE(position)) * (widths.get(key) ?? 0);
    storages.set(key, bytes.subarray(start, position));
  }
  return { views, storages };
}

/** The tensors of a file that `torch.save` wrote, in either format. Tied tensors share their memory. */
export function readStateDict(file: string): Map<string, Tensor> {
  try {
    const bytes = readFileSync(file);
    refuseLfsPointer(bytes);
    const { views, storages } = bytes.toString("latin1", 0, 2) === "PK" ? readZip(bytes) : readLegacy(bytes);
    return tidy(() => {
      const flat = new Map<string, Tensor>();
      const tensors = new Map<string, Tensor>();
      for (const [name, { storage, offset, shape, strides }] of views) {
        const { key, dtype, length } = storage;
        const data = storages.get(key);
        if (data?.length !== length * DTYPES[dtype].bytes)
          throw new Error(`the data of ${name} is missing or cut short`);
        if (!flat.has(key)) flat.set(key, fromBytes(data, dtype, [length]));
        // libtorch refuses a view that reaches outside its storage.
        tensors.set(name, op("as_strided", [flat.get(key)!, shape, strides, offset]));
      }
      return tensors;
    });
  } catch (error) {
    throw unreadableWeights(file, error);
  }
}
