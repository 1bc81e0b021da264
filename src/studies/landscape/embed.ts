import { textsOf } from "../../features/texts.js";
import type { RunContext } from "../../models/model.js";
import { startStep } from "../../progress.js";
import { hashToUnit } from "../../random.js";
import { TermSpace } from "../../search/term-space.js";
import { embeddedText } from "../../search/update-index.js";
import { backboneIn } from "../../tasks/saved/backbone.js";
import type { WorkspaceOptions } from "../../workspace/paths.js";

/** The encoder that needs no runtime. */
export const BY_WORDS = "words";

const WORD_WIDTH = 384;
const VOCABULARY = 30_000;
/** Each term is added at this many places, with random signs, which keeps cosines about as they are. */
const PLACES = 4;
const BATCH = 128;

async function projectWords(strings: readonly string[], context: RunContext): Promise<Float32Array[]> {
  const texts = { abstract: textsOf(strings) };
  const space = await TermSpace.fit(texts, ["abstract"], VOCABULARY, context);
  const draws = space.state.words.map((word) =>
    Array.from({ length: PLACES }, (_, seed) => Math.floor(2 * WORD_WIDTH * hashToUnit(seed, word))),
  );
  return Array.from(space.vectors(texts), ({ columns, values }) => {
    const vector = new Float32Array(WORD_WIDTH);
    for (const [i, term] of columns.entries())
      for (const draw of draws[term]!) vector[draw >> 1]! += ((draw & 1 ? 1 : -1) * values[i]!) / Math.sqrt(PLACES);
    return vector;
  });
}

export async function embedTexts(
  encoder: string,
  texts: readonly string[],
  context: RunContext & WorkspaceOptions,
): Promise<Float32Array[]> {
  if (encoder === BY_WORDS) return projectWords(texts, context);
  const { openEmbedder } = await import("../../models/encoder/embedder.js");
  await using embedder = await openEmbedder(backboneIn(context.workspace, encoder), context);
  const report = startStep(context, `Embedding with ${encoder}`, "applications", texts.length);
  const vectors: Float32Array[] = [];
  while (vectors.length < texts.length) {
    const batch = await embedder.embed(
      texts.slice(vectors.length, vectors.length + BATCH).map((text) => embeddedText([text])),
      context,
    );
    for (let at = 0; at < batch.length; at += embedder.width) vectors.push(batch.subarray(at, at + embedder.width));
    report(vectors.length);
  }
  return vectors;
}
