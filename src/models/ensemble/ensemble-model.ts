import { mkdir, writeFile } from "node:fs/promises";
import { join } from "node:path";
import * as z from "zod";
import type { Inputs } from "../../features/inputs.js";
import { logOddsOf, logProbabilitiesOf } from "../../metrics/log-odds.js";
import { SECTIONS } from "../../patent/application.js";
import type { Monitor } from "../../progress.js";
import { merged, mergedWords, scaled } from "../contributions.js";
import { NEURAL_FOLDER } from "../encoder-member.js";
import type { EpochScores, ExplainOptions, Explanation, Model, WordWeight } from "../model.js";
import { type Stack, stackSchema } from "../stack/stack.js";
import { type Blend, blendSchema, STACK_ALONE } from "./blend.js";
import { type ClaimsMember, claimsStateSchema } from "./claims-member.js";
import type { Member } from "./member.js";
import { type MetadataMember, metadataStateSchema } from "./metadata-member.js";
import { type SimilarityMember, similarityStateSchema } from "./similarity-member.js";
import type { TextMember } from "./text-member.js";

export const ENSEMBLE_FILE = "ensemble.json";

export const ensembleSchema = z.object({
  version: z.literal(1),
  /** Each is saved in the folder `SECTION-NAME`. */
  texts: z.array(z.object({ section: z.enum(SECTIONS), name: z.enum(["tfidf", "bernoulli-nb"]) })),
  claims: claimsStateSchema.nullable(),
  similarity: similarityStateSchema.nullable(),
  metadata: metadataStateSchema,
  stack: stackSchema,
  blend: blendSchema.nullable(),
});

export interface EnsembleParts {
  texts: readonly TextMember[];
  claims: ClaimsMember | undefined;
  similarity: SimilarityMember | undefined;
  metadata: MetadataMember;
  /** Over the columns of the members above, in that order. */
  stack: Stack;
  neural: { model: Model; blend: Blend } | undefined;
}

export class EnsembleModel implements Model {
  readonly #parts: EnsembleParts;
  readonly #members: readonly Member[];
  readonly #blend: Blend;

  constructor(parts: EnsembleParts) {
    this.#parts = parts;
    this.#members = [...parts.texts, parts.claims, parts.similarity, parts.metadata].flatMap((member) => member ?? []);
    this.#blend = parts.neural?.blend ?? STACK_ALONE;
  }

  /** The weight of each text model's log odds, and of the encoder's. */
  get details(): Record<string, number> {
    const { texts, stack, neural } = this.#parts;
    const { weights, scales } = stack.parameters;
    const entries = texts.map(({ section, name }, j) => [`${section} ${name} weight`, weights[j]! / scales[j]!]);
    return Object.fromEntries(neural ? [...entries, ["encoder weight", neural.blend.neural]] : entries);
  }

  get history(): readonly EpochScores[] | undefined {
    return this.#parts.neural?.model.history;
  }

  async #columns(inputs: Inputs, monitor: Monitor): Promise<Float64Array[]> {
    const columns: Float64Array[] = [];
    for (const member of this.#members) columns.push(...(await member.values(inputs, monitor)));
    return columns;
  }

  async predict(inputs: Inputs, monitor: Monitor = {}): Promise<Float64Array> {
    const { stack, neural } = this.#parts;
    const scores = stack.predict(await this.#columns(inputs, monitor), inputs.filings.length);
    if (!neural) return logProbabilitiesOf(scores);
    const { blend } = neural;
    const others = logOddsOf(await neural.model.predict(inputs, monitor));
    return logProbabilitiesOf(
      scores.map((score, row) => blend.constant + blend.stack * score + blend.neural * others[row]!),
    );
  }

  async explain(input: Inputs, { label, method }: ExplainOptions): Promise<Explanation> {
    const { stack, neural } = this.#parts;
    const blend = this.#blend;
    const columns = await this.#columns(input, {});
    const values = columns.map((column) => column[0]!);
    const form = stack.formFor(values);
    const terms = values.map((value, j) =>
      Number.isNaN(value)
        ? undefined
        : { slope: blend.stack * form.slopes[j]!, value, mean: stack.parameters.means[j]! },
    );
    const result: Explanation = {
      method: "exact",
      baseline: blend.constant + blend.stack * form.intercept,
      score: blend.constant + blend.stack * stack.predict(columns, 1)[0]!,
      contributions: [],
    };
    for (const member of this.#members) {
      const { constant, contributions } = await member.explain(input, terms.splice(0, member.columns.length));
      result.baseline += constant;
      result.contributions = result.contributions.concat(contributions);
    }
    if (neural && blend.neural > 0) {
      const other = await neural.model.explain(input, { label: 1, method });
      result.method = other.method;
      result.baseline += blend.neural * other.baseline;
      result.score += blend.neural * other.score;
      result.contributions = result.contributions.concat(scaled(other.contributions, blend.neural));
    }
    const sign = label === 1 ? 1 : -1;
    const contributions = scaled(merged(result.contributions), sign);
    return { method: result.method, baseline: sign * result.baseline, score: sign * result.score, contributions };
  }

  /** Each text model's own top words, scaled by its weight in the stack. */
  async topWords(label: number, count: number): Promise<WordWeight[]> {
    const { weights, scales } = this.#parts.stack.parameters;
    const lists = [];
    for (const [j, { model }] of this.#parts.texts.entries()) {
      const scale = (this.#blend.stack * weights[j]!) / scales[j]!;
      if (scale > 0) lists.push({ words: (await model.topWords?.(label, 10 * count)) ?? [], scale });
    }
    return mergedWords(lists, count);
  }

  async save(folder: string): Promise<void> {
    const { texts, claims, similarity, metadata, stack, neural } = this.#parts;
    const folders = texts.map(({ section, name, model }): [string, Model] => [`${section}-${name}`, model]);
    if (neural) folders.push([NEURAL_FOLDER, neural.model]);
    for (const [name, model] of folders) {
      await mkdir(join(folder, name));
      await model.save(join(folder, name));
    }
    await similarity?.save(folder);
    const saved = {
      version: 1,
      texts: texts.map(({ section, name }) => ({ section, name })),
      claims: claims?.state ?? null,
      similarity: similarity?.state ?? null,
      metadata: metadata.state,
      stack: stack.parameters,
      blend: neural?.blend ?? null,
    };
    await writeFile(join(folder, ENSEMBLE_FILE), JSON.stringify(saved));
  }

  async [Symbol.asyncDispose](): Promise<void> {
    for (const { model } of this.#parts.texts) await model[Symbol.asyncDispose]();
    await this.#parts.neural?.model[Symbol.asyncDispose]();
  }
}
