// Starts a Longformer from a BERT-family encoder, as its authors did from RoBERTa: the position table is repeated to the
// new length, and the global projections begin as copies of the local ones.
import type { EncoderSpec } from "../messages.js";
import { zeros } from "../torch/create.js";
import { cat, type Tensor } from "../torch/tensor.js";
import { FAMILIES, type LayerNames } from "./encoder-families.js";

const POSITIONS = "embeddings.position_embeddings.weight";
const TOKEN_TYPES = "embeddings.token_type_embeddings.weight";

/** From the source's weights to the Longformer's, both named without their family's prefix. */
export function extendEncoder(
  weights: ReadonlyMap<string, Tensor>,
  source: EncoderSpec,
  target: EncoderSpec,
): Map<string, Tensor> {
  const [from, to] = [FAMILIES[source.family], FAMILIES[target.family]];
  const extended = new Map(weights);
  for (let layer = 0; layer < source.layers; layer++) {
    for (const part of Object.keys(to.layer) as (keyof LayerNames)[]) {
      for (const kind of ["weight", "bias"]) {
        const value = weights.get(`${from.layers}.${layer}.${from.layer[part]}.${kind}`);
        if (!value) continue;
        // Only the query, key and value have a global twin. Names that the network lacks are not loaded.
        for (const twin of ["", "_global"])
          extended.set(`${to.layers}.${layer}.${to.layer[part]}${twin}.${kind}`, value);
      }
    }
  }
  if (source.tokenTypes === 0) extended.set(TOKEN_TYPES, zeros([target.tokenTypes, target.width]));

  const table = weights.get(POSITIONS);
  // A table that is not as its configuration says is left for the loader to refuse.
  if (String(table?.shape) !== String([source.positions, source.width])) return extended;
  const used = table!.to("float32").narrow(0, source.firstPosition, source.positions - source.firstPosition);
  const copies = Array.from({ length: Math.ceil(target.positions / used.size(0)) }, () => used);
  return extended.set(
    POSITIONS,
    cat([zeros([target.firstPosition, target.width]), ...copies]).narrow(0, 0, target.positions),
  );
}
