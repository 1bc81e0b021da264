import type { Command } from "commander";
import type { Cohort } from "../../corpus/cohort.js";
import { formatCount, shorten } from "../../format.js";
import { note } from "../../progress.js";
import { labelsOption } from "../cohort-options.js";
import { print, printJson, table } from "../output.js";
import { run } from "../run.js";

const SHOWN_ROWS = 1000;
const SHOWN_CHARACTERS = 100;

export function addSqlCommand(program: Command): void {
  const command = program
    .command("sql")
    .description("run a read-only query on the tables applications and class_titles")
    .argument("<query>", "one SELECT, in DuckDB's SQL")
    .addOption(labelsOption());
  command.action((sql: string, { labels }: Pick<Cohort, "labels">) =>
    run(command, async (environment, json) => {
      const { queryCorpus } = await import("../../corpus/query-corpus.js");
      const header: string[] = [];
      const rows: string[][] = [];
      let more = false;
      for await (const row of queryCorpus({
        ...environment,
        sql,
        labels,
        onColumns: (names) => header.push(...names),
      })) {
        more = rows.length === SHOWN_ROWS;
        if (more) break;
        if (json) await printJson(row);
        else rows.push(header.map((name) => cell(row[name])));
      }
      if (!json) await print(table(header, rows));
      if (more) note(environment, `These are the first ${formatCount(SHOWN_ROWS)} rows; --json prints all.`);
    }),
  );
}

function cell(value: unknown): string {
  if (value === null) return "";
  return shorten(typeof value === "string" ? value : JSON.stringify(value), SHOWN_CHARACTERS);
}
