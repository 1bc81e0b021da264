import { type Command, Option } from "commander";
import { SEVERITIES } from "../../patent/check/finding.js";
import { describeFound, findingBlocks } from "../../review/report/blocks.js";
import { disableOption, draftArgument, draftFrom } from "../draft-options.js";
import { print, printJson } from "../output.js";
import { run } from "../run.js";
import { renderBlocks } from "../views/blocks.js";

const FOUND_SOMETHING = 3;

export function addCheckCommand(program: Command): void {
  const command = program
    .command("check")
    .description("find formal faults in a draft; it needs no corpus and no model")
    .addArgument(draftArgument())
    .addOption(
      new Option("--fail-on <severity>", "exit with 3 if there is a finding this severe or worse").choices(SEVERITIES),
    )
    .addOption(disableOption());
  command.action((source: string, { failOn, disable }) =>
    run(command, async (environment, json) => {
      const { checkDraft } = await import("../../review/check-draft.js");
      const result = await checkDraft({ ...environment, draft: await draftFrom(source), disable });
      await (json
        ? printJson(result)
        : print(
            renderBlocks([{ kind: "note", text: `${result.id}. ${describeFound(result)}` }, ...findingBlocks(result)]),
          ));
      if (result.findings.some(({ severity }) => SEVERITIES.indexOf(severity) <= SEVERITIES.indexOf(failOn)))
        process.exitCode = FOUND_SOMETHING;
    }),
  );
}
