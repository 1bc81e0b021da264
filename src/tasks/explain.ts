import * as z from "zod";
import { PatentlabError } from "../errors.js";
import { validateOptions } from "../validate.js";
import { type ApplicationOptions, findApplication } from "./dataset/find-application.js";
import { missingText, type Submitted } from "./dataset/submissions.js";
import { withCaveats } from "./predict.js";
import type { TaskName, TypesByTask } from "./registry.js";
import { type ModelOptions, type OpenModel, openModel } from "./saved/open-model.js";
import type { ExplainHow } from "./task.js";

export interface ExplainOptions<Task extends TaskName = TaskName>
  extends ModelOptions<Task>,
    ApplicationOptions,
    ExplainHow {}

export type ExplainedPrediction<Task extends TaskName = TaskName> = TypesByTask[Task]["explanation"];

const howSchema: z.ZodType<ExplainHow> = z.object({
  method: z.enum(["integrated-gradients", "smoothgrad"]).optional(),
  label: z.string().optional(),
});

export async function explainWith<Task extends TaskName>(
  model: OpenModel<Task>,
  submitted: Submitted,
  how: ExplainHow = {},
): Promise<ExplainedPrediction<Task>> {
  if (how.label !== undefined && !("commonest" in model.info))
    throw new PatentlabError("usage", `--label means nothing to a model for ${model.info.task}. Leave it out.`);
  const missing = missingText(submitted.application, model.info.settings.text);
  if (missing) throw new PatentlabError("input", `${submitted.id}: ${missing}`);
  return withCaveats(model, submitted, await model.predictor.explain(submitted, how));
}

/**
 * Says which words, claim measures and metadata led a model to its answer for one application.
 *
 * @example
 * const { contributions } = await explain({ name: "g06f", task: "acceptance", application: "14/123,456" });
 */
export async function explain<Task extends TaskName = TaskName>(
  options: ExplainOptions<Task>,
): Promise<ExplainedPrediction<Task>> {
  const how = validateOptions(howSchema, options);
  await using model = await openModel(options);
  return await explainWith(model, await findApplication(options), how);
}
