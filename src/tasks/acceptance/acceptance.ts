// Whether an application will be granted.

import { plural } from "../../format.js";
import type { PairedScores } from "../../metrics/paired.js";
import type { Estimator } from "../../models/model.js";
import { findEstimator } from "../../models/registry.js";
import { checkClassifier } from "../check-model.js";
import { selectCases } from "../dataset/cases.js";
import { defaultMeta, USUAL_SECTIONS } from "../dataset/choose-inputs.js";
import { type Demands, loadDataset } from "../dataset/load-dataset.js";
import type { Task } from "../task.js";
import type { Recipe } from "../train-options.js";
import { type Assessment, assess, compareOutcomes, type Outcome, outcomeSchema } from "./assess.js";
import { type AcceptanceFindings, findingsSchema } from "./findings.js";
import { acceptanceLabelling, dealWithCensoring, type Granted } from "./labels.js";
import { type AcceptancePrediction, type ExplainedAcceptance, openPredictor } from "./predictor.js";
import { trainAcceptance } from "./train-acceptance.js";

export interface AcceptanceTypes {
  label: Granted;
  outcome: Outcome;
  findings: AcceptanceFindings;
  assessment: Assessment;
  difference: PairedScores;
  prediction: AcceptancePrediction;
  explanation: ExplainedAcceptance;
}

const DEFAULT_MODEL = "ensemble";

function demandsOf({ model = DEFAULT_MODEL, with: member }: Recipe, estimator: Estimator): Demands<Granted> {
  const isDefault = model === DEFAULT_MODEL;
  const lacksText = `The cohort has too little text for ${member ?? model}. Import some, or use --model ${DEFAULT_MODEL}, which can do with metadata.`;
  return {
    text:
      estimator.text === "none"
        ? []
        : [...(isDefault ? [] : [["abstract"] as const]), USUAL_SECTIONS, ["title", "description"]],
    lacksText: isDefault && !member ? undefined : lacksText,
    meta(filings) {
      const present = defaultMeta(filings);
      if (isDefault) return present;
      if (estimator.text !== "none") return [];
      return present.includes("examiner") ? [...present, "examiner-rate"] : present;
    },
    faultOfCohort(cases) {
      const { label } = cases[0]!;
      if (cases.some((other) => other.label !== label)) return undefined;
      const all = plural(cases.length, `${label ? "accepted" : "rejected"} application`);
      return `has one class only: ${all}. Widen it to take in both outcomes.`;
    },
    needOfTraining: (cases) =>
      [0, 1].some((label) => cases.filter((row) => row.label === label).length < 2) ? "two of each outcome" : undefined,
  };
}

export const acceptance: Task<AcceptanceTypes> = {
  defaultModel: DEFAULT_MODEL,
  options: ["balance", "mature", "continuations", "calibrate"],
  findingsSchema,
  outcomeSchema,
  check: (recipe) => checkClassifier(recipe.model ?? DEFAULT_MODEL, recipe),
  labelling: acceptanceLabelling,
  async loadDataset(corpus, recipe, textFile, monitor) {
    const decided = await selectCases(corpus, recipe.cohort ?? {}, acceptanceLabelling(recipe), monitor);
    const cases = await dealWithCensoring(corpus, recipe, decided, monitor);
    const demands = demandsOf(recipe, await findEstimator(recipe.model ?? DEFAULT_MODEL));
    return loadDataset(corpus, recipe, cases, demands, textFile, monitor);
  },
  fit: (recipe, dataset, folder, context) =>
    trainAcceptance(recipe.model ?? DEFAULT_MODEL, recipe, dataset, folder, context),
  open: openPredictor,
  assess: (outcomes, { grantRate }) => assess(outcomes, grantRate),
  compare: compareOutcomes,
};
