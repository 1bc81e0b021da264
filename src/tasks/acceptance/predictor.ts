import { join } from "node:path";
import { PatentlabError } from "../../errors.js";
import { sigmoid } from "../../metrics/log-odds.js";
import type { Explanation, RunContext } from "../../models/model.js";
import { readStored } from "../../workspace/stored.js";
import { inputsOf, type Submitted } from "../dataset/submissions.js";
import { loadWeights } from "../saved/load-weights.js";
import type { ClassWords, Predicted, Predictor, Saved } from "../task.js";
import type { AcceptanceTypes } from "./acceptance.js";
import { type BaselineScorers, loadBaselines, outcomesOf } from "./baselines.js";
import { CALIBRATION_FILE, calibrationSchema, Scorer } from "./scorer.js";

export interface AcceptancePrediction extends Predicted {
  /** The share of similar filings that were eventually granted, often with narrower claims. It is not legal advice. */
  probability: number;
  /** Under `over`: the likely art units or examiners, each with its chance and with the odds if it comes about. */
  assignments?: { label: string; name?: string; share: number; probability: number }[];
}

/** `baseline`, `score` and each effect are in log odds of a grant. Contributions come strongest first. */
export interface ExplainedAcceptance extends AcceptancePrediction, Explanation {}

const LABELS = ["REJECTED", "ACCEPTED"];

async function wordsOf({ model, calibration }: Scorer, count: number, only: string | undefined): Promise<ClassWords[]> {
  const labels = [1, 0].filter((label) => LABELS[label] === (only?.toUpperCase() ?? LABELS[label]));
  if (labels.length === 0)
    throw new PatentlabError("usage", `The model has no label "${only}". Give ${LABELS.join(" or ")}.`);
  const classes: ClassWords[] = [];
  for (const label of labels) {
    const words = await model.topWords!(label, count);
    classes.push({
      label: LABELS[label]!,
      words: words.map((word) => ({ ...word, weight: calibration.line.slope * word.weight })),
    });
  }
  return classes;
}

export async function openPredictor(
  { path, info, familiarity }: Saved<AcceptanceTypes>,
  context: RunContext,
): Promise<Predictor<AcceptanceTypes>> {
  const { settings, recipe } = info;
  const calibration = await readStored(join(path, CALIBRATION_FILE), calibrationSchema);
  const model = await loadWeights(path, info, context);
  const scorer = new Scorer(model, calibration, settings.meta);
  let baselines: BaselineScorers | undefined;

  function answer({ id, application }: Submitted, probability: number): AcceptancePrediction {
    const decision = application.decision ?? application.published_decision;
    const isStranger = (application.continuation || decision?.startsWith("CONT-")) && !recipe.continuations;
    return {
      id,
      probability,
      ...(isStranger && { warnings: ["It is a continuation, and the model learned from none."] }),
    };
  }

  return {
    async predict(batch, monitor) {
      const applications = batch.map(({ application }) => application);
      const probabilities = await scorer.probabilities(
        inputsOf(applications, settings.text, familiarity.examiners),
        monitor,
      );
      return batch.map((submitted, row) => answer(submitted, probabilities[row]!));
    },
    async explain(submitted, { method }) {
      const input = inputsOf([submitted.application], settings.text, familiarity.examiners);
      const explanation = await scorer.explain(input, method);
      const contributions = explanation.contributions
        .filter(({ effect }) => effect !== 0)
        .sort((a, b) => Math.abs(b.effect) - Math.abs(a.effect));
      return { ...answer(submitted, sigmoid(explanation.score)), ...explanation, contributions };
    },
    topWords: model.topWords && ((count, label) => wordsOf(scorer, count, label)),
    async outcomesOf(part, monitor) {
      baselines ??= await loadBaselines(path);
      return outcomesOf(part, scorer, baselines, monitor);
    },
    [Symbol.asyncDispose]: () => scorer[Symbol.asyncDispose](),
  };
}
