import { describeCohort } from "../corpus/cohort.js";
import { findEstimator } from "../models/registry.js";
import type { Section } from "../patent/application.js";
import { evaluate } from "../tasks/evaluate.js";
import { BALANCED_NOTE, MEASURE_NAMES, MEASURES, pick, type Scores, scoresOf } from "./acceptance-scores.js";
import { type ExperimentOptions, Experiments, orMissing, tuningFor } from "./experiments.js";
import { drawable, isMeasured, type Missing, type Study } from "./study.js";
import { chooseSubclasses, inSubclasses } from "./subclasses.js";

export interface TransferOptions extends ExperimentOptions {
  /** Default: the nine with the most decided applications. */
  subclasses?: string[];
  /** Default: `tfidf`. */
  model?: string;
  /** Default: the abstract. */
  text?: Section[];
}

/**
 * Trains on each subclass and tests on every one, beside one model for them all.
 *
 * @example
 * const study = await studyTransfer({ model: "bert", cohort: { filed: "2011..2016" } });
 */
export async function studyTransfer(options: TransferOptions = {}): Promise<Study> {
  const { cohort = {}, model = "tfidf", text = ["abstract"], seed } = options;
  const tuning = await tuningFor(model, options);
  const experiments = await Experiments.open(options);
  const subclasses = await chooseSubclasses(options, options.subclasses, "decision IN ('ACCEPTED', 'REJECTED')");
  const conditional = (await findEstimator(model)).tuning.includes("conditional") || undefined;
  const universal = conditional ? { conditional, text: [...new Set<Section>([...text, "title"])] } : {};
  const rows: { name: string; scores: (Scores | Missing)[] }[] = [];
  for (const learned of [...subclasses.map((subclass) => [subclass]), subclasses]) {
    const isUniversal = learned === subclasses;
    const recipe = {
      task: "acceptance" as const,
      model,
      text,
      meta: [],
      seed,
      cohort: inSubclasses(cohort, learned),
      ...tuning,
      ...(isUniversal && universal),
    };
    const scores = await experiments.run(`${model} on ${learned.join(", ")}`, recipe, subclasses, async ({ name }) => {
      const all = [];
      for (const subclass of subclasses) {
        const tested = {
          ...experiments.context,
          name,
          task: "acceptance" as const,
          cohort: inSubclasses(cohort, [subclass]),
        };
        all.push(await orMissing(async () => scoresOf((await evaluate(tested)).scores)));
      }
      return all;
    });
    rows.push({
      name: isUniversal ? "All (universal)" : learned[0]!,
      scores: "missing" in scores ? subclasses.map(() => scores) : scores,
    });
  }
  return {
    kind: "transfer",
    title: `Transfer between subclasses: ${model} on the ${text.join(", ")}`,
    cohort: describeCohort(cohort),
    generated: experiments.generated,
    tables: MEASURE_NAMES.map((measure) => ({
      id: measure,
      title: `${MEASURES[measure].title} on each subclass`,
      columns: [{ title: "Trained on" }, ...subclasses.map((title) => ({ ...MEASURES[measure], title }))],
      rows: rows.map(({ name, scores }) => [name, ...scores.map((own) => pick(own, measure))]),
    })),
    charts: drawable(
      MEASURE_NAMES.map((measure) => ({
        id: measure,
        title: `${MEASURES[measure].title} across subclasses`,
        kind: "heatmap",
        x: "Tested on",
        y: "Trained on",
        value: { label: MEASURES[measure].title, percent: measure !== "auc" },
        cells: rows.flatMap(({ name, scores }) =>
          scores
            .map((own) => pick(own, measure))
            .flatMap((cell, column) =>
              isMeasured(cell) ? { x: subclasses[column]!, y: name, value: cell.value } : [],
            ),
        ),
      })),
    ),
    notes: [
      "Each model is tested on all the applications that it did not learn from, so cells differ in size.",
      conditional
        ? "The universal model reads the title, year and subclass before the text."
        : "The universal model is the same model, trained on all the subclasses.",
      BALANCED_NOTE,
    ],
  };
}
