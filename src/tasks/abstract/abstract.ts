// Writing an application's abstract from its claims or its description.
import { mkdir, open } from "node:fs/promises";
import { join } from "node:path";
import { PatentlabError } from "../../errors.js";
import { selectTexts, TextReader } from "../../features/texts.js";
import { overlapOf, type PairedOverlap } from "../../metrics/overlap/overlap.js";
import { TRAINING_OPTIONS } from "../../models/encoder/encoders.js";
import type { FitContext, ModelSettings } from "../../models/model.js";
import { type Pairs, T5Writer } from "../../models/writer/t5-writer.js";
import { type SentenceSource, sentenceSources, supportedShare } from "../../patent/abstract/support.js";
import type { Section } from "../../patent/application.js";
import { breathe, type Monitor, note, startStep } from "../../progress.js";
import { checkTextModel } from "../check-model.js";
import { type Labelling, selectCases } from "../dataset/cases.js";
import { leaveOut } from "../dataset/left-out.js";
import { loadDataset } from "../dataset/load-dataset.js";
import { describeTraining, type Part, settingsOf } from "../dataset/parts.js";
import { type Submitted, sectionText } from "../dataset/submissions.js";
import { WEIGHTS_FOLDER } from "../saved/backbone.js";
import type { Predicted, Predictor, Task } from "../task.js";
import {
  type AbstractAssessment,
  type AbstractFindings,
  assess,
  compareOutcomes,
  findingsSchema,
  type Outcome,
  outcomeSchema,
} from "./assess.js";
import { leadOf, networkInput, type Source, type Write, writeByRule, writeWith } from "./writers.js";

export interface AbstractPrediction extends Predicted {
  /** At most 150 words. */
  abstract: string;
}

export interface ExplainedAbstract extends AbstractPrediction {
  /** Where each sentence's wording comes from. */
  sentences: SentenceSource[];
}

export interface AbstractTypes {
  label: null;
  outcome: Outcome;
  findings: AbstractFindings;
  assessment: AbstractAssessment;
  difference: PairedOverlap;
  prediction: AbstractPrediction;
  explanation: ExplainedAbstract;
}

const DEFAULT_MODEL = "extractive";
const CHUNK_ROWS = 64;
const UNSCORED: AbstractFindings = { scores: null, baselines: null };

const labelling = (): Labelling<null> => ({ labelOf: () => ({ label: null }), target: "abstract" });

function* pairsIn({ cases, inputs, target }: Part<null>): Iterable<{ row: number; source: Source; reference: string }> {
  const sections = Object.keys(inputs.texts) as Section[];
  using references = new TextReader(target!);
  for (const row of cases.keys()) {
    const section = sections.find((own) => inputs.texts[own]!.lengths[row]! > 0)!;
    using reader = new TextReader(inputs.texts[section]!);
    yield { row, source: { section, text: reader.text(row) }, reference: references.text(row) };
  }
}

async function outcomesOf(write: Write, part: Part<null>, monitor: Monitor): Promise<Outcome[]> {
  const report = startStep(monitor, "Writing", "abstracts", part.cases.length);
  const outcomes: Outcome[] = [];
  const chunk = [];
  for (const pair of pairsIn(part)) {
    if (chunk.push(pair) < CHUNK_ROWS && pair.row < part.cases.length - 1) continue;
    const onProgress: Monitor["onProgress"] = (event) =>
      event.type === "progress" && report(outcomes.length + event.done);
    const written = await write(
      chunk.map(({ source }) => source),
      { signal: monitor.signal, onProgress },
    );
    for (const [i, { row, source, reference }] of chunk.splice(0).entries()) {
      const abstract = "abstract" in written[i]! ? written[i].abstract : "";
      outcomes.push({
        id: part.cases[row]!.id,
        abstract,
        overlap: overlapOf(reference, abstract),
        lead: overlapOf(reference, leadOf(source)),
      });
    }
    report(outcomes.length);
  }
  return outcomes;
}

/** What T5 learns from. A pair whose abstract has less than `grounded` of its wording from the source is left out. */
async function pairsToLearn(part: Part<null>, grounded: number, file: string, monitor: Monitor): Promise<Pairs> {
  const [rows, starts, lengths]: [number[], number[], number[]] = [[], [], []];
  await using output = await open(file, "w");
  let end = 0;
  for (const { row, source, reference } of pairsIn(part)) {
    if (row % 256 === 0) await breathe(monitor);
    const input = networkInput(source);
    if (input === "" || (grounded > 0 && supportedShare(reference, input) < grounded)) continue;
    await output.appendFile(input);
    rows.push(row);
    starts.push(end);
    lengths.push(Buffer.byteLength(input));
    end += lengths.at(-1)!;
  }
  const sources = { storage: file, starts: Float64Array.from(starts), lengths: Uint32Array.from(lengths) };
  return { sources, targets: selectTexts(part.target!, rows) };
}

