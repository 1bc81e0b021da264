// The cohorts and settings behind the published tables.
import { availableParallelism } from "node:os";
import type { Cohort } from "../../corpus/cohort.js";
import type { Recipe } from "../../tasks/train-options.js";
import type { Entry, PublishedTable } from "./published.js";

/** What the papers say, or what their code does. */
export type Reading = "text" | "code";

export type Design = Exclude<PublishedTable["design"], "unknown">;

const ENCODERS = ["distilbert", "bert", "roberta"];

const isSparse = (model: string): boolean => model.endsWith("-nb");
/** Whether it starts from a backbone, and so is slow. */
export const isLarge = (model: string): boolean => ENCODERS.includes(model) || model === "t5";

/** What gets each design's applications. */
export const FETCH: Record<Design, string> = {
  report: "patentlab fetch hupd --class G06F17/30 --filed 2005..2017 --import",
  acceptance: "patentlab fetch hupd --filed 2011..2016 --import",
  subject: "patentlab fetch hupd --filed 2011..2016 --import",
  abstract: "patentlab fetch hupd --filed 2011..2017 --import",
};

export function cohortOf(design: Design, { subclass }: Entry, report: Cohort): Cohort {
  if (design === "report") return report;
  if (design === "abstract") return { filed: "2011..2017" };
  const common = { filed: "2011..2016", scheme: "ipc", labels: "published" } as const;
  return design === "subject"
    ? { ...common, decisions: ["ACCEPTED"] }
    : { ...common, classes: [subclass!], decisions: ["ACCEPTED", "REJECTED"] };
}

function taskOf(design: Design): Recipe["task"] {
  return design === "report" ? "acceptance" : design;
}

export function publishedRecipe(design: Design, { model, text, meta = [] }: Entry, as: Reading): Recipe {
  const common = { task: taskOf(design), model, text: text ? [text] : [] };
  if (design === "abstract")
    return { ...common, testFrom: 2017, epochs: 3, patience: 3, batchSize: 32, lr: 5e-5, beams: 1 };
  const recipe: Recipe = {
    ...common,
    meta,
    split: "papers",
    calibrate: false,
    ...(design === "acceptance" && { balance: "sample" }),
  };
  if (isSparse(model)) return recipe;
  const epochs = design === "report" ? 10 : 5;
  const widths = as === "code" &&
    meta.length > 0 && { mlpWidth: 128, embeddingWidth: meta.includes("year") ? 64 : 128 };
  const network = {
    ...recipe,
    epochs,
    patience: epochs,
    batchSize: design === "report" && model === "roberta" ? 32 : 64,
    ...widths,
  };
  return isLarge(model) ? { ...network, lr: 2e-5, headLr: 2e-5, ...(as === "code" && { fromScratch: true }) } : network;
}

/** The task's default model on the same text, under this project's own split. */
export function ownRecipe(design: Design, { text }: Entry): Recipe {
  return { task: taskOf(design), text: text ? [text] : [], ...(design === "abstract" && { testFrom: 2017 }) };
}

/** Core-seconds for one application in one epoch, on a CPU without bf16. */
const COSTS: Readonly<Record<string, number>> = {
  distilbert: 0.7,
  bert: 1.5,
  roberta: 1.5,
  t5: 4,
  cnn: 0.004,
  "embedding-logistic": 0.001,
  "metadata-mlp": 0.0002,
};

export function secondsFor({ model = "", epochs = 1, task }: Recipe, rows: number): number {
  const cost = COSTS[model];
  return (
    1 + (cost ? (cost * rows * epochs) / availableParallelism() : rows * (task === "subject" && !model ? 0.004 : 0.001))
  );
}
