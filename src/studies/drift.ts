import { describeCohort, filingRange } from "../corpus/cohort.js";
import { filedCondition } from "../corpus/cohort-conditions.js";
import { groupRows } from "../features/group-rows.js";
import { mean } from "../metrics/intervals.js";
import type { Section } from "../patent/application.js";
import { type Outcome, scoreOutcomes } from "../tasks/acceptance/assess.js";
import { scoreModel } from "../tasks/evaluate.js";
import type { ModelInfo } from "../tasks/saved/manifest.js";
import { BALANCED_NOTE, MEASURE_NAMES, MEASURES, scoresOf } from "./acceptance-scores.js";
import { type ExperimentOptions, Experiments, narrowed, tuningFor } from "./experiments.js";
import { RATE_NOTE } from "./outcomes.js";
import { type Cell, drawable, pointsOf, rateOf, type Study } from "./study.js";
import { chooseSubclasses, inSubclasses } from "./subclasses.js";

export interface DriftOptions extends ExperimentOptions {
  /** The filing years to learn from. Default: `2011..2013`, as in the HUPD paper. */
  train?: string;
  /** A model for each of these. Default: one for the whole cohort. */
  subclasses?: string[];
  /** Default: `tfidf`. */
  model?: string;
  /** Default: the abstract. */
  text?: Section[];
}

/**
 * Trains on some filing years, and tests on every year of the cohort.
 *
 * @example
 * const study = await studyDrift({ train: "2011..2013", subclasses: ["H01L", "A61B"] });
 */
export async function studyDrift(options: DriftOptions = {}): Promise<Study> {
  const { cohort = {}, model = "tfidf", text = ["abstract"], train = "2011..2013", seed } = options;
  const [first, last] = Object.values(filingRange(train)).map((date) => Number(date.slice(0, 4))) as [number, number];
  const tuning = await tuningFor(model, options);
  const experiments = await Experiments.open(options);
  const groups = options.subclasses
    ? (await chooseSubclasses(options, options.subclasses, "true")).map((name) => ({
        name,
        own: inSubclasses(cohort, [name]),
      }))
    : [{ name: "Cohort", own: cohort }];

  const rows: Cell[][] = [];
  const lines = { auc: [] as ReturnType<typeof pointsOf>, "balanced-accuracy": [] as ReturnType<typeof pointsOf> };
  for (const { name: series, own } of groups) {
    const recipe = {
      task: "acceptance" as const,
      model,
      text,
      meta: [],
      seed,
      cohort: narrowed(own, `(${filedCondition(train)})`),
      ...tuning,
    };
    const years = await experiments.run(
      `${model} on ${options.subclasses ? series : "the cohort"}, filed ${train}`,
      recipe,
      "by year",
      async (info) => {
        const outcomes = (await scoreModel({ ...experiments.context, name: info.name, cohort: own }))
          .outcomes as Outcome[];
        return [...groupRows(outcomes, ({ year }) => year)]
          .sort(([a], [b]) => a - b)
          .map(([year, places]) => {
            const slice = places.map((place) => outcomes[place]!);
            const scores = scoresOf(scoreOutcomes(slice, (info as ModelInfo<"acceptance">).grantRate));
            return {
              year,
              ...scores,
              granted: rateOf(slice.filter(({ label }) => label).length, slice.length),
              predicted: mean(slice.map(({ probability }) => probability)),
            };
          });
      },
    );
    if ("missing" in years) {
      rows.push([series, null, null, years, years, null, null]);
      continue;
    }
    for (const { year, auc, "balanced-accuracy": accuracy, granted, predicted } of years)
      rows.push([
        series,
        year,
        year < first ? "earlier" : year > last ? "later" : "training years",
        auc,
        accuracy,
        granted,
        predicted,
      ]);
    for (const measure of MEASURE_NAMES)
      lines[measure].push(
        ...pointsOf(
          series,
          years.map((row) => [row.year, row[measure]]),
        ),
      );
  }
  return {
    kind: "drift",
    title: `Drift: ${model} on the ${text.join(", ")}, trained on ${train}`,
    cohort: describeCohort(cohort),
    generated: experiments.generated,
    tables: [
      {
        id: "years",
        title: "Scores by filing year",
        columns: [
          { title: "Applications" },
          { title: "Filed" },
          { title: "Period" },
          ...Object.values(MEASURES),
          { title: "Granted", format: "percent" },
          { title: "Predicted", format: "percent" },
        ],
        rows,
      },
    ],
    charts: drawable(
      MEASURE_NAMES.map((measure) => ({
        id: measure,
        title: `${MEASURES[measure].title} of a model trained on ${train}`,
        kind: "lines",
        x: { label: "Filing year", years: true },
        y: { label: MEASURES[measure].title, percent: measure !== "auc" },
        points: lines[measure],
      })),
    ),
    notes: ["In the training years only held-out applications are scored.", BALANCED_NOTE, RATE_NOTE],
  };
}
