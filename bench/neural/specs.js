// A workload's network, and the arithmetic that it asks for.
import { parseEncoderConfig } from "../../dist/models/encoder/config.js";
import { parseT5Config } from "../../dist/models/writer/t5-config.js";

export function specOf({ kind, config, maskId }) {
  if (config.model_type === "t5") return parseT5Config(JSON.stringify(config), "config.json");
  const encoder = parseEncoderConfig(JSON.stringify(config), "config.json");
  if (kind === "embed") return { kind: "embedder", encoder };
  if (kind === "masked") return { kind: "masked-language", encoder, maskId };
  return { kind: "classifier", text: encoder, fields: [], embeddingWidth: 1, mlpWidth: 1, classCount: 2 };
}

function encoderProducts({ width, feedForwardWidth, layers, windows, vocabulary }, kind, length) {
  // A classifier's last layer is needed for one token alone, which is next to nothing.
  const needed = kind === "classify" || kind === "predict" ? layers - 1 : layers;
  const span = Math.min(length, windows?.[0] ?? length);
  const head = kind === "masked" ? 0.15 * width * (width + vocabulary) : 0;
  return length * (needed * width * (4 * width + 2 * feedForwardWidth + 2 * span) + head);
}

function t5Products({ width, feedForwardWidth, encoderLayers, decoderLayers, vocabulary }, source, target) {
  const encoder = source * (4 * width + 2 * feedForwardWidth + 2 * source);
  const decoder = target * (6 * width + 2 * feedForwardWidth + 2 * (source + target)) + 2 * source * width;
  return width * (encoderLayers * encoder + decoderLayers * decoder + target * vocabulary);
}

/** The floating-point operations of the matrix products that the result depends on. Unknown for generation. */
export function flopsOf(work) {
  const { kind, sources, targets } = work;
  if (kind === "generate") return undefined;
  const spec = specOf(work);
  const products = sources.map(({ length }, row) =>
    targets ? t5Products(spec, length, targets[row].length) : encoderProducts(spec.text ?? spec.encoder, kind, length),
  );
  const passes = kind === "predict" || kind === "embed" ? 1 : 3;
  return 2 * passes * products.reduce((sum, count) => sum + count);
}
