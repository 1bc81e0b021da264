// Masked language modelling: adapting an encoder to patent text.
import { mkdir } from "node:fs/promises";
import { join } from "node:path";
import { PatentlabError } from "../../errors.js";
import type { EncoderName } from "../../models/encoder/backbones.js";
import { TRAINING_OPTIONS } from "../../models/encoder/encoders.js";
import { LanguageModel, MASK, type TokenGuess, type TokenSurprise } from "../../models/language/language-model.js";
import type { ModelSettings } from "../../models/model.js";
import { ENCODER_NAMES } from "../../models/registry.js";
import { type Monitor, note } from "../../progress.js";
import { checkTextModel } from "../check-model.js";
import { type Labelling, selectCases } from "../dataset/cases.js";
import { ExaminerDirectory } from "../dataset/filing.js";
import { loadDataset } from "../dataset/load-dataset.js";
import { describeTraining, type Part, settingsOf } from "../dataset/parts.js";
import { inputsOf, type Submitted, sectionText, type Unscored } from "../dataset/submissions.js";
import { WEIGHTS_FOLDER } from "../saved/backbone.js";
import type { Predicted, Predictor, Task } from "../task.js";
import type { Recipe } from "../train-options.js";
import {
  assess,
  compareOutcomes,
  findingsSchema,
  type LanguageAssessment,
  type LanguageFindings,
  type Outcome,
  outcomeSchema,
  type PairedLanguage,
  scoreOutcomes,
} from "./assess.js";

/** A text with `[MASK]` or `<mask>` in it gets `fills`, and any other its `perplexity`. */
export interface LanguagePrediction extends Predicted {
  perplexity?: number;
  /** For each mask in turn, the likeliest tokens. */
  fills?: TokenGuess[][];
}

export interface ExplainedLanguage extends Predicted {
  /** Over every token of the first section that it reads, each hidden in turn. */
  perplexity: number;
  /** Least expected first. */
  tokens: TokenSurprise[];
}

export interface LanguageTypes {
  label: null;
  outcome: Outcome;
  findings: LanguageFindings;
  assessment: LanguageAssessment;
  difference: PairedLanguage;
  prediction: LanguagePrediction;
  explanation: ExplainedLanguage;
}

// The paper's.
const DEFAULT_MODEL = "distilroberta";
/** An explanation costs seven passes, so it reads only the start of a text. */
const EXPLAINED_CHARACTERS = 6000;
const NO_TOKEN = "Its text holds nothing that the model can read.";

const labelling = (): Labelling<null> => ({ labelOf: () => ({ label: null }) });
const nameOf = ({ model = DEFAULT_MODEL }: Pick<Recipe, "model">): EncoderName => model as EncoderName;

async function outcomesOf(model: LanguageModel, { cases, inputs }: Part<null>, monitor: Monitor): Promise<Outcome[]> {
  const { losses, counts, hits } = await model.score(inputs, monitor);
  return cases.map(({ id, filing }, row) => ({
    id,
    year: filing.year,
    tokens: counts[row]!,
    loss: losses[row]!,
    hits: hits[row]!,
  }));
}

function predictorOf(model: LanguageModel, { text: sections }: ModelSettings): Predictor<LanguageTypes> {
  const textsOf = ({ application }: Submitted): string[] =>
    sections.map((section) => sectionText(application, section)).filter(Boolean);
  return {
    async predict(batch, monitor) {
      const results: (LanguagePrediction | Unscored)[] = [];
      for (const submitted of batch) {
        const { id, application } = submitted;
        const text = textsOf(submitted).join("\n");
        if (text.search(MASK) >= 0) {
          results.push({ id, fills: await model.fill(text, monitor) });
          continue;
        }
        const { losses, counts } = await model.score(
          inputsOf([application], sections, new ExaminerDirectory()),
          monitor,
        );
        results.push(counts[0] ? { id, perplexity: Math.exp(losses[0]! / counts[0]) } : { id, error: NO_TOKEN });
      }
      return results;
    },
    async explain(submitted) {
      const tokens = await model.surprises(textsOf(submitted)[0]!.slice(0, EXPLAINED_CHARACTERS));
      if (tokens.length === 0) throw new PatentlabError("input", `${submitted.id}: ${NO_TOKEN}`);
      const loss = tokens.reduce((sum, { probability }) => sum - Math.log(probability), 0) / tokens.length;
      return {
        id: submitted.id,
        perplexity: Math.exp(loss),
        tokens: tokens.sort((a, b) => a.probability - b.probability),
      };
    },
    outcomesOf: (part, monitor) => outcomesOf(model, part, monitor),
    [Symbol.asyncDispose]: () => model[Symbol.asyncDispose](),
  };
}

async function save(model: LanguageModel, folder: string): Promise<void> {
  await mkdir(join(folder, WEIGHTS_FOLDER));
  await model.save(join(folder, WEIGHTS_FOLDER));
}

export const language: Task<LanguageTypes> = {
  defaultModel: DEFAULT_MODEL,
  options: [],
  findingsSchema,
  outcomeSchema,
  async check(recipe) {
    checkTextModel(nameOf(recipe), ENCODER_NAMES, recipe, TRAINING_OPTIONS);
    return { needsRuntime: true };
  },
  labelling,
  async loadDataset(corpus, recipe, textFile, monitor) {
    const cases = await selectCases(corpus, recipe.cohort ?? {}, labelling(), monitor);
    const text = [["claims"], ["abstract"], ["description"]] as const;
    return loadDataset(
      corpus,
      recipe,
      cases,
      { text, lacksText: "The cohort has too little text to learn from. Import some." },
      textFile,
      monitor,
    );
  },
  async fit(recipe, dataset, folder, context) {
    const { train, validation, test } = dataset;
    const settings = settingsOf(recipe, dataset);
    note(context, describeTraining(nameOf(recipe), dataset));
    await using model = await LanguageModel.open(nameOf(recipe), settings, context);
    const before = await outcomesOf(model, test, context);
    const learned = await model.fit(train.inputs, validation.inputs, settings, context);
    const outcomes = await outcomesOf(model, test, context);
    await save(model, folder);
    const findings =
      outcomes.length > 0
        ? { scores: scoreOutcomes(outcomes), baselines: { backbone: scoreOutcomes(before) } }
        : { scores: null, baselines: null };
    return { settings, ...learned, outcomes, findings };
  },
  async adopt(recipe, settings, folder, context) {
    await using model = await LanguageModel.open(nameOf(recipe), settings, context);
    await save(model, folder);
    return { scores: null, baselines: null };
  },
  open: async ({ path, info }, context) =>
    predictorOf(
      await LanguageModel.open(nameOf(info), info.settings, context, join(path, WEIGHTS_FOLDER)),
      info.settings,
    ),
  assess,
  compare: compareOutcomes,
};
