import { isDeepStrictEqual } from "node:util";
import { type Cohort, cohortSchema } from "../corpus/cohort.js";
import { PatentlabError } from "../errors.js";
import type { Monitor } from "../progress.js";
import { validateOptions } from "../validate.js";
import { hasAnySection } from "./dataset/choose-inputs.js";
import { type FreshParts, partsOfCohort, partsOfSubmissions } from "./dataset/fresh-parts.js";
import { describeLeftOut, type LeftOut, leaveOut } from "./dataset/left-out.js";
import { selectPart } from "./dataset/parts.js";
import type { SubmissionOptions } from "./dataset/submissions.js";
import { findTask, type TaskName, type TypesByTask } from "./registry.js";
import type { ModelInfo } from "./saved/manifest.js";
import { ModelFolder } from "./saved/model-folder.js";
import { checkedModel, type ModelOptions, type OpenModel, openModel } from "./saved/open-model.js";
import { readHeldOut, readSeen } from "./saved/records.js";
import type { Predictor, TaskTypes } from "./task.js";

/** With no cohort, paths or records, a model is evaluated on its own test part. */
export interface EvaluateOptions<Task extends TaskName = TaskName> extends ModelOptions<Task>, SubmissionOptions {
  /** Evaluate on these applications of the corpus. `{}` is all of them. */
  cohort?: Cohort;
  /** Another saved model, to compare with on the rows that neither learned from. */
  against?: string;
}

interface CommonEvaluation<Name extends TaskName> {
  name: string;
  task: Name;
  model: string;
  on: "test" | "cohort" | "records";
  rows: number;
  leftOut: LeftOut;
  /** Whether generated records took part. The figures are then illustrations, not results. */
  generated: boolean;
  /** `difference` is this model's figure less the other's. */
  against: {
    name: string;
    scores: TypesByTask[Name]["assessment"]["scores"];
    difference: TypesByTask[Name]["difference"];
  } | null;
}

/** `task` tells the kinds apart. */
export type Evaluation<Task extends TaskName = TaskName> = {
  [Name in Task]: CommonEvaluation<Name> & TypesByTask[Name]["assessment"];
}[Task];

type Outcome = TaskTypes["outcome"];

interface Scored {
  info: ModelInfo;
  outcomes: Outcome[];
  leftOut: LeftOut;
  generated: boolean;
}

async function scoreTestPart(options: ModelOptions): Promise<Scored> {
  const { path, info } = await checkedModel(options);
  if (info.rows.test === 0) {
    throw new PatentlabError(
      "usage",
      `"${info.name}" has no test part of its own. Give files or a cohort to evaluate it on.`,
    );
  }
  if (options.device ?? options.precision)
    throw new PatentlabError(
      "usage",
      "The test part was scored in training, so --device and --precision would change nothing. Give files or a cohort to score anew.",
    );
  const outcomes = await readHeldOut(path, (await findTask(info.task)).outcomeSchema);
  return { info, outcomes, leftOut: {}, generated: info.generated };
}

/** Whatever the model learned from is left out, by id and by text, so that no evaluation can flatter it. */
async function scoreFresh(
  model: OpenModel,
  { parts, leftOut }: FreshParts<unknown>,
  monitor: Monitor,
): Promise<Scored> {
  const { info } = model;
  const predictor: Predictor<TaskTypes> = model.predictor;
  const wasSeen = await readSeen(model.path);
  const sections = info.settings.text;
  const result: Scored = { info, outcomes: [], leftOut, generated: info.generated };
  const scored = new Set<string>();
  for await (const part of parts) {
    const rows = [...part.cases.keys()].filter((row) => {
      const { id } = part.cases[row]!;
      const hasInput = sections.length === 0 || hasAnySection(part.inputs.texts, sections, row);
      if (!hasInput || part.target?.lengths[row] === 0) leaveOut(leftOut, "noText");
      else if (wasSeen(id, part.groups[row]!)) leaveOut(leftOut, "seen");
      else if (scored.has(id)) leaveOut(leftOut, "duplicate");
      else return scored.add(id);
      return false;
    });
    if (rows.length === 0) continue;
    const fresh = selectPart(part, rows);
    result.generated ||= fresh.cases.some(({ generated }) => generated);
    for (const outcome of await predictor.outcomesOf(fresh, monitor)) result.outcomes.push(outcome);
  }
  if (result.outcomes.length > 0) return result;
  const without = describeLeftOut(leftOut);
  throw new PatentlabError(
    "input",
    `There is no application to score that is new to "${info.name}"${without ? ` (left out: ${without})` : ""}. Give others to evaluate it on.`,
  );
}

/** What a model says of each application that `options` select. */
export async function scoreModel(options: EvaluateOptions): Promise<Scored> {
  const { workspace, cohort } = options;
  if (sourceOf(options) === "test") return scoreTestPart(options);
  await using model = await openModel(options);
  const labelling = (await findTask(model.info.task)).labelling(model.info.recipe);
  const fresh = cohort
    ? partsOfCohort(model, labelling, workspace, validateOptions(cohortSchema, cohort), options)
    : partsOfSubmissions(model, labelling, options, options);
  return await scoreFresh(model, fresh, options);
}

function sourceOf({ cohort, paths = [], records }: EvaluateOptions): Evaluation["on"] {
  const given = paths.length > 0 || records !== undefined;
  if (given && cohort) throw new PatentlabError("usage", "Evaluate on files or on a cohort of the corpus, not both.");
  return given ? "records" : cohort ? "cohort" : "test";
}

/** The rows that both have, with the same label, in the same order. */
function pairUp(first: readonly Outcome[], second: readonly Outcome[]): [Outcome[], Outcome[]] {
  const others = new Map(second.map((outcome) => [outcome.id, outcome]));
  const shared = first.filter(({ id, label }) => others.has(id) && isDeepStrictEqual(others.get(id)!.label, label));
  return [shared, shared.map(({ id }) => others.get(id)!)];
}

/**
 * Scores a saved model, with 95% intervals, beside its baselines, on applications that it did not learn from.
 *
 * @example
 * const { scores, against } = await evaluate({ name: "g06f", task: "acceptance", against: "g06f-nb" });
 * console.log(scores.auc, against?.difference.auc?.pValue);
 */
export async function evaluate<Task extends TaskName = TaskName>(
  options: EvaluateOptions<Task>,
): Promise<Evaluation<Task>> {
  const { name, records } = options;
  const on = sourceOf(options);
  if (options.against !== undefined) new ModelFolder(options.workspace, options.against).assertExists();
  // Two models read the records, which an iterator would allow only once.
  const source = { ...options, records: records && [...records] };

  let { info, outcomes, leftOut, generated } = await scoreModel(source);
  const task = await findTask(info.task);
  let against: object | null = null;
  if (options.against !== undefined) {
    const other = await scoreModel({ ...source, name: options.against, task: info.task });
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
    const { scores } = task.assess(theirs, other.info);
    against = { name: options.against, scores, difference: task.compare(ours, theirs) };
  }
  const common = { name, task: info.task, model: info.model, on, rows: outcomes.length, leftOut, generated };
  return { ...common, ...task.assess(outcomes, info), against } as unknown as Evaluation<Task>;
}
