// Indices into a packed batch, whose rows lie end to end.
import { integers } from "../torch/create.js";
import type { Tensor } from "../torch/tensor.js";

export function rowStarts(lengths: readonly number[]): number[] {
  let end = 0;
  return lengths.map((length) => {
    end += length;
    return end - length;
  });
}

/** Each token's place in its row. */
export function placesInRows(lengths: readonly number[]): number[] {
  return lengths.flatMap((length) => Array.from({ length }, (_, place) => place));
}

/** [tokens, width] to [rows, width] */
export function firstTokens(x: Tensor, lengths: readonly number[]): Tensor {
  return x.indexSelect(0, integers(rowStarts(lengths), undefined, x.device));
}
