import type { Command } from "commander";
import { note } from "../../progress.js";
import { describeApplication, describeSearched } from "../../search/describe.js";
import type { Match } from "../../search/search-index.js";
import { positiveInteger } from "../arguments.js";
import { addCohortOptions, cohortOf } from "../cohort-options.js";
import { deviceOption, mapOption } from "../model-options.js";
import { print, printJson } from "../output.js";
import { run } from "../run.js";
import { paragraphs } from "../views/render.js";

function describeMatch(match: Match): string {
  const { score, weak, passage } = match;
  return `${score.toFixed(2)}${weak ? " (weak)" : ""}  ${describeApplication(match)}\n      ${passage.section}: ${passage.text}`;
}

export function addSimilarCommand(program: Command): void {
  const command = program
    .command("similar")
    .description("find the applications that are most like one, or like a text")
    .argument("[application]", "a draft, a file that holds one application, or the number of one in the corpus")
    .option("--query <text>", "search by this text")
    .option("--top <n>", "how many to show (default: 10)", positiveInteger)
    .option("--before <date>", "only applications filed before this date or year")
    .option("--earlier", "only applications filed before the given one")
    .option("--method <method>", "words, meaning or fused (default: fused if the index has an encoder)")
    .option("--exact", "compare meaning with every application; slower, and seldom finds more")
    .addOption(mapOption())
    .addOption(deviceOption());
  addCohortOptions(command).action((application: string | undefined, options) =>
    run(command, async (environment, json) => {
      const { findSimilar } = await import("../../tasks/similar/searcher.js");
      const { matches, ...context } = await findSimilar({
        ...options,
        ...environment,
        application,
        cohort: await cohortOf(options),
      });
      const verdict =
        matches.length === 0 ? " Nothing matches." : matches.every(({ weak }) => weak) ? " Every match is weak." : "";
      const scope = `Searched ${describeSearched(context.searched)}.${verdict} ${context.notice}`;
      if (!json)
        return print(
          paragraphs(
            matches.some(({ generated }) => generated),
            ...matches.map(describeMatch),
            scope,
          ),
        );
      for (const match of matches) await printJson({ ...match, ...context });
      note(environment, scope);
    }),
  );
}
