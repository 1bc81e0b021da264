// Trains one model for a study and reads what is wanted from it. The model is then removed, and the reading is kept in
// studies/.cells under a hash of the recipe and the corpus. So a study that is run again does only what is left, and a
// network that was stopped goes on from its checkpoint.

import { createHash } from "node:crypto";
import { existsSync } from "node:fs";
import { mkdir } from "node:fs/promises";
import { join } from "node:path";
import * as z from "zod";
import type { Cohort, CohortOptions } from "../corpus/cohort.js";
import { countApplications } from "../corpus/list-applications.js";
import { Snapshot } from "../corpus/snapshot.js";
import { PatentlabError } from "../errors.js";
import type { RunContext } from "../models/model.js";
import { findEstimator } from "../models/registry.js";
import type { Tuning } from "../models/tuning.js";
import { VERSION } from "../package.js";
import { note } from "../progress.js";
import { describeModel, removeModel } from "../tasks/manage-models.js";
import { backboneStamp } from "../tasks/saved/backbone.js";
import type { ModelInfo } from "../tasks/saved/manifest.js";
import { ModelFolder } from "../tasks/saved/model-folder.js";
import { train } from "../tasks/train.js";
import type { Recipe } from "../tasks/train-options.js";
import { flagOf } from "../validate.js";
import { replaceJson } from "../workspace/durable.js";
import { workspacePaths } from "../workspace/paths.js";
import { readStored } from "../workspace/stored.js";
import { emptyCohort } from "./outcomes.js";
import { isMissing, type Missing } from "./study.js";

/** What the studies that train models share. The options of networks go to each model that takes them. */
export interface ExperimentOptions
  extends CohortOptions,
    RunContext,
    Pick<Tuning, "epochs" | "lr" | "batchSize" | "maxTokens" | "backbone" | "frozen"> {
  seed?: number;
}

const TUNING = ["epochs", "lr", "batchSize", "maxTokens", "backbone", "frozen"] as const;
const cellSchema = z.object({ version: z.literal(1), reading: z.unknown() });

/** The part of a recipe that a model takes from a study's options. One that none of the study's `models` takes is refused. */
export async function tuningFor(
  model: string,
  options: ExperimentOptions,
  models: readonly string[] = [model],
): Promise<Tuning> {
  const taken = (await Promise.all(models.map(findEstimator))).flatMap(({ tuning }) => tuning);
  const stray = TUNING.find((key) => options[key] !== undefined && !taken.includes(key));
  if (stray)
    throw new PatentlabError(
      "usage",
      `${flagOf(stray)} means nothing to ${models.join(" or ")}. Leave it out, or choose a network.`,
    );
  const { tuning } = await findEstimator(model);
  return Object.fromEntries(
    TUNING.filter((key) => tuning.includes(key) && options[key] !== undefined).map((key) => [key, options[key]]),
  );
}

/** What `work` gives or, where the data or the machine cannot serve it, the reason. */
export async function orMissing<T>(work: () => Promise<T>): Promise<T | Missing> {
  try {
    return await work();
  } catch (error) {
    if (error instanceof PatentlabError && ["input", "runtime", "network", "not-found"].includes(error.code))
      return { missing: error.message };
    throw error;
  }
}

/** A cohort with one more SQL condition. */
export function narrowed(cohort: Cohort, condition: string): Cohort {
  return { ...cohort, where: cohort.where === undefined ? condition : `(${cohort.where}\n) AND ${condition}` };
}

export class Experiments {
  /** Whether the cohort has generated records. */
  readonly generated: boolean;
  readonly #options: ExperimentOptions;
  readonly #fingerprint: string;

  private constructor(options: ExperimentOptions, fingerprint: string, generated: boolean) {
    this.#options = options;
    this.#fingerprint = fingerprint;
    this.generated = generated;
  }

  static async open(options: ExperimentOptions): Promise<Experiments> {
    const { applications, generatedApplications: generated } = await countApplications(options);
    if (applications === 0) throw emptyCohort(options.cohort ?? {});
    return new Experiments(options, (await Snapshot.of(options.workspace)).fingerprint, generated > 0);
  }

  /** For calls on a model of the study: progress is passed on, and notes, which every cell would repeat, are not. */
  get context(): RunContext & Pick<CohortOptions, "workspace"> {
    const { workspace, device, precision, signal, onProgress } = this.#options;
    return {
      workspace,
      device,
      precision,
      signal,
      onProgress: (event) => event.type === "progress" && onProgress?.(event),
    };
  }

  /** `question` must hold all that `read` depends on beside the model, and the reading must be plain JSON. */
  async run<Reading>(
    title: string,
    recipe: Recipe,
    question: unknown,
    read: (model: ModelInfo) => Promise<Reading>,
  ): Promise<Reading | Missing> {
    const { workspace } = this.#options;
    const key = createHash("sha256")
      .update(
        JSON.stringify([
          VERSION,
          this.#fingerprint,
          recipe,
          question,
          this.#options.precision,
          backboneStamp(workspace, recipe.backbone),
        ]),
      )
      .digest("hex")
      .slice(0, 20);
    const folder = join(workspacePaths(workspace).studies, ".cells");
    const [file, name] = [join(folder, `${key}.json`), `study-${key}`];
    if (existsSync(file)) return (await readStored(file, cellSchema)).reading as Reading;

    note(this.#options, `Training ${title}.`);
    const model = await orMissing(() =>
      new ModelFolder(workspace, name).exists()
        ? describeModel({ workspace, name })
        : train({ ...recipe, ...this.context, name, resume: true }),
    );
    if ("missing" in model) return model;
    const reading = await orMissing(() => read(model));
    await mkdir(folder, { recursive: true });
    if (!isMissing(reading)) await replaceJson(file, { version: 1, reading });
    await removeModel({ workspace, name });
    return reading;
  }
}
