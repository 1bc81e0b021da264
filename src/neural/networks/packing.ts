// Indices into a packed batch, whose rows lie end to end.
import { integers, zeros } from "../torch/create.js";
import { op, type Tensor } from "../torch/tensor.js";

export function rowStarts(lengths: readonly number[]): number[] {
  let end = 0;
  return lengths.map((length) => {
    end += length;
    return end - length;
  });
}

/** Each token's place in its row. */
export function placesInRows(lengths: readonly number[]): Int32Array {
  const places = new Int32Array(lengths.reduce((sum, length) => sum + length, 0));
  let at = 0;
  for (const length of lengths) for (let place = 0; place < length; place++) places[at++] = place;
  return places;
}

/** [tokens, width] to [rows, width] */
export function sumRows(x: Tensor, lengths: readonly number[]): Tensor {
  const rows = integers(
    lengths.flatMap((length, row) => Array<number>(length).fill(row)),
    undefined,
    x.device,
  );
  return op("index_add", [zeros([lengths.length, x.size(1)], x.dtype, x.device), 0, rows, x]);
}

/** [tokens, width] to [rows, width] */
export function firstTokens(x: Tensor, lengths: readonly number[]): Tensor {
  return x.indexSelect(0, integers(rowStarts(lengths), undefined, x.device));
}
