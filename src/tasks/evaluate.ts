import { type Cohort, cohortSchema } from "../corpus/cohort.js";
import { PatentlabError } from "../errors.js";
import type { PairedScores } from "../metrics/paired.js";
import { validateOptions } from "../validate.js";
import {
  type AcceptanceScores,
  type Assessment,
  assess,
  compareOutcomes,
  type Outcome,
  outcomeSchema,
  scoreOutcomes,
} from "./acceptance/assess.js";
import { type ScoredCases, scoreCohort, scoreSubmissions } from "./acceptance/fresh-outcomes.js";
import { describeLeftOut, type LeftOut, leaveOut } from "./dataset/left-out.js";
import type { SubmissionOptions } from "./dataset/submissions.js";
import type { Manifest } from "./saved/manifest.js";
import { ModelFolder } from "./saved/model-folder.js";
import { type ModelOptions, openModel } from "./saved/open-model.js";
import { readHeldOut } from "./saved/records.js";
import type { TaskName } from "./train-options.js";

/** With no cohort, paths or records, a model is evaluated on its own test part. */
export interface EvaluateOptions extends ModelOptions, SubmissionOptions {
  /** Evaluate on these applications of the corpus. `{}` is all of them. */
  cohort?: Cohort;
  /** Another saved model, to compare with on the rows that neither learned from. */
  against?: string;
}

export interface Evaluation extends Assessment {
  name: string;
  task: TaskName;
  model: string;
  on: "test" | "cohort" | "records";
  leftOut: LeftOut;
  /** Whether generated records took part. The figures are then illustrations, not results. */
  generated: boolean;
  /** `difference` is this model's figure less the other's. */
  against: { name: string; scores: AcceptanceScores; difference: PairedScores } | null;
}

async function scoreModel(
  options: EvaluateOptions,
  on: Evaluation["on"],
): Promise<ScoredCases & { manifest: Manifest }> {
  const { workspace, name, cohort } = options;
  if (on === "test") {
    const folder = new ModelFolder(workspace, name);
    const manifest = await folder.open();
    if (manifest.rows.test === 0) {
      throw new PatentlabError(
        "usage",
        `"${name}" learned from every row (--split none), so it has no test part. Give files or a cohort to evaluate it on.`,
      );
    }
    return {
      manifest,
      outcomes: await readHeldOut(folder.path, outcomeSchema),
      leftOut: {},
      generated: manifest.generated,
    };
  }
  await using model = await openModel(options);
  const scored = await (cohort
    ? scoreCohort(model, workspace, validateOptions(cohortSchema, cohort), options)
    : scoreSubmissions(model, options, options));
  if (scored.outcomes.length === 0) {
    const without = describeLeftOut(scored.leftOut);
    throw new PatentlabError(
      "input",
      `There is no decided application that is new to "${name}"${without ? ` (left out: ${without})` : ""}. Give others to evaluate it on.`,
    );
  }
  return { manifest: model.manifest, ...scored };
}

/** The rows that both have, with the same label, in the same order. */
function pairUp(first: readonly Outcome[], second: readonly Outcome[]): [Outcome[], Outcome[]] {
  const others = new Map(second.map((outcome) => [outcome.id, outcome]));
  const shared = first.filter(({ id, label }) => others.get(id)?.label === label);
  return [shared, shared.map(({ id }) => others.get(id)!)];
}

/**
 * Scores a saved model, with 95% intervals, beside its baselines, on applications that it did not learn from.
 *
 * @example
 * const { scores, against } = await evaluate({ name: "g06f", against: "g06f-nb" });
 * console.log(scores.auc, against?.difference.auc?.pValue);
 */
export async function evaluate(options: EvaluateOptions): Promise<Evaluation> {
  const { name, cohort, paths = [], records } = options;
  const given = paths.length > 0 || records !== undefined;
  if (given && cohort) throw new PatentlabError("usage", "Evaluate on files or on a cohort of the corpus, not both.");
  const on = given ? "records" : cohort ? "cohort" : "test";
  if (options.against !== undefined) new ModelFolder(options.workspace, options.against).assertExists();
  // Two models read the records, which an iterator would allow only once.
  const source = { ...options, records: records && [...records] };

  let { manifest, outcomes, leftOut, generated } = await scoreModel(source, on);
  let against: Evaluation["against"] = null;
  if (options.against !== undefined) {
    const other = await scoreModel({ ...source, name: options.against }, on);
    const [ours, theirs] = pairUp(outcomes, other.outcomes);
    if (ours.length === 0) {
      throw new PatentlabError(
        "input",
        `"${name}" and "${options.against}" share no test row. Train both with the same cohort, split and seed, or give files to compare them on.`,
      );
    }
    leaveOut(leftOut, "unshared", outcomes.length - ours.length);
    outcomes = ours;
    generated ||= other.generated;
    against = {
      name: options.against,
      scores: scoreOutcomes(theirs, other.manifest.grantRate),
      difference: compareOutcomes(ours, theirs),
    };
  }
  return {
    name,
    task: manifest.task,
    model: manifest.model,
    on,
    leftOut,
    generated,
    ...assess(outcomes, manifest.grantRate),
    against,
  };
}
