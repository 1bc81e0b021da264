// One epoch of masked language modelling with DistilBERT on the claims of every twentieth record of full-text.jsonl.gz.
import { importFiles, train } from "../../dist/index.js";
import { onProgress, readRecords, report, withFolder, withInterval, writeRecords } from "../harness.js";

export default () =>
  withFolder(async (workspace) => {
    const records = readRecords("full-text.jsonl.gz").filter((_, row) => row % 20 === 0);
    await importFiles({ workspace, paths: [writeRecords(workspace, "claims", records)] });
    const recipe = { model: "distilbert", text: ["claims"], epochs: 1, batchSize: 8 };
    const { scores, baselines, seconds } = await train({
      workspace,
      task: "language",
      name: "l",
      ...recipe,
      onProgress,
    });
    const [before, after] = [baselines.backbone.perplexity, scores.perplexity];
    const figure = `${withInterval(before)} before, ${withInterval(after)} after, ${scores.rows} applications, ${scores.tokens} masked tokens, ${seconds.toFixed(0)} s`;
    report("held-out perplexity", figure, "a quarter lower", after.value <= 0.75 * before.value);
  });
