import { readFile, writeFile } from "node:fs/promises";
import * as z from "zod";
import { hasCode, messageOf, PatentlabError } from "../errors.js";

export function damaged(path: string, cause: string): PatentlabError {
  return new PatentlabError("storage", `${path} is damaged: ${cause}. Restore it from a copy, or make it again.`);
}

/** Reads a JSON file that patentlab wrote. `newest` is the highest `version` that this release knows. */
export async function readStored<T>(path: string, schema: z.ZodType<T>, newest: number = 1): Promise<T> {
  let json: { version?: unknown } | null;
  try {
    json = JSON.parse(await readFile(path, "utf8"));
  } catch (error) {
    if (hasCode(error, "ENOENT")) throw damaged(path, "it is missing");
    throw error instanceof SyntaxError ? damaged(path, messageOf(error)) : error;
  }
  if (typeof json?.version === "number" && json.version > newest) {
    throw new PatentlabError(
      "storage",
      `${path} has format version ${json.version}, from a newer patentlab. Upgrade patentlab to open it.`,
    );
  }
  const { data, error } = schema.safeParse(json);
  if (error) throw damaged(path, `${error.issues[0]!.path.join(".")}: ${error.issues[0]!.message}`);
  return data;
}

/** For lists of many thousands, which `z.array` checks ten times as slowly. */
export const longList = {
  strings: z.custom<string[]>((list) => Array.isArray(list) && list.every((item) => typeof item === "string")),
  numbers: z.custom<number[]>((list) => Array.isArray(list) && list.every(Number.isFinite)),
};

type Numbers = Float64Array | Float32Array | Int32Array;

/** Writes arrays one after another. Put the widest numbers first, so that `StoredArrays` finds each array aligned. */
export function writeArrays(path: string, arrays: readonly Numbers[]): Promise<void> {
  const parts = arrays.map((array) => Buffer.from(array.buffer, array.byteOffset, array.byteLength));
  return writeFile(path, parts);
}

function liesWithin(numbers: Numbers, least: number, most: number): boolean {
  for (let i = 0; i < numbers.length; i++) if (!(numbers[i]! >= least && numbers[i]! <= most)) return false;
  return true;
}

/** By the bits of each exponent. With one type of array the loop compiles to a few instructions. */
function allFinite(numbers: Numbers): boolean {
  if (numbers instanceof Int32Array) return true;
  const words = new Int32Array(numbers.buffer, numbers.byteOffset, numbers.byteLength / 4);
  const [step, exponent] = numbers instanceof Float32Array ? [1, 0x7f800000] : [2, 0x7ff00000];
  for (let i = step - 1; i < words.length; i += step) if ((words[i]! & exponent) === exponent) return false;
  return true;
}

/** The arrays that `writeArrays` wrote, taken in the same order. */
export class StoredArrays {
  readonly #path: string;
  readonly #bytes: Uint8Array;
  #at = 0;

  private constructor(path: string, bytes: Uint8Array) {
    this.#path = path;
    this.#bytes = bytes.byteOffset % 8 === 0 ? bytes : new Uint8Array(bytes);
  }

  static async read(path: string): Promise<StoredArrays> {
    try {
      return new StoredArrays(path, await readFile(path));
    } catch (error) {
      throw hasCode(error, "ENOENT") ? damaged(path, "it is missing") : error;
    }
  }

  /** The next array. Its numbers must lie from `least` to `most`, and are always finite. */
  take<T extends Numbers>(
    Type: { new (buffer: ArrayBufferLike, offset: number, length: number): T; BYTES_PER_ELEMENT: number },
    length: number,
    least: number = -Number.MAX_VALUE,
    most: number = Number.MAX_VALUE,
  ): T {
    const start = this.#at;
    this.#at += length * Type.BYTES_PER_ELEMENT;
    if (this.#at > this.#bytes.length) throw damaged(this.#path, "it is too short");
    const numbers = new Type(this.#bytes.buffer, this.#bytes.byteOffset + start, length);
    const isBounded = least > -Number.MAX_VALUE || most < Number.MAX_VALUE;
    if (!(isBounded ? liesWithin(numbers, least, most) : allFinite(numbers)))
      throw damaged(this.#path, "a number is out of range");
    return numbers;
  }

  /** Checks that nothing is left. */
  end(): void {
    if (this.#at < this.#bytes.length) throw damaged(this.#path, "it is too long");
  }
}
