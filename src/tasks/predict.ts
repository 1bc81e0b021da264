import { type Monitor, startStep, throwIfCancelled } from "../progress.js";
import { type Assigner, asAssigner, predictOver } from "./average-over.js";
import { examinerSpellings, filingOf } from "./dataset/filing.js";
import {
  missingText,
  readSubmissions,
  type Submission,
  type SubmissionOptions,
  type Submitted,
  sectionText,
  submissionOfQuery,
  type Unscored,
} from "./dataset/submissions.js";
import type { TaskName, TypesByTask } from "./registry.js";
import { type ModelOptions, type OpenModel, openModel } from "./saved/open-model.js";
import type { Predicted } from "./task.js";

export interface PredictOptions<Task extends TaskName = TaskName> extends ModelOptions<Task>, SubmissionOptions {
  /** A saved model for `art-unit` or `examiner`. The odds of an unassigned application are averaged over its ranking. */
  over?: string;
  /** Free text to score too, as the model's main section. */
  query?: string;
}

/** A record that cannot be scored never fails its batch. */
export type Prediction<Task extends TaskName = TaskName> = TypesByTask[Task]["prediction"] | Unscored;

/** Adds what a reader of any answer should know beside it. */
export function withCaveats<Task extends TaskName, Result extends Predicted>(
  { info, familiarity }: OpenModel<Task>,
  { application }: Submitted,
  result: Result,
): Result {
  const filing = filingOf(application, familiarity.examiners.find(examinerSpellings(application)));
  // A text with a mask is a question about a few words, and need not look like an application.
  const unlike = "fills" in result ? [] : familiarity.warnings(filing, (section) => sectionText(application, section));
  const warnings = [...unlike, ...(result.warnings ?? [])];
  return { ...result, ...(warnings.length > 0 && { warnings }), ...(info.generated && { generated: true }) };
}

/** One result for each submission, in order. */
export async function predictWith<Task extends TaskName>(
  model: OpenModel<Task>,
  batch: readonly Submission[],
  { signal }: Monitor,
  assigner?: Assigner,
): Promise<Prediction<Task>[]> {
  const checked = batch.map((submission): Submission => {
    const error = "error" in submission ? undefined : missingText(submission.application, model.info.settings.text);
    return error ? { id: submission.id, error } : submission;
  });
  const sound = checked.filter((submission): submission is Submitted => !("error" in submission));
  const score = (): Promise<Prediction<Task>[]> =>
    assigner
      ? (predictOver(model as OpenModel as OpenModel<"acceptance">, assigner, sound, { signal }) as Promise<
          Prediction<Task>[]
        >)
      : model.predictor.predict(sound, { signal });
  const results = sound.length > 0 ? await score() : [];
  let row = 0;
  return checked.map((submission) => {
    if ("error" in submission) return submission;
    const result = results[row++]!;
    return "error" in result ? result : withCaveats(model, submission, result);
  });
}

/**
 * Scores applications with a saved model. Yields one result for each record, in order.
 *
 * @example
 * const records = [{ abstract: "A database index ..." }];
 * for await (const result of predict({ name: "g06f", task: "acceptance", records })) {
 *   console.log("error" in result ? result.error : result.probability);
 * }
 */
export async function* predict<Task extends TaskName = TaskName>(
  options: PredictOptions<Task>,
): AsyncGenerator<Prediction<Task>> {
  await using model = await openModel(options);
  await using assigner =
    options.over === undefined ? undefined : await openModel({ ...options, name: options.over, task: undefined });
  const over = assigner && asAssigner(model as OpenModel, assigner);
  if (options.query !== undefined)
    yield* await predictWith(model, [submissionOfQuery(options.query, model.info.settings.text)], options, over);
  const report = startStep(options, "Scoring", "applications");
  let done = 0;
  for await (const batch of readSubmissions(options, options)) {
    throwIfCancelled(options);
    yield* await predictWith(model, batch, options, over);
    done += batch.length;
    report(done);
  }
}
