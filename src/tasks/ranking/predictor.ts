import * as z from "zod";
import type { LabelFacts } from "../../corpus/label-facts.js";
import { PatentlabError } from "../../errors.js";
import type { Inputs } from "../../features/inputs.js";
import type { Explanation, Model, ModelSettings } from "../../models/model.js";
import { inChunks } from "../../models/network/token-rows.js";
import { type Monitor, startStep } from "../../progress.js";
import { topScores } from "../../search/top-scores.js";
import type { ExaminerDirectory } from "../dataset/filing.js";
import { inputsOf } from "../dataset/submissions.js";
import { countSchema, estimateSchema } from "../saved/figures.js";
import type { Predicted, Predictor } from "../task.js";
import type { Outcome } from "./assess.js";
import { probabilitiesOf, scaleSchema } from "./label-scale.js";
import type { RankingTypes } from "./ranking-task.js";

export const LABELS_FILE = "labels.json";
const SHOWN = 10;

export const labelsSchema = z.object({
  version: z.literal(1),
  /** In the order of the model's classes, commonest first. */
  labels: z.array(
    z.object({
      label: z.string(),
      name: z.string().optional(),
      grantRate: estimateSchema.nullish(),
      decided: countSchema.optional(),
    }),
  ),
  scale: scaleSchema,
});

export type Labels = z.infer<typeof labelsSchema>;

export interface RankedLabel extends LabelFacts {
  label: string;
  probability: number;
  /** Set by a multi-label model on the labels that it would give. */
  chosen?: true;
}

export interface RankingPrediction extends Predicted {
  /** Best first: ten, or all if the model knows fewer. */
  labels: RankedLabel[];
}

/** `baseline`, `score` and each effect are in the model's log odds of `label` against the rest. Strongest first. */
export interface ExplainedRanking extends RankingPrediction, Explanation {
  label: string;
}

export function rankingPredictor(
  model: Model,
  { labels, scale }: Labels,
  { text }: ModelSettings,
  examiners: ExaminerDirectory,
): Predictor<RankingTypes> {
  const classes = new Map(labels.map(({ label }, k) => [label, k]));

  /** What `read` makes of each row's log probabilities. Few rows are held at once, since each has one for every label. */
  async function eachRow<T>(
    inputs: Inputs,
    monitor: Monitor,
    read: (scores: Float64Array, row: number) => T,
  ): Promise<T[]> {
    const report = startStep(monitor, "Scoring", "applications", inputs.filings.length);
    const results: T[] = [];
    for (const chunk of inChunks(inputs)) {
      const table = await model.predict(chunk, { signal: monitor.signal });
      for (let at = 0; at < table.length; at += labels.length)
        results.push(read(table.subarray(at, at + labels.length), results.length));
      report(results.length);
    }
    return results;
  }

  function ranked(scores: Float64Array): RankedLabel[] {
    const probabilities = probabilitiesOf(scores, scale);
    return topScores(scores, SHOWN, Number.NEGATIVE_INFINITY).map((k, place) => {
      const [{ label, ...facts }, probability] = [labels[k]!, probabilities[k]!];
      const isChosen = scale.membership && (place === 0 || probability >= scale.membership.threshold);
      return { label, probability, ...facts, ...(isChosen && { chosen: true }) };
    });
  }

  function classOf(label: string): number {
    const k = classes.get(label) ?? classes.get(label.toUpperCase());
    if (k !== undefined) return k;
    const examples = labels
      .slice(0, 3)
      .map((own) => own.label)
      .join(", ");
    throw new PatentlabError("usage", `The model has no label "${label}". Give one such as ${examples}.`);
  }

  return {
    predict(batch, monitor) {
      const inputs = inputsOf(
        batch.map(({ application }) => application),
        text,
        examiners,
      );
      return eachRow(inputs, monitor, (scores, row) => ({ id: batch[row]!.id, labels: ranked(scores) }));
    },
    async explain({ id, application }, { method, label: asked }) {
      const input = inputsOf([application], text, examiners);
      const best = ranked(await model.predict(input));
      const k = classOf(asked ?? best[0]!.label);
      const { contributions, ...explanation } = await model.explain(input, { label: k, method });
      const sorted = contributions
        .filter(({ effect }) => effect !== 0)
        .sort((a, b) => Math.abs(b.effect) - Math.abs(a.effect));
      return { id, labels: best, label: labels[k]!.label, ...explanation, contributions: sorted };
    },
    topWords:
      model.topWords &&
      (async (count, asked) => {
        const lists = [];
        for (const k of asked === undefined ? [...labels.keys()].slice(0, SHOWN) : [classOf(asked)])
          lists.push({ label: labels[k]!.label, words: await model.topWords!(k, count) });
        return lists;
      }),
    outcomesOf: ({ cases, inputs }, monitor) =>
      eachRow(inputs, monitor, (scores, row): Outcome => {
        const { id, label: all } = cases[row]!;
        const label = scale.membership ? all : all.slice(0, 1);
        const rankOf = (k: number): number =>
          scores.filter((score, j) => score > scores[k]! || (score === scores[k] && j <= k)).length;
        const ranks = label.flatMap((own) => (classes.has(own) ? rankOf(classes.get(own)!) : []));
        const given = ranked(scores).filter(({ chosen }, place) => chosen || place === 0);
        return { id, label, given: given.map((own) => own.label), rank: ranks.length > 0 ? Math.min(...ranks) : null };
      }),
    [Symbol.asyncDispose]: async () => model[Symbol.asyncDispose](),
  };
}
