import { existsSync } from "node:fs";
import { z } from "zod";
import { PatentlabError } from "../errors.js";
import { sigmoid } from "../metrics/log-odds.js";
import type { Explanation } from "../models/model.js";
import { validateOptions } from "../validate.js";
import {
  inputsOf,
  missingText,
  readSubmissions,
  type Submission,
  type SubmissionOptions,
  type Submitted,
} from "./dataset/submissions.js";
import { type AcceptancePrediction, caveats } from "./predict.js";
import { type ModelOptions, openModel } from "./saved/open-model.js";

export interface ExplainOptions extends ModelOptions, Pick<SubmissionOptions, "map"> {
  /** The path of a file that holds one application, the number of one in the corpus, or a record. */
  application: string | object;
  /** For a network. Default: `integrated-gradients`. The other models' contributions are exact. */
  method?: "integrated-gradients" | "smoothgrad";
}

/** `baseline`, `score` and each effect are in log odds of a grant. Contributions come strongest first. */
export interface ExplainedPrediction extends AcceptancePrediction, Explanation {}

const optionsSchema = z.object({ method: z.enum(["integrated-gradients", "smoothgrad"]).optional() });

async function fromCorpus(workspace: string | undefined, id: string): Promise<Submitted> {
  const { openCorpus } = await import("../corpus/corpus.js");
  using corpus = await openCorpus(workspace);
  const application = await corpus.find(id);
  if (application) return { id: application.id, application };
  throw new PatentlabError(
    "not-found",
    `"${id}" is neither a file nor an application in the corpus. Check the path or the number.`,
  );
}

async function findApplication(options: ExplainOptions): Promise<Submitted> {
  const { application, map } = options;
  if (typeof application === "string" && !existsSync(application)) return fromCorpus(options.workspace, application);
  const found: Submission[] = [];
  const source = typeof application === "string" ? { paths: [application], map } : { records: [application] };
  for await (const batch of readSubmissions(source, options)) if (found.push(...batch) > 1) break;
  const [only] = found;
  if (!only || found.length > 1) {
    const count = only ? "more than one application" : "no application";
    throw new PatentlabError(
      "input",
      `${application} holds ${count}. Give a file with one, or import it and give a number.`,
    );
  }
  if ("error" in only) throw new PatentlabError("input", only.error);
  return only;
}

/**
 * Says which words, claim measures and metadata raise and lower one application's probability.
 *
 * @example
 * const { contributions } = await explain({ name: "g06f", application: "14/123,456" });
 */
export async function explain(options: ExplainOptions): Promise<ExplainedPrediction> {
  const { method } = validateOptions(optionsSchema, options);
  await using model = await openModel(options);
  const { id, application } = await findApplication(options);
  const sections = model.manifest.settings.text;
  const missing = missingText(application, sections);
  if (missing) throw new PatentlabError("input", `${id}: ${missing}`);

  const input = inputsOf([application], sections, model.familiarity.examiners);
  const explanation = await model.scorer.explain(input, method);
  const contributions = explanation.contributions
    .filter(({ effect }) => effect !== 0)
    .sort((a, b) => Math.abs(b.effect) - Math.abs(a.effect));
  return {
    id,
    probability: sigmoid(explanation.score),
    ...caveats(model, application, input.filings[0]!),
    ...explanation,
    contributions,
  };
}
