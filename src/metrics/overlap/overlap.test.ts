// Expected values come from NLTK, rouge-score and sacreBLEU: see test/reference/overlap.py.
import { readFileSync } from "node:fs";
import { expect, it } from "vitest";
import { packagePath } from "../../package.js";
import { porterStem } from "../../porter.js";
import { compareOverlap, overlapOf, scoreOverlap } from "./overlap.js";

const expected = JSON.parse(readFileSync(packagePath("test/fixtures/overlap.json"), "utf8"));
const writers = [1, 2].map((writer) => expected.rows.map((row) => overlapOf(row[0], row[writer])));

it("stems as NLTK does", () => {
  expect(Object.fromEntries(Object.keys(expected.stems).map((word) => [word, porterStem(word)]))).toEqual(
    expected.stems,
  );
});

it("gives each pair the ROUGE of rouge-score and the BLEU of sacreBLEU", () => {
  for (const [writer, rows] of writers.entries()) {
    for (const [index, row] of rows.entries()) {
      for (const [measure, value] of Object.entries(expected.scores[index][writer])) {
        expect(scoreOverlap([row])[measure].value, `${measure} of ${expected.rows[index]}`).toBeCloseTo(value, 12);
      }
    }
  }
});

it("pools BLEU over the rows, with the jackknife's interval", () => {
  const { value, high } = scoreOverlap(writers[0]).bleu;
  expect(value).toBeCloseTo(expected.bleu[0], 12);
  expect(high - value).toBeCloseTo(expected.bleuMargin, 10);
});

it("compares two writers row by row", () => {
  const { rouge2, bleu } = compareOverlap(...writers);
  expect(rouge2.value).toBeCloseTo(expected.rouge2Gap.value, 12);
  expect(rouge2.pValue).toBeCloseTo(expected.rouge2Gap.pValue, 10);
  expect(bleu.value).toBeCloseTo(expected.bleu[0] - expected.bleu[1], 12);
  expect(compareOverlap(writers[0], writers[0]).bleu).toEqual({ value: 0, low: 0, high: 0, pValue: 1 });
});
