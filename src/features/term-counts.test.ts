import { readdirSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { expect, test } from "vitest";
import { temporaryFolder } from "../../test/support/folders.js";
import { Random } from "../random.js";
import { Spool } from "./spool.js";
import { countTerms, selectWidespreadTerms } from "./term-counts.js";
import { textsOf } from "./texts.js";
import { MAX_WORDS } from "./vocabulary.js";
import { PairIndex } from "./word-pairs.js";

const named = (terms, { columns, values }) =>
  Object.fromEntries(Array.from(columns, (column, i) => [terms.name(column), values[i]]));

test("keeps the terms of the most rows, and counts new text as it counted those", async () => {
  const texts = ["a rotor a rotor", "a rotor blade", "a blade", "lone"];
  using spool = new Spool(temporaryFolder());
  const counts = await countTerms([textsOf(texts)], { section: "title", pairs: true }, spool, {});
  const { terms, rows } = selectWidespreadTerms(counts, 100);
  const expected = [
    { a: 2, rotor: 2, "a rotor": 2 },
    { a: 1, rotor: 1, blade: 1, "a rotor": 1 },
    { a: 1, blade: 1 },
    {},
  ];
  const stored = [];
  for (const vector of rows()) stored[vector.row] = named(terms, vector);
  expect(stored).toEqual(expected);
  expect(texts.map((text) => named(terms, terms.count(Buffer.from(text))))).toEqual(expected);
  expect(named(terms, terms.count(Buffer.from("a new rotor")))).toEqual({ a: 1, rotor: 1 });
  expect(selectWidespreadTerms(counts, 1).terms.words).toEqual(["a"]);
  expect(selectWidespreadTerms(counts, 3).terms.words.toSorted()).toEqual(["a", "blade", "rotor"]);
  expect(selectWidespreadTerms(counts, 3).terms.size).toBe(3);
});

test("gives pairs the ids that a map would, as it grows and once it is full", () => {
  const random = new Random(1);
  const some = Int32Array.from({ length: 200 }, (_, i) => (i < 20 ? MAX_WORDS - 1 - 128 * i : random.below(600)));
  const [index, known] = [new PairIndex(10_000), new Map()];
  for (let text = 0; text < 30; text++) {
    const words = Int32Array.from({ length: 1000 }, () => some[random.below(some.length)]);
    const expected = [...words.subarray(1)].flatMap((second, i) => {
      const key = `${words[i]} ${second}`;
      if (!known.has(key) && known.size < 10_000) known.set(key, known.size);
      return known.get(key) ?? [];
    });
    expect([...index.scan(words)]).toEqual(expected);
    expect([...PairIndex.of(index.words).scan(words)]).toEqual(expected);
  }
  expect(index.size).toBe(10_000);
});

test("the spool writes only what exceeds its memory, and removes its file", () => {
  const folder = temporaryFolder();
  {
    using spool = new Spool(folder, 8);
    const first = spool.add(Int32Array.of(1, 2));
    expect(readdirSync(folder)).toEqual([]);
    const second = spool.add(Int32Array.of(3, 4, 5));
    expect(readdirSync(folder)).toHaveLength(1);
    spool.write(second, Int32Array.of(6, 7, 8));
    expect([first, second].map((page) => [...spool.reader()(page)])).toEqual([
      [1, 2],
      [6, 7, 8],
    ]);
  }
  expect(readdirSync(folder)).toEqual([]);
});

test("names a scratch file that cannot be written", () => {
  const file = join(temporaryFolder(), "file");
  writeFileSync(file, "");
  using spool = new Spool(file, 0);
  expect(() => spool.add(Int32Array.of(1))).toThrow(/spool-.*cannot use this scratch file/);
});
