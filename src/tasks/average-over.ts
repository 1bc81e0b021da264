// The odds of an application that is not yet assigned: those under each likely art unit or examiner, weighted by how
// likely each is.
import { PatentlabError } from "../errors.js";
import type { Monitor } from "../progress.js";
import type { AcceptancePrediction } from "./acceptance/predictor.js";
import { examinerSpellings } from "./dataset/filing.js";
import { missingText, type Submitted, type Unscored } from "./dataset/submissions.js";
import type { RankingPrediction } from "./ranking/predictor.js";
import type { OpenModel } from "./saved/open-model.js";

export type Assigner = OpenModel<"art-unit" | "examiner">;

/** Refuses two models that cannot work together. */
export function asAssigner(model: OpenModel, assigner: OpenModel): Assigner {
  const [{ name, task, settings }, over] = [model.info, assigner.info];
  if (task !== "acceptance" || (over.task !== "art-unit" && over.task !== "examiner"))
    throw new PatentlabError(
      "usage",
      "--over goes with a model for acceptance, and names one for art-unit or examiner.",
    );
  if (!settings.meta.some((field) => field.startsWith(over.task)))
    throw new PatentlabError(
      "usage",
      `"${name}" does not read the ${over.task}, so --over would change nothing. Leave it out.`,
    );
  return assigner as Assigner;
}

/** Applications that have their art unit or examiner, or lack the text that `assigner` reads, are scored as they are. */
export async function predictOver(
  model: OpenModel<"acceptance">,
  assigner: Assigner,
  batch: readonly Submitted[],
  monitor: Monitor,
): Promise<(AcceptancePrediction | Unscored)[]> {
  const field = assigner.info.task === "examiner" ? "examiner_id" : "examiner_art_unit";
  const results = await model.predictor.predict(batch, monitor);
  for (const [row, submitted] of batch.entries()) {
    const { id, application } = submitted;
    const unassigned = results[row]!;
    const isAssigned = application[field] || examinerSpellings(application).length > 0;
    if ("error" in unassigned || isAssigned || missingText(application, assigner.info.settings.text)) continue;
    const [{ labels }] = (await assigner.predictor.predict([submitted], monitor)) as [RankingPrediction];
    const variants = labels.map(({ label }) => ({ id, application: { ...application, [field]: label } }));
    const odds = (await model.predictor.predict(variants, monitor)) as AcceptancePrediction[];
    const assignments = labels.map(({ label, name, probability }, i) => ({
      label,
      name,
      share: probability,
      probability: odds[i]!.probability,
    }));
    // The labels that are not listed get the odds of an application about which nothing is assumed.
    const shift = assignments.reduce(
      (sum, { share, probability }) => sum + share * (probability - unassigned.probability),
      0,
    );
    results[row] = { ...unassigned, probability: unassigned.probability + shift, assignments };
  }
  return results;
}
