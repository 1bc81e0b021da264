import { percent } from "../../format.js";
import type { AbstractAssessment } from "../../tasks/abstract/assess.js";
import { figureTable, pairedTable, withInterval } from "./figures.js";
import type { TaskView } from "./view.js";

const FIGURES = { rouge1: "ROUGE-1", rouge2: "ROUGE-2", rougeL: "ROUGE-L", bleu: "BLEU" };

function scoreTable(name: string, { scores, baselines }: AbstractAssessment): string {
  return `${figureTable(FIGURES, name, scores, baselines)}\nIts abstracts average ${Math.round(scores.meanWords)} words. The lead is the first claim, or the start of the text, cut to 150.`;
}

export const abstractView: TaskView<"abstract"> = {
  headline: ({ scores }) => (scores ? `ROUGE-L ${withInterval(scores.rougeL)}` : "-"),
  training: ({ name, scores, baselines }) => [scoreTable(name, { scores: scores!, baselines: baselines! })],
  evaluation: (evaluation) => [scoreTable(evaluation.name, evaluation), ...pairedTable(evaluation, FIGURES)],
  prediction: ({ abstract }) => abstract,
  explanation: ({ id, sentences }) => [
    `${id}:`,
    ...sentences.map(
      ({ sentence, support, from }) =>
        `${sentence}\n  ${percent(support)} of its wording is in the source${from ? `, most of it in: ${from}` : ""}`,
    ),
  ],
  notice: "A written abstract is a first draft. Check it against the claims before filing.",
};
