import * as z from "zod";
import { describeCohort } from "../corpus/cohort.js";
import { PatentlabError } from "../errors.js";
import { META_FIELDS, type MetaField } from "../features/inputs.js";
import { mean } from "../metrics/intervals.js";
import { findEstimator } from "../models/registry.js";
import { SECTIONS, type Section } from "../patent/application.js";
import type { ModelInfo } from "../tasks/saved/manifest.js";
import { DEFAULT_SEED } from "../tasks/train-options.js";
import { validateOptions } from "../validate.js";
import {
  BALANCED_NOTE,
  MEASURE_NAMES,
  MEASURES,
  type Measure,
  pick,
  type Scores,
  scoresOf,
} from "./acceptance-scores.js";
import { type ExperimentOptions, Experiments, tuningFor } from "./experiments.js";
import { barsOf, type Cell, drawable, isMeasured, type Missing, type Study } from "./study.js";

export interface AblationOptions extends ExperimentOptions {
  /** Default: `bernoulli-nb`, `tfidf` and `ensemble`. */
  models?: string[];
  /** Each is a column. Default: the abstract, the claims, and no text. */
  texts?: Section[][];
  /** Each is a row for every model that can read it. Default: the report's four. */
  metas?: MetaField[][];
  /** How many seeds, counted from `seed`. Default: 3. */
  seeds?: number;
  split?: "random" | "time";
  testFrom?: number;
}

const optionsSchema = z.object({
  models: z.array(z.string()).min(1).default(["bernoulli-nb", "tfidf", "ensemble"]),
  texts: z
    .array(z.array(z.enum(SECTIONS)))
    .min(1)
    .default([["abstract"], ["claims"], []]),
  metas: z
    .array(z.array(z.enum(META_FIELDS)))
    .min(1)
    .default([[], ["examiner"], ["examiner", "year"], ["examiner", "year", "examiner-rate"]]),
  seeds: z.int().min(1).max(100).default(3),
  seed: z.int().default(DEFAULT_SEED),
  split: z.enum(["random", "time"]).optional(),
  testFrom: z.int().optional(),
});

/** Each seed draws its own test rows from the same cohort, so the mean is given no narrower an interval than one seed's. */
function overSeeds(runs: readonly (Scores | Missing)[] | undefined, measure: Measure): Cell {
  const cells = runs?.map((run) => pick(run, measure)) ?? [null];
  const all = cells.filter(isMeasured);
  if (all.length < cells.length) return cells.find((cell) => !isMeasured(cell)) ?? null;
  const of = (key: "value" | "low" | "high" | "rows"): number => mean(all.map((cell) => cell[key]));
  return { value: of("value"), low: of("low"), high: of("high"), rows: Math.round(of("rows")) };
}

const listed = (names: readonly string[], none: string): string => names.join(" + ") || none;

/**
 * Acceptance models by sections by metadata, over several seeds.
 *
 * @example
 * const study = await studyAblation({ models: ["distilbert"], texts: [["abstract"], ["claims"]] });
 */
export async function studyAblation(options: AblationOptions = {}): Promise<Study> {
  const { models, texts, metas, seeds: count, seed: first, ...splitting } = validateOptions(optionsSchema, options);
  const estimators = await Promise.all(models.map(findEstimator));
  const experiments = await Experiments.open(options);
  const seeds = Array.from({ length: count }, (_, index) => first + index);
  const rows: { model: string; meta: string; runs: ((Scores | Missing)[] | undefined)[] }[] = [];
  for (const [index, model] of models.entries()) {
    const estimator = estimators[index]!;
    for (const meta of metas.filter((fields) => fields.every((field) => estimator.meta.includes(field)))) {
      const row: (typeof rows)[number] = { model, meta: listed(meta, "none"), runs: [] };
      for (const text of texts) {
        const canRead = text.length > 0 ? estimator.text !== "none" : estimator.text !== "required" && meta.length > 0;
        const runs = [];
        for (const seed of canRead ? seeds : []) {
          const recipe = {
            task: "acceptance" as const,
            model,
            text,
            meta,
            seed,
            cohort: options.cohort,
            ...splitting,
            ...(await tuningFor(model, options, models)),
          };
          const title = `${model} on ${[...text, ...meta].join(", ")} with seed ${seed}`;
          runs.push(
            await experiments.run(title, recipe, "test", async (info) =>
              scoresOf((info as ModelInfo<"acceptance">).scores!),
            ),
          );
        }
        row.runs.push(canRead ? runs : undefined);
      }
      if (row.runs.some(Boolean)) rows.push(row);
    }
  }
  if (rows.length === 0)
    throw new PatentlabError(
      "usage",
      "None of these models can read these sections and fields. Add --meta none, or another model.",
    );

  const names = texts.map((text) => listed(text, "no text"));
  const heads = [{ title: "Model" }, { title: "Metadata" }];
  return {
    kind: "ablation",
    title: "Ablation of models, sections and metadata",
    cohort: describeCohort(options.cohort ?? {}),
    generated: experiments.generated,
    tables: [
      ...MEASURE_NAMES.map((measure) => ({
        id: measure,
        title: `${MEASURES[measure].title} on held-out applications, mean of ${count} ${count === 1 ? "seed" : "seeds"}`,
        columns: [...heads, ...names.map((title) => ({ ...MEASURES[measure], title }))],
        rows: rows.map(({ model, meta, runs }) => [model, meta, ...runs.map((own) => overSeeds(own, measure))]),
      })),
      {
        id: "seeds",
        title: "Each seed",
        columns: [...heads, { title: "Text" }, { title: "Seed" }, ...Object.values(MEASURES)],
        rows: rows.flatMap(({ model, meta, runs }) =>
          runs.flatMap((own = [], column) =>
            own.map((run, index) => [
              model,
              meta,
              names[column]!,
              seeds[index]!,
              ...MEASURE_NAMES.map((measure) => pick(run, measure)),
            ]),
          ),
        ),
      },
    ],
    charts: drawable([
      {
        id: "auc",
        title: "AUC by model, metadata and text",
        kind: "intervals",
        category: "",
        value: { label: "AUC on held-out applications" },
        reference: 0.5,
        bars: rows.flatMap(({ model, meta, runs }) =>
          runs.flatMap((own, column) =>
            barsOf(names[column]!, [[meta === "none" ? model : `${model} + ${meta}`, overSeeds(own, "auc")]]),
          ),
        ),
      },
    ]),
    notes: [
      "An interval is the mean of the seeds' own. A blank cell is one that the model cannot read.",
      BALANCED_NOTE,
    ],
  };
}
