import { formatCount, percent } from "../../format.js";
import { table } from "../output.js";
import { figure, figureTable, pValue, withInterval } from "./figures.js";
import type { TaskView } from "./view.js";

const FIGURES = { perplexity: "Perplexity", accuracy: "Masked tokens guessed" };

export const languageView: TaskView<"language"> = {
  headline: ({ scores }) => (scores ? `perplexity ${withInterval(scores.perplexity)}` : "-"),
  training: ({ name, scores, baselines }) => [
    figureTable(FIGURES, name, scores!, { "before training": baselines!.backbone }),
  ],
  evaluation({ name, scores, byYear, against }) {
    const years = byYear.map((own) => [
      String(own.year),
      formatCount(own.rows),
      withInterval(own.perplexity),
      figure(own.accuracy),
    ]);
    const gap = against?.difference.logPerplexity;
    const ratio = gap && withInterval({ value: Math.exp(gap.value), low: Math.exp(gap.low), high: Math.exp(gap.high) });
    return [
      figureTable(FIGURES, name, scores, against ? { [against.name]: against.scores } : {}),
      ...(gap
        ? [`Ratio of perplexities: ${ratio}, p ${pValue(gap)}. It means something only if both have one tokenizer.`]
        : []),
      ...(years.length > 0 ? [table(["Filed", "Rows", "Perplexity", "Guessed"], years)] : []),
    ];
  },
  prediction: ({ perplexity, fills }) =>
    fills
      ?.map((guesses) => guesses.map(({ token, probability }) => `${token} ${percent(probability)}`).join(", "))
      .join("\n  ") ?? `perplexity ${perplexity!.toFixed(2)}`,
  explanation: ({ id, perplexity, tokens }, top) => [
    `${id}: perplexity ${perplexity.toFixed(2)}. The tokens that the model least expected:`,
    table(
      ["Token", "Place", "Probability", "Expected"],
      tokens
        .slice(0, top)
        .map(({ token, place, probability, expected }) => [
          token,
          String(place + 1),
          probability.toExponential(1),
          `${expected.token} (${percent(expected.probability)})`,
        ]),
    ),
  ],
};
