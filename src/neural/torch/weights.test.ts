import { copyFileSync, readFileSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import fc from "fast-check";
import { describe, expect, test } from "vitest";
import { temporaryFolder } from "../../../test/support/folders.js";
import { packagePath } from "../../package.js";
import { fromBytes } from "./create.js";
import { readSafetensors, writeSafetensors } from "./safetensors.js";
import { liveTensors, tidy } from "./scope.js";
import { readStateDict } from "./state-dict.js";
import { DTYPES } from "./tensor.js";
import { readWeights } from "./weights.js";

// Written by test/reference/weight_files.py.
const fixture = (name) => packagePath(`test/fixtures/weights/${name}`);
const EXPECTED = {
  grid: ["float32", [2, 3], [0, 1, 2, 3, 4, 5]],
  transposed: ["float32", [3, 2], [0, 3, 1, 4, 2, 5]],
  row: ["float32", [3], [3, 4, 5]],
  parameter: ["float32", [1], [-1.5]],
  scalar: ["int64", [], [7]],
  half: ["float16", [2], [0.5, 2]],
  brain: ["bfloat16", [1], [0.25]],
  flags: ["bool", [2], [1, 0]],
  nothing: ["float32", [0, 4], []],
};

const plain = (read, values = (tensor) => tensor.floats()) =>
  tidy(() => Object.fromEntries([...read()].map(([name, t]) => [name, [t.dtype, t.shape, [...values(t)]]])));

describe.each([
  ["zip.bin", readStateDict],
  ["protocol-4.bin", readStateDict],
  ["legacy.bin", readStateDict],
  ["model.safetensors", readSafetensors],
])("%s", (name, read) => {
  const bytes = readFileSync(fixture(name));
  const file = join(temporaryFolder(), name);

  test("holds what PyTorch wrote", () => {
    expect(plain(() => read(fixture(name)))).toEqual(EXPECTED);
  });

  test("is refused by name when cut short, and leaks nothing", () => {
    const before = liveTensors();
    const cut = fc.property(fc.nat(bytes.length - 1), (length) => {
      writeFileSync(file, bytes.subarray(0, length));
      expect(() => read(file)).toThrow(`${file} is damaged`);
    });
    fc.assert(cut, { seed: 1 });
    expect(liveTensors()).toBe(before);
  });

  test("is read or refused by name when a byte changes", () => {
    const changed = fc.property(fc.nat(bytes.length - 1), fc.nat(255), (place, value) => {
      writeFileSync(file, bytes.with(place, value));
      try {
        tidy(() => void read(file));
      } catch (error) {
        expect(error).toMatchObject({ code: "storage", message: expect.stringContaining(file) });
      }
    });
    fc.assert(changed, { seed: 1, numRuns: 400 });
  });

  test("is recognised as a Git LFS pointer", () => {
    writeFileSync(file, "version https://git-lfs.github.com/spec/v1\n");
    expect(() => read(file)).toThrow("git lfs pull");
  });
});

test("a pickle that names any other class or function is refused", () => {
  expect(() => readStateDict(fixture("module.bin"))).toThrow("asks to run torch.nn.modules.linear.Identity");
});

test("safetensors keep every name, type, shape and byte", () => {
  const file = join(temporaryFolder(), "model.safetensors");
  const stored = fc
    .tuple(fc.constantFrom(...Object.keys(DTYPES)), fc.array(fc.nat(3), { maxLength: 3 }))
    .chain(([dtype, shape]) => {
      const length = shape.reduce((a, b) => a * b, DTYPES[dtype].bytes);
      const bytes = fc.array(fc.nat(dtype === "bool" ? 1 : 255), { minLength: length, maxLength: length });
      return fc.tuple(fc.constant(dtype), fc.constant(shape), bytes);
    });
  const roundTrip = fc.property(fc.dictionary(fc.string({ unit: "grapheme" }), stored), (written) => {
    const entries = Object.entries(written);
    tidy(() =>
      writeSafetensors(
        file,
        new Map(
          entries.map(([name, [dtype, shape, bytes]]) => [name, fromBytes(Uint8Array.from(bytes), dtype, shape)]),
        ),
      ),
    );
    expect(
      plain(
        () => readSafetensors(file),
        (tensor) => tensor.bytes(),
      ),
    ).toEqual(written);
  });
  fc.assert(roundTrip, { seed: 1, numRuns: 50 });
});

test("a folder's safetensors come before its pickle, and a folder with neither is refused", () => {
  const folder = temporaryFolder();
  expect(() => readWeights(folder)).toThrow("model.safetensors is missing");
  copyFileSync(fixture("legacy.bin"), join(folder, "pytorch_model.bin"));
  expect(plain(() => readWeights(folder))).toEqual(EXPECTED);
  writeSafetensors(join(folder, "model.safetensors"), new Map());
  expect(readWeights(folder).size).toBe(0);
});