function predictorOf(write: Write, { text }: ModelSettings, writer?: T5Writer): Predictor<AbstractTypes> {
  const sourceOf = ({ application }: Submitted): Source =>
    text.map((section) => ({ section, text: sectionText(application, section) })).find((source) => source.text !== "")!;
  return {
    predict: async (batch, monitor) =>
      (await write(batch.map(sourceOf), monitor)).map((written, row) => ({ id: batch[row]!.id, ...written })),
    async explain(submitted) {
      const source = sourceOf(submitted);
      const [written] = await write([source], {});
      if ("error" in written!) throw new PatentlabError("input", `${submitted.id}: ${written.error}`);
      return { id: submitted.id, abstract: written!.abstract, sentences: sentenceSources(written!.abstract, source) };
    },
    outcomesOf: (part, monitor) => outcomesOf(write, part, monitor),
    [Symbol.asyncDispose]: async () => writer?.[Symbol.asyncDispose](),
  };
}

async function save(writer: T5Writer, folder: string): Promise<void> {
  await mkdir(join(folder, WEIGHTS_FOLDER));
  await writer.save(join(folder, WEIGHTS_FOLDER));
}

const findingsOf = (outcomes: readonly Outcome[]): AbstractFindings =>
  outcomes.length > 0 ? assess(outcomes) : UNSCORED;

const fitT5: Task<AbstractTypes>["fit"] = async (recipe, dataset, folder, context: FitContext) => {
  const settings = settingsOf(recipe, dataset);
  const { grounded = 0 } = recipe;
  const train = await pairsToLearn(dataset.train, grounded, join(context.folder, "train.txt"), context);
  const validation = await pairsToLearn(dataset.validation, grounded, join(context.folder, "validation.txt"), context);
  const rows = {
    train: train.targets.lengths.length,
    validation: validation.targets.lengths.length,
    test: dataset.test.cases.length,
  };
  if (rows.train === 0)
    throw new PatentlabError("input", "No abstract is left to learn from. Lower --grounded, or widen the cohort.");
  const leftOut = { ...dataset.leftOut };
  leaveOut(
    leftOut,
    "ungrounded",
    dataset.train.cases.length + dataset.validation.cases.length - rows.train - rows.validation,
  );
  note(context, describeTraining("t5", { ...dataset, leftOut }, undefined, rows));

  await using writer = await T5Writer.open(settings, context);
  const learned = await writer.fit(train, validation, context);
  const outcomes = await outcomesOf(writeWith(writer), dataset.test, context);
  await save(writer, folder);
  return { settings, rows, leftOut, ...learned, outcomes, findings: findingsOf(outcomes) };
};

export const abstract: Task<AbstractTypes> = {
  defaultModel: DEFAULT_MODEL,
  options: ["grounded"],
  findingsSchema,
  outcomeSchema,
  async check(recipe) {
    const { model = DEFAULT_MODEL, text, grounded } = recipe;
    checkTextModel(model, [DEFAULT_MODEL, "t5"], recipe, model === "t5" ? [...TRAINING_OPTIONS, "beams"] : []);
    if (text?.some((section) => section === "abstract" || section === "title"))
      throw new PatentlabError(
        "usage",
        "An abstract is written from the claims, summary, background or description. Give one of those to --text.",
      );
    if (grounded !== undefined && model !== "t5")
      throw new PatentlabError("usage", `${model} learns nothing, so --grounded means nothing to it.`);
    return { needsRuntime: model === "t5" };
  },
  labelling,
  async loadDataset(corpus, recipe, textFile, monitor) {
    const cases = await selectCases(corpus, recipe.cohort ?? {}, labelling(), monitor);
    const lacksText =
      "The cohort has too few claims or descriptions. Import some, or use `patentlab models add abstract`, which needs none.";
    return loadDataset(corpus, recipe, cases, { text: [["claims"], ["description"]], lacksText }, textFile, monitor);
  },
  async fit(recipe, dataset, folder, context) {
    if (recipe.model === "t5") return fitT5(recipe, dataset, folder, context);
    const outcomes = await outcomesOf(writeByRule, dataset.test, context);
    return {
      settings: settingsOf(recipe, dataset),
      details: {},
      history: [],
      outcomes,
      findings: findingsOf(outcomes),
    };
  },
  async adopt({ model }, settings, folder, context) {
    await using writer = model === "t5" ? await T5Writer.open(settings, context) : undefined;
    if (writer) await save(writer, folder);
    return UNSCORED;
  },
  async open({ path, info: { model, settings } }, context) {
    if (model !== "t5") return predictorOf(writeByRule, settings);
    const writer = await T5Writer.open(settings, context, join(path, WEIGHTS_FOLDER));
    return predictorOf(writeWith(writer), settings, writer);
  },
  assess,
  compare: compareOutcomes,
};
