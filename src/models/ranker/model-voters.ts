// Whole models as voters: their log probabilities are the vote.
import { mkdir } from "node:fs/promises";
import { join } from "node:path";
import type { Examples } from "../../features/inputs.js";
import { selectExamples } from "../../features/inputs.js";
import { Spool } from "../../features/spool.js";
import { scaled } from "../contributions.js";
import { NEURAL_FOLDER } from "../encoder-member.js";
import type { FitContext, Model, ModelSettings } from "../model.js";
import { SparseModel } from "../sparse/sparse-model.js";
import { TfidfTrainer } from "../sparse/tfidf.js";
import { TrainingSet } from "../sparse/training-set.js";
import type { Voter } from "./voter.js";

const TFIDF_FOLDER = "tfidf";
/** The weight of the vote makes up for a C that is off, so none is searched for. */
const C = 10;
const TOLERANCE = 0.1;

function voterOf(model: Model, name: string, explain: Voter["explain"]): Voter {
  return {
    votes: [name],
    scores: async (inputs, { signal }) => [await model.predict(inputs, { signal })],
    explain,
    async save(folder) {
      await mkdir(join(folder, name));
      await model.save(join(folder, name));
    },
  };
}

/** Its words lose their sections, so that they add up with those of the class centres. */
function tfidfVoter(model: SparseModel): Voter {
  return {
    ...voterOf(model, TFIDF_FOLDER, async (input, { label, rivalShares, weights }) =>
      scaled(model.contributions(input, label, rivalShares), weights[0]!).map(({ section, ...part }) => part),
    ),
    topWords: async (label, count, [scale]) =>
      (await model.topWords(label, count)).map(({ word, weight }) => ({ word, weight: scale! * weight })),
  };
}

export async function fitTfidfVoter(examples: Examples, settings: ModelSettings, context: FitContext): Promise<Voter> {
  using spool = new Spool(context.folder);
  const set = new TrainingSet(examples, selectExamples(examples, []), settings.balance, false);
  const counts = await set.countTerms(settings.text, true, spool, context);
  const trainer = await TfidfTrainer.prepare(set, counts, settings, spool, context);
  return tfidfVoter(await trainer.fitAt(C, TOLERANCE, context));
}

export async function loadTfidfVoter(folder: string, { text }: ModelSettings): Promise<Voter> {
  return tfidfVoter(await SparseModel.load(join(folder, TFIDF_FOLDER), "tfidf", text));
}

/** The network's attributions are to its own log odds. What they leave of the vote's effect is given as one part. */
export function encoderVoter(model: Model): Voter {
  return voterOf(model, NEURAL_FOLDER, async (input, { label, method, weights, effects }) => {
    if (weights[0] === 0) return [];
    const words = scaled((await model.explain(input, { label, method })).contributions, weights[0]!);
    const rest = words.reduce((left, { effect }) => left - effect, effects[0]!);
    return [
      ...words.map(({ section, ...part }) => part),
      { kind: "similarity", name: "the encoder's other evidence", effect: rest },
    ];
  });
}
