import type { Command } from "commander";
import { reviewBlocks } from "../../review/report/review-blocks.js";
import { print, printJson } from "../output.js";
import { run } from "../run.js";
import { serveUntilStopped } from "../serving.js";
import { renderBlocks } from "../views/blocks.js";
import { renderExplanation, renderTraining } from "../views/render.js";

const REASONS_SHOWN = 8;

export function addDemoCommand(program: Command): void {
  const command = program
    .command("demo")
    .description("download HUPD's sample, train models and review a sample draft, in a workspace of its own")
    .option("--offline", "use a generated corpus, and download nothing")
    .option("--serve", "end in the browser, on the demo's workspace");
  command.action(({ offline, serve }) =>
    run(command, async (environment, json) => {
      const { demo } = await import("../../demo/demo.js");
      const result = await demo({ ...environment, offline });
      const { model, prediction, workspace, draft, review } = result;
      const next = `To look further, edit the draft and run: patentlab -w "${workspace}" review "${draft}"`;
      const scores = [renderTraining(model), renderExplanation("acceptance", prediction, REASONS_SHOWN)];
      await (json ? printJson(result) : print([...scores, renderBlocks(reviewBlocks(review)), next].join("\n\n")));
      if (serve) await serveUntilStopped({ ...environment, workspace, port: 0, page: "#/?sample" }, json);
    }),
  );
}
