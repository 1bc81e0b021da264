// What the tasks that rank many labels share. They differ only in what the labels are.
import { join } from "node:path";
import type { LabelFacts } from "../../corpus/label-facts.js";
import { PatentlabError } from "../../errors.js";
import type { MetaField } from "../../features/inputs.js";
import { findEstimator } from "../../models/registry.js";
import { readStored } from "../../workspace/stored.js";
import { checkClassifier } from "../check-model.js";
import { selectCases } from "../dataset/cases.js";
import { defaultMeta } from "../dataset/choose-inputs.js";
import { type Demands, loadDataset } from "../dataset/load-dataset.js";
import { loadWeights } from "../saved/load-weights.js";
import type { Task, TaskContext } from "../task.js";
import type { Recipe } from "../train-options.js";
import {
  assess,
  compareOutcomes,
  findingsSchema,
  type Outcome,
  outcomeSchema,
  type PairedRanking,
  type RankingAssessment,
  type RankingFindings,
} from "./assess.js";
import {
  type ExplainedRanking,
  LABELS_FILE,
  labelsSchema,
  type RankingPrediction,
  rankingPredictor,
} from "./predictor.js";
import { trainRanking } from "./train-ranking.js";

export interface RankingTypes {
  /** An application's labels, the main one first. */
  label: string[];
  outcome: Outcome;
  findings: RankingFindings;
  assessment: RankingAssessment;
  difference: PairedRanking;
  prediction: RankingPrediction;
  explanation: ExplainedRanking;
}

export interface LabelKind extends Pick<Task<RankingTypes>, "options" | "labelling"> {
  /** The metadata that is known before the label is, and does not give it away. */
  meta: readonly MetaField[];
  facts(context: TaskContext): Promise<Map<string, LabelFacts>>;
}

const DEFAULT_MODEL = "ensemble";

async function demandsOf({ model = DEFAULT_MODEL, text }: Recipe, kind: LabelKind): Promise<Demands<string[]>> {
  const readsText = (await findEstimator(model)).text !== "none" && text?.length !== 0;
  const usual = model === DEFAULT_MODEL ? (["title", "abstract", "claims"] as const) : (["title", "abstract"] as const);
  return {
    text: readsText ? [usual, ["title", "claims"], ["title", "description"]] : [],
    lacksText: "The cohort has too little text to learn from. Import some, or give --text none and --meta.",
    meta: (filings) => (readsText ? [] : defaultMeta(filings).filter((field) => kind.meta.includes(field))),
  };
}

export function rankingTask(kind: LabelKind): Task<RankingTypes> {
  return {
    defaultModel: DEFAULT_MODEL,
    options: ["balance", "calibrate", ...kind.options],
    findingsSchema,
    outcomeSchema,
    check(recipe) {
      const { task, meta = [], conditional, balance } = recipe;
      const telling = [...meta, ...(conditional ? ["class" as const] : [])].find((field) => !kind.meta.includes(field));
      if (telling)
        throw new PatentlabError(
          "usage",
          `The ${telling} field would give the ${task} away. Choose --meta from: ${kind.meta.join(", ")}.`,
        );
      if (balance === "cut")
        throw new PatentlabError(
          "usage",
          "--balance cut would leave every label as few rows as the rarest has. Use --balance sample.",
        );
      return checkClassifier(recipe.model ?? DEFAULT_MODEL, recipe);
    },
    labelling: kind.labelling,
    async loadDataset(corpus, recipe, textFile, monitor) {
      const cases = await selectCases(corpus, recipe.cohort ?? {}, kind.labelling(recipe), monitor);
      return loadDataset(corpus, recipe, cases, await demandsOf(recipe, kind), textFile, monitor);
    },
    fit: async (recipe, dataset, folder, context) =>
      trainRanking(recipe.model ?? DEFAULT_MODEL, recipe, dataset, await kind.facts(context), folder, context),
    async open({ path, info, familiarity }, context) {
      const labels = await readStored(join(path, LABELS_FILE), labelsSchema);
      return rankingPredictor(await loadWeights(path, info, context), labels, info.settings, familiarity.examiners);
    },
    assess: (outcomes, { commonest }) => assess(outcomes, commonest),
    compare: compareOutcomes,
  };
}
