// The models that a review draws on. Any of them may be missing.
import { PatentlabError } from "../errors.js";
import type { RunContext } from "../models/model.js";
import { listModels } from "../tasks/manage-models.js";
import type { OpenModel } from "../tasks/saved/open-model.js";
import type { Shelf } from "../tasks/shelf.js";
import type { WorkspaceOptions } from "../workspace/paths.js";

/** A part of a review that cannot be given: why, and what adds it. */
export interface Unavailable {
  unavailable: string;
}

export const isUnavailable = (part: object): part is Unavailable => "unavailable" in part;

export const REVIEW_TASKS = ["acceptance", "subject", "art-unit", "abstract"] as const;

export type ReviewTask = (typeof REVIEW_TASKS)[number];

/** The name under which `setup` saves a task's model. */
export const setupName = (task: ReviewTask): string => `review-${task}`;

export type Advisers = { [Task in ReviewTask]: OpenModel<Task> | Unavailable };

/** In place of a model for the abstract, where none was named. */
export const NO_WRITER: Unavailable = { unavailable: "No model for the abstract was named." };

/** What `work` gives or, where the workspace or the draft cannot serve it, the reason. */
export async function orUnavailable<T>(work: () => Promise<T>): Promise<T | Unavailable> {
  try {
    return await work();
  } catch (error) {
    if (error instanceof PatentlabError && !["usage", "cancelled"].includes(error.code))
      return { unavailable: error.message };
    throw error;
  }
}

/** For each task: the model that was named, else that of `setup`, else the newest. The abstract is by rule unless a model is named. */
export async function openAdvisers(
  shelf: Shelf,
  names: readonly string[],
  options: WorkspaceOptions & RunContext,
): Promise<Advisers> {
  const saved = (await listModels(options)).sort((a, b) => (a.createdAt < b.createdAt ? 1 : -1));
  const wrong = names.find(
    (name) => !saved.some((info) => info.name === name && REVIEW_TASKS.some((task) => task === info.task)),
  );
  if (wrong !== undefined)
    throw new PatentlabError(
      "usage",
      `"${wrong}" is no saved model for ${REVIEW_TASKS.join(", ")}. \`patentlab models\` lists them.`,
    );
  const opened = await Promise.all(
    REVIEW_TASKS.map(async (task) => {
      const own = saved.filter((info) => info.task === task);
      const named = own.filter((info) => names.includes(info.name));
      if (named.length > 1)
        throw new PatentlabError("usage", `--use names ${named.length} models for ${task}. Give one.`);
      if (task === "abstract" && named.length === 0) return NO_WRITER;
      const usual =
        own.find(({ name }) => name === setupName(task)) ?? own.find(({ name }) => !name.startsWith("study-"));
      const name = (named[0] ?? usual)?.name;
      const unavailable = `There is no model for ${task}. \`patentlab setup --class SUBCLASS\` fetches your field and makes one; \`patentlab train ${task} --name NAME\` uses what the corpus has.`;
      return name === undefined ? { unavailable } : orUnavailable(() => shelf.model(name));
    }),
  );
  return Object.fromEntries(REVIEW_TASKS.map((task, index) => [task, opened[index]])) as unknown as Advisers;
}
