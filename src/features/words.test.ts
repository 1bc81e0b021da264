import fc from "fast-check";
import { expect, test } from "vitest";
import reference from "../../test/fixtures/sparse.json" with { type: "json" };
import { textsOf } from "./texts.js";
import { buildVocabulary, UNKNOWN_WORD, Vocabulary, WordIndex } from "./vocabulary.js";
import { splitWords } from "./words.js";

const index = new WordIndex();
const scan = (text) => Array.from(index.add(Buffer.from(text)), (id) => index.words[id]);

test.each(reference.tokens)("splits %j as Hugging Face tokenizers does", (text, words) => {
  expect(splitWords(text)).toEqual(words);
  expect(scan(text)).toEqual(words);
  expect(scan(text)).toEqual(words);
});

test("the byte scanner agrees with the definition on any text", () => {
  const unit = fc.oneof(
    { weight: 8, arbitrary: fc.constantFrom(..."aAb_1.,  \n\0é°Σ\u0301\u00a0≠", "abcdefg", "\0\0\0\0\0\0\0\0") },
    fc.string({ unit: "binary", maxLength: 1 }),
  );
  fc.assert(
    fc.property(fc.string({ unit, maxLength: 40, size: "max" }), (text) => {
      expect(scan(text)).toEqual(splitWords(text));
    }),
    { seed: 1, numRuns: 3000 },
  );
});

test("reads very long runs of letters and of accents", () => {
  expect(scan(`é${"a".repeat(10_000_000)}`).map((word) => word.length)).toEqual([10_000_001]);
  expect(scan(`a${"\u0301\u0316".repeat(500_000)}b`)).toEqual(["ab"]);
});

test("chooses and orders the vocabulary as Hugging Face's word-level trainer does", async () => {
  const vocabulary = await buildVocabulary([textsOf(reference.train.map((row) => row.abstract))]);
  expect(vocabulary.words).toEqual(reference.vocabulary);
});

test("counts several sections together, up to a size", async () => {
  const texts = [textsOf(["b a c", "b"]), textsOf(["B a", "", "a b c"])];
  expect((await buildVocabulary(texts)).words).toEqual(["b", "a"]);
  expect((await buildVocabulary(texts, { size: 1 })).words).toEqual(["b"]);
});

test("encodes a text in order", () => {
  expect([...new Vocabulary(["a", "rotor"]).encode("A rotor, a")]).toEqual([0, 1, UNKNOWN_WORD, 0]);
});

test("a full index admits no word and goes on counting its own", () => {
  const small = new WordIndex(2);
  expect([...small.add(Buffer.from("a b c c c b"))]).toEqual([0, 1, UNKNOWN_WORD, UNKNOWN_WORD, UNKNOWN_WORD, 1]);
  expect(small.mostFrequent({ minFrequency: 1 })).toEqual([1, 0]);
});
