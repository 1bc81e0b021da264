// How a task's results read in the terminal.
import type { Evaluation } from "../../tasks/evaluate.js";
import type { TaskName, TypesByTask } from "../../tasks/registry.js";
import type { ModelInfo } from "../../tasks/saved/manifest.js";

/** Lists are paragraphs. The heading, the warnings and the mark of generated data are added around them. */
export interface TaskView<Task extends TaskName> {
  /** The main score, with its name, for the list of models. */
  headline(info: ModelInfo<Task>): string;
  /** Asked only of a model that has scores. */
  training(info: ModelInfo<Task>): string[];
  evaluation(evaluation: Evaluation<Task>): string[];
  /** Follows the application's id. */
  prediction(prediction: TypesByTask[Task]["prediction"]): string;
  explanation(explanation: TypesByTask[Task]["explanation"], top: number): string[];
  /** What a reader of any prediction should know. */
  notice?: string;
}
