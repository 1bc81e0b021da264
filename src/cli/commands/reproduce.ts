import { type Command, InvalidArgumentError } from "commander";
import { list } from "../arguments.js";
import { cohortOf } from "../cohort-options.js";
import { deviceOption, gpusOption } from "../model-options.js";
import { run } from "../run.js";
import { outOption, presentStudy, studyFolder } from "../study-output.js";

function backbones(text: string, earlier: Record<string, string> = {}): Record<string, string> {
  const [, model, name] = /^([\w-]+)=(.+)$/.exec(text) ?? [];
  if (!model) throw new InvalidArgumentError("Write it as MODEL=NAME, such as t5=google/flan-t5-small.");
  return { ...earlier, [model]: name! };
}

export function addReproduceCommand(program: Command): void {
  const command = program
    .command("reproduce")
    .description("run the papers' tables, and print each figure beside the published one")
    .argument("<tables...>", "report-1 to report-4, paper-4 to paper-7")
    .option("--as <reading>", "text, for what the papers say, or code, for what their code does (default: text)")
    .option("--quick", "for a laptop: encoders and T5 learn for one epoch from a sample")
    .option("--models <models>", "only these models' cells", list)
    .option("--backbone <model=name>", "other weights for a model; repeat it for several", backbones)
    .option("--ids <file>", "the report's list of applications, if you have it")
    .option("--offline", "apply the report's rule, and do not download its list")
    .option("--dry-run", "only say what data and time it needs")
    .addOption(outOption("studies/reproduce in the workspace"))
    .addOption(deviceOption())
    .addOption(gpusOption());
  command.action((tables: string[], flags) =>
    run(command, async (environment, json) => {
      const { reproduce } = await import("../../studies/reproduce/reproduce.js");
      const { ids } = await cohortOf({ ids: flags.ids });
      const options = { ...flags, ...environment, tables, ids, backbones: flags.backbone };
      const folder = flags.dryRun ? undefined : (flags.out ?? studyFolder(environment, "reproduce"));
      await presentStudy(() => reproduce(options), folder, environment, json);
    }),
  );
}
