import type { Filing } from "../features/inputs.js";
import type { Application } from "../patent/application.js";
import { startStep, throwIfCancelled } from "../progress.js";
import {
  inputsOf,
  missingText,
  readSubmissions,
  type Submission,
  type SubmissionOptions,
  sectionText,
} from "./dataset/submissions.js";
import { type ModelOptions, type OpenModel, openModel } from "./saved/open-model.js";

export interface PredictOptions extends ModelOptions, SubmissionOptions {}

export interface AcceptancePrediction {
  id: string;
  /** The share of similar filings that were eventually granted, often with narrower claims. It is not legal advice. */
  probability: number;
  /** The ways in which the application is unlike those that the model learned from, if there are any. */
  warnings?: string[];
  /** Set when the model learned from generated records, so that the figure is only an illustration. */
  generated?: true;
}

/** A record that cannot be scored never fails its batch. */
export type Prediction = AcceptancePrediction | { id: string; error: string };

/** What a reader of one application's probability should know beside it. */
export function caveats(
  { manifest, familiarity }: OpenModel,
  application: Partial<Application>,
  filing: Filing,
): Pick<AcceptancePrediction, "warnings" | "generated"> {
  const warnings = familiarity.warnings(filing, (section) => sectionText(application, section));
  const decision = application.decision ?? application.published_decision;
  if ((application.continuation || decision?.startsWith("CONT-")) && !manifest.recipe.continuations) {
    warnings.push("It is a continuation, and the model learned from none.");
  }
  return { ...(warnings.length > 0 && { warnings }), ...(manifest.generated && { generated: true }) };
}

/**
 * Scores applications with a saved model. Yields one result for each record, in order.
 *
 * @example
 * for await (const result of predict({ name: "g06f", records: [{ abstract: "A database index ..." }] })) {
 *   console.log("error" in result ? result.error : result.probability);
 * }
 */
export async function* predict(options: PredictOptions): AsyncGenerator<Prediction> {
  await using model = await openModel(options);
  const sections = model.manifest.settings.text;
  const report = startStep(options, "Scoring", "applications");
  let done = 0;
  for await (const batch of readSubmissions(options, options)) {
    throwIfCancelled(options);
    const checked = batch.map((submission): Submission => {
      const error = "application" in submission ? missingText(submission.application, sections) : undefined;
      return error ? { id: submission.id, error } : submission;
    });
    const applications = checked.flatMap((submission) => ("application" in submission ? [submission.application] : []));
    const inputs = inputsOf(applications, sections, model.familiarity.examiners);
    const probabilities = await model.scorer.probabilities(inputs, { signal: options.signal });
    let row = -1;
    for (const submission of checked) {
      if ("error" in submission) yield submission;
      else
        yield {
          id: submission.id,
          probability: probabilities[++row]!,
          ...caveats(model, submission.application, inputs.filings[row]!),
        };
    }
    done += batch.length;
    report(done);
  }
}
