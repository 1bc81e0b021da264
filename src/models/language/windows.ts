// Whole texts as an encoder can read them: cut into windows of about equal length, each in its special tokens.
import type { Inputs } from "../../features/inputs.js";
import { TextReader } from "../../features/texts.js";
import type { Subwords } from "../encoder/subwords.js";

export interface Window {
  ids: number[];
  /** The application that it comes from. */
  row: number;
  /** The place in the whole text of its first ordinary token. */
  start: number;
}

export function windowsOf(ids: readonly number[], row: number, { frame }: Subwords, maxTokens: number): Window[] {
  const count = Math.ceil(ids.length / (maxTokens - 2));
  const edge = (index: number): number => Math.floor((index * ids.length) / count);
  return Array.from({ length: count }, (_, index) => ({
    ids: [frame[0], ...ids.slice(edge(index), edge(index + 1)), frame[1]],
    row,
    start: edge(index),
  }));
}

/** The windows of every section of every row. */
export async function allWindows(inputs: Inputs, subwords: Subwords, maxTokens: number): Promise<Window[]> {
  const bySection: Window[][] = [];
  for (const texts of Object.values(inputs.texts)) {
    using reader = new TextReader(texts);
    const strings = inputs.filings.map((_, row) => reader.text(row));
    const encodings = await subwords.tokenizer.encodeBatch(strings, { addSpecialTokens: false });
    bySection.push(encodings.flatMap((encoding, row) => windowsOf(encoding.getIds(), row, subwords, maxTokens)));
  }
  return bySection.flat();
}
