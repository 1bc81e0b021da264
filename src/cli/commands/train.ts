import type { Command } from "commander";
import { MODEL_NAMES } from "../../models/registry.js";
import { TASKS } from "../../tasks/registry.js";
import type { TrainOptions } from "../../tasks/train-options.js";
import { choices, decimal, integer } from "../arguments.js";
import { addCohortOptions, cohortOf } from "../cohort-options.js";
import { deviceOption, gpusOption, precisionOption } from "../model-options.js";
import { print, printJson } from "../output.js";
import { run } from "../run.js";
import { renderTraining } from "../views/render.js";

export function addTrainCommand(program: Command): void {
  const command = program
    .command("train")
    .description("train a model on a cohort, test it and save it")
    .argument("<task>", `what to predict: ${TASKS.join(", ")}`)
    .requiredOption("--name <name>", "what to save the model as")
    .option(
      "--model <model>",
      `${MODEL_NAMES.join(", ")}; for abstract, extractive or t5 (default: the task's best without the runtime)`,
    )
    .option("--text <sections>", "title, abstract, claims, background, summary, description, or none", choices)
    .option("--meta <fields>", "examiner, year, examiner-rate, art-unit, class, entity, or none", choices)
    .option("--with <model>", "add a network, such as distilbert, to the ensemble")
    .option("--split <kind>", "random, time, none to learn from every row, or papers for their 85/15 (default: random)")
    .option("--test-from <year>", "the first filing year to test on, under a time split", integer)
    .option("--balance <kind>", "none, sample or cut (default: none)")
    .option("--seed <n>", "the seed of the split and the model (default: 1729)", integer)
    .option("--mature [share]", "keep only filing years of which at most this share is pending (default: 0.1)", decimal)
    .option("--continuations", "learn from continuations too")
    .option("--no-calibrate", "keep the model's own probabilities")
    .option("--resume", "go on with the unfinished run of this name")
    .option("--force", "replace a model or an unfinished run of this name")
    .option("--vocabulary-size <n>", "the most words that a word model knows", integer)
    .option("--level <level>", "for subject: section, class or subclass (default: subclass); --scheme picks IPC or CPC")
    .option("--multi-label", "for subject: learn all of an application's codes")
    .optionsGroup("Networks:")
    .option("--epochs <n>", "the most passes over the training rows", integer)
    .option("--patience <n>", "stop after this many epochs without a better validation loss", integer)
    .option("--lr <rate>", "the learning rate; for an encoder, that of its pretrained weights", decimal)
    .option("--head-lr <rate>", "the learning rate of the metadata embeddings and the head", decimal)
    .option("--batch-size <n>", "applications in one step", integer)
    .option("--accumulate <n>", "split each batch into this many parts, to save memory", integer)
    .option("--gradient-checkpointing", "recompute layers in the backward pass, to save memory")
    .option("--max-tokens <n>", "the most tokens read from one application", integer)
    .option("--backbone <name>", "a hub name, folder or saved language model to take the weights from")
    .option("--from-scratch", "start from random weights, as the papers' code does")
    .option("--frozen", "leave the encoder as it is, and train only a head on its embeddings")
    .option("--conditional", "put the title, year and class before the text (HUPD's universal classifier)")
    .option("--embedding-width <n>", "the width of each metadata embedding", integer)
    .option("--mlp-width <n>", "the width of the MLP over text and metadata", integer)
    .option("--beams <n>", "for t5: the beams of its search; 1 is greedy (default: 4)", integer)
    .option(
      "--grounded <share>",
      "for t5: learn only from abstracts with this share of wording from the source",
      decimal,
    )
    .addOption(precisionOption())
    .addOption(deviceOption())
    .addOption(gpusOption());
  addCohortOptions(command).action((task: TrainOptions["task"], options) =>
    run(command, async (environment, json) => {
      const { train } = await import("../../tasks/train.js");
      const { MATURE_SHARE } = await import("../../tasks/acceptance/labels.js");
      const info = await train({
        ...options,
        ...environment,
        task,
        cohort: await cohortOf(options),
        mature: options.mature === true ? MATURE_SHARE : options.mature,
        calibrate: options.calibrate ? undefined : false,
      });
      await (json ? printJson(info) : print(renderTraining(info)));
    }),
  );
}
