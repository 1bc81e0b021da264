// Any encoder as a source of vectors for search: the mean of its last states over the first 256 tokens.
import { textsOf } from "../../features/texts.js";
import { resolveBackbone } from "../../runtime/hub.js";
import { withHost } from "../../runtime/process.js";
import type { Embedder } from "../../search/vectors.js";
import type { RunContext } from "../model.js";
import { packTokens } from "../network/token-rows.js";
import { ENCODERS, type EncoderName } from "./backbones.js";
import { readEncoder } from "./encoder-input.js";

/** `name` is one of our encoders, a hub name or a folder. */
export function openEmbedder(name: string, context: RunContext): Promise<Embedder> {
  const backbone = Object.hasOwn(ENCODERS, name) ? ENCODERS[name as EncoderName].backbone : name;
  return withHost(context, async (host) => {
    const folder = await resolveBackbone(backbone, context, { weights: true });
    const { spec, subwords, maxTokens } = await readEncoder(folder, undefined);
    const weights = { kind: "backbone" as const, folder };
    await host.call("open", { spec: { kind: "embedder", encoder: spec }, seed: 0, device: context.device, weights });
    return {
      width: spec.width,
      async embed(texts, { signal }) {
        const rows = await subwords.tokenizeTexts(textsOf(texts), maxTokens);
        return host.call("embed", { tokens: packTokens(rows), precision: context.precision }, { signal });
      },
      [Symbol.asyncDispose]: () => host[Symbol.asyncDispose](),
    };
  });
}
