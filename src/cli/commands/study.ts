import type { Command, OptionValues } from "commander";
import type { Study } from "../../studies/study.js";
import { choices, decimal, integer, list, repeated } from "../arguments.js";
import { addCohortOptions, cohortOf } from "../cohort-options.js";
import { deviceOption, gpusOption } from "../model-options.js";
import { run } from "../run.js";
import { outOption, presentStudy, studyFolder } from "../study-output.js";

/** Each use of the option is one more list. */
function lists(text: string, earlier: string[][] = []): string[][] {
  return [...earlier, choices(text)];
}

function withTraining(command: Command): Command {
  return command
    .option("--seed <n>", "the seed of splits and models (default: 1729)", integer)
    .optionsGroup("Networks, as for train:")
    .option("--epochs <n>", "the most passes over the training rows", integer)
    .option("--lr <rate>", "the learning rate", decimal)
    .option("--batch-size <n>", "applications in one step", integer)
    .option("--max-tokens <n>", "the most tokens read from one application", integer)
    .option("--backbone <name>", "a hub name, folder or saved language model to take the weights from")
    .option("--frozen", "train only a head on the encoder's embeddings")
    .addOption(deviceOption())
    .addOption(gpusOption());
}

function addAction(command: Command, work: (options: OptionValues) => Promise<Study>): void {
  command.addOption(outOption(`studies/${command.name()} in the workspace`).helpGroup("Options:"));
  addCohortOptions(command).action((flags) =>
    run(command, async (environment, json) => {
      const options = { ...flags, ...environment, cohort: await cohortOf(flags) };
      await presentStudy(() => work(options), flags.out ?? studyFolder(environment, command.name()), environment, json);
    }),
  );
}

export function addStudyCommand(program: Command): void {
  const study = program
    .command("study")
    .description("ask one of the papers' questions of any cohort, and write tables, charts and a report");

  const ablation = study
    .command("ablation")
    .description("acceptance models by sections by metadata, over several seeds")
    .option("--models <models>", "the models to compare (default: bernoulli-nb,tfidf,ensemble)", list)
    .option("--text <sections>", "one column's sections, or none; repeat it (default: abstract; claims; none)", lists)
    .option("--meta <fields>", "one row's fields, or none; repeat it (default: the report's four)", lists)
    .option("--seeds <n>", "how many seeds (default: 3)", integer)
    .option("--split <kind>", "random or time (default: random)")
    .option("--test-from <year>", "the first filing year to test on, under a time split", integer);
  addAction(withTraining(ablation), async ({ text, meta, ...options }) =>
    (await import("../../studies/ablation.js")).studyAblation({ ...options, texts: text, metas: meta }),
  );

  const rates = study
    .command("rates")
    .description("acceptance by year, class and examiner, beside the whole corpus, and around a date")
    .option("--around <date>", "compare the time before and after this date (default: 2014-06-19, the Alice decision)");
  addAction(rates, async (options) => (await import("../../studies/rates.js")).studyRates(options));

  const transfer = study
    .command("transfer")
    .description("train on one subclass and test on the others, beside one model for them all")
    .option("--subclasses <codes>", "the subclasses (default: the nine with the most decided applications)", list)
    .option("--model <model>", "the model (default: tfidf)")
    .option("--text <sections>", "what it reads (default: abstract)", choices);
  addAction(withTraining(transfer), async (options) =>
    (await import("../../studies/transfer.js")).studyTransfer(options),
  );

  const drift = study
    .command("drift")
    .description("train on some filing years and test on earlier and later ones")
    .option("--train <range>", "the filing years to learn from (default: 2011..2013)")
    .option("--subclasses <codes>", "a model for each of these (default: one for the cohort)", list)
    .option("--model <model>", "the model (default: tfidf)")
    .option("--text <sections>", "what it reads (default: abstract)", choices);
  addAction(withTraining(drift), async (options) => (await import("../../studies/drift.js")).studyDrift(options));

  const landscape = study
    .command("landscape")
    .description("PCA and UMAP of embeddings by subclass, and how the centres move over the years")
    .option("--encoders <names>", "words, minilm, or anything that index --encoder takes (default: words)", list)
    .option("--text <sections>", "the sections, each embedded by itself (default: abstract)", choices)
    .option("--subclasses <codes>", "the subclasses (default: the nine largest)", list)
    .option("--sample <n>", "applications from each subclass and year (default: about 3,000 in all)", integer)
    .option("--seed <n>", "the seed of the sample and the layout (default: 1729)", integer)
    .addOption(deviceOption());
  addAction(landscape, async (options) =>
    (await import("../../studies/landscape/landscape.js")).studyLandscape(options),
  );

  const disparity = study
    .command("disparity")
    .description("outcomes by entity size, state, and the estimated sex of inventors and examiners")
    .option("--names <path>", "the SSA's yobYYYY.txt files, or a folder of them; repeat it for several", repeated)
    .option("--model <model>", "the model that gives the text's score (default: tfidf)")
    .option("--text <sections>", "what it reads (default: abstract)", choices)
    .option("--audit <name>", "a saved acceptance model whose errors to show for each group")
    .option("--min-group <n>", "suppress smaller groups (default: 30)", integer);
  addAction(withTraining(disparity), async (options) =>
    (await import("../../studies/disparity/disparity.js")).studyDisparity(options),
  );
}
