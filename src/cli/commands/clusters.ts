import type { Command } from "commander";
import { formatCount, percent, plural } from "../../format.js";
import { describeApplication, describeSearched } from "../../search/describe.js";
import type { Cluster } from "../../tasks/similar/clusters.js";
import { integer } from "../arguments.js";
import { addCohortOptions, cohortOf } from "../cohort-options.js";
import { print, printJson } from "../output.js";
import { run } from "../run.js";
import { paragraphs } from "../views/render.js";

function describeCluster({ words, ids, grantRate, decided, examples }: Cluster): string {
  const rate = grantRate ? `; ${percent(grantRate.value)} of ${formatCount(decided)} decided were granted` : "";
  return [
    `${words.join(", ")}`,
    `${plural(ids.length, "application")}${rate}`,
    ...examples.map(describeApplication),
  ].join("\n  ");
}

export function addClustersCommand(program: Command): void {
  const command = program
    .command("clusters")
    .description("group a cohort's indexed applications by topic, and name each group by its words")
    .option("--clusters <n>", "how many groups (default: grows with the cohort, up to 20)", integer)
    .option("--method <method>", "words or meaning (default: meaning if the index has an encoder)")
    .option("--seed <n>", "the seed of the starting centres (default: 1729)", integer);
  addCohortOptions(command).action((options) =>
    run(command, async (environment, json) => {
      const { clusterCohort } = await import("../../tasks/similar/clusters.js");
      const result = await clusterCohort({ ...options, ...environment, cohort: await cohortOf(options) });
      if (json) return printJson(result);
      const { clusters, searched, method, generated } = result;
      return print(
        paragraphs(
          generated,
          `${plural(clusters.length, "cluster")} of ${describeSearched(searched)}, by ${method}.`,
          ...clusters.map(describeCluster),
        ),
      );
    }),
  );
}
