import type { AcceptanceTypes } from "./acceptance/acceptance.js";
import type { Task } from "./task.js";

export interface TypesByTask {
  acceptance: AcceptanceTypes;
}

export type TaskName = keyof TypesByTask;

// Loaded on demand, so that one task does not pay for starting the others.
const LOADERS: { [Name in TaskName]: () => Promise<Task<TypesByTask[Name]>> } = {
  acceptance: async () => (await import("./acceptance/acceptance.js")).acceptance,
};

export const TASKS = Object.keys(LOADERS) as TaskName[];

export function findTask(name: TaskName): Promise<Task> {
  return LOADERS[name]();
}
