import type { Command } from "commander";
import { PatentlabError } from "../../errors.js";
import { note } from "../../progress.js";
import { reviewToHtml } from "../../review/report/html.js";
import { reviewBlocks } from "../../review/report/review-blocks.js";
import { replaceFile } from "../../workspace/durable.js";
import { list } from "../arguments.js";
import { disableOption, draftArgument, draftFrom } from "../draft-options.js";
import { deviceOption } from "../model-options.js";
import { print, printJson } from "../output.js";
import { run } from "../run.js";
import { renderBlocks } from "../views/blocks.js";

export function addReviewCommand(program: Command): void {
  const command = program
    .command("review")
    .description(
      "a draft's odds, classes, art units, nearest filings, faults and abstract; nothing leaves this machine",
    )
    .addArgument(draftArgument())
    .option("--against <draft>", "an earlier version, to show what the revision changed")
    .option("--assume-examiner <id|name>", "also give the odds with this examiner")
    .option("--entity <size>", "also give the odds for a large, small or micro entity", (size) => size.toLowerCase())
    .option("--subclass <code>", "the draft's subclass, if you know it (default: the likeliest)")
    .option("--use <names>", "saved models to use (default: those of setup, else the newest)", list)
    .option("--html <file>", "also write the review as one printable .html file")
    .addOption(disableOption())
    .addOption(deviceOption());
  command.action((source: string, { html, ...flags }) =>
    run(command, async (environment, json) => {
      // With the draft's name given here by mistake, the draft would be overwritten.
      if (html !== undefined && !/\.html?$/i.test(html))
        throw new PatentlabError("usage", `--html ${html}: give a name that ends in .html.`);
      const { reviewDraft } = await import("../../review/review-draft.js");
      const review = await reviewDraft({ ...flags, ...environment, draft: await draftFrom(source) });
      await (json ? printJson(review) : print(renderBlocks(reviewBlocks(review))));
      if (html === undefined) return;
      await replaceFile(html, reviewToHtml(review));
      note(environment, `Wrote ${html}.`);
    }),
  );
}
