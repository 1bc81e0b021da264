// An encoder is too costly to cross-fit, so it cannot join the stack. It learns from the training rows alone, and the
// validation rows then decide how much of what it says, beyond what the stack already knows, is added to the stack.
import * as z from "zod";
import { mean } from "../../metrics/intervals.js";
import { dot } from "../../metrics/vectors.js";
import { fitBlockLogistic } from "../stack/block-logistic.js";

/** The log odds as `constant + stack × the stack's + neural × the encoder's`. */
export const blendSchema = z.object({ constant: z.number(), stack: z.number(), neural: z.number() });

export type Blend = z.infer<typeof blendSchema>;

export const STACK_ALONE: Blend = { constant: 0, stack: 1, neural: 0 };

export function fitBlend(stack: Float64Array, neural: Float64Array, labels: Int32Array): Blend {
  const [stackMean, neuralMean] = [mean(stack), mean(neural)];
  const centred = stack.map((score) => score - stackMean);
  const overlap = dot(centred, neural) / dot(centred, centred) || 0;
  const news = neural.map((score, row) => score - neuralMean - overlap * centred[row]!);
  const spread = Math.sqrt(dot(news, news) / news.length);
  if (!(spread > 1e-9)) return STACK_ALONE;

  const values = news.map((value) => value / spread);
  const weight = fitBlockLogistic([{ values, block: "neural", nonNegative: true }], labels, stack).weights[0]! / spread;
  return { constant: weight * (overlap * stackMean - neuralMean), stack: 1 - weight * overlap, neural: weight };
}
