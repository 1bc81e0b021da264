// What the two suites on abstracts share.
import { evaluate } from "../dist/index.js";
import { dataPath, percent } from "./harness.js";

const MEASURES = ["rouge1", "rouge2", "rougeL"];

export const rougeOf = (scores) => MEASURES.map((measure) => 100 * scores[measure].value);

export const describe = (scores) =>
  `ROUGE ${MEASURES.map((measure) => percent(scores[measure].value)).join(" / ")}, BLEU ${percent(scores.bleu.value)}`;

export const scoreOnHupd = (workspace, name) =>
  evaluate({ workspace, name, paths: [dataPath("claims-abstracts.jsonl")] });
