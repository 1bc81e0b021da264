import type { Command } from "commander";
import { PatentlabError } from "../../errors.js";
import { addCohortOptions, cohortOf } from "../cohort-options.js";
import { run } from "../run.js";
import { outOption, presentStudy } from "../study-output.js";

export function addExaminerCommand(program: Command): void {
  const command = program
    .command("examiner")
    .description("show an examiner's record or, with --art-unit alone, an art unit's")
    .argument("[examiner]", 'an id, or a name as "LAST, FIRST"')
    .addOption(outOption("nowhere"));
  addCohortOptions(command).action((examiner: string | undefined, flags) =>
    run(command, async (environment, json) => {
      const { examinerProfile } = await import("../../studies/examiner-profile.js");
      const cohort = await cohortOf(flags);
      const { artUnits, ...rest } = cohort;
      if (examiner === undefined && artUnits && artUnits.length > 1)
        throw new PatentlabError("usage", "Give --art-unit one art unit.");
      const subject = examiner === undefined ? { artUnit: artUnits?.[0], cohort: rest } : { examiner, cohort };
      await presentStudy(() => examinerProfile({ ...environment, ...subject }), flags.out, environment, json);
    }),
  );
}
