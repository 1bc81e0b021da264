import type { AbstractTypes } from "./abstract/abstract.js";
import type { AcceptanceTypes } from "./acceptance/acceptance.js";
import type { LanguageTypes } from "./language/language.js";
import type { RankingTypes } from "./ranking/ranking-task.js";
import type { Task } from "./task.js";

export interface TypesByTask {
  acceptance: AcceptanceTypes;
  subject: RankingTypes;
  "art-unit": RankingTypes;
  examiner: RankingTypes;
  language: LanguageTypes;
  abstract: AbstractTypes;
}

export type TaskName = keyof TypesByTask;

// Loaded on demand, so that one task does not pay for starting the others.
const LOADERS: { [Name in TaskName]: () => Promise<Task<TypesByTask[Name]>> } = {
  acceptance: async () => (await import("./acceptance/acceptance.js")).acceptance,
  subject: async () => (await import("./ranking/labels.js")).subject,
  "art-unit": async () => (await import("./ranking/labels.js")).artUnit,
  examiner: async () => (await import("./ranking/labels.js")).examiner,
  language: async () => (await import("./language/language.js")).language,
  abstract: async () => (await import("./abstract/abstract.js")).abstract,
};

export const TASKS = Object.keys(LOADERS) as TaskName[];

export function findTask(name: TaskName): Promise<Task> {
  return LOADERS[name]();
}
