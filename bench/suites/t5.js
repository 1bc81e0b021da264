// T5-small, fine-tuned on full-text.jsonl.gz and scored on claims-abstracts.jsonl, on a budget that suits a small CPU.
import { importFiles, train } from "../../dist/index.js";
import { describe, rougeOf, scoreOnHupd } from "../abstracts.js";
import { dataPath, onProgress, report, withFolder } from "../harness.js";

const TARGET = [63, 46, 53];

export default () =>
  withFolder(async (workspace) => {
    await importFiles({ workspace, paths: [dataPath("full-text.jsonl.gz")] });
    const recipe = { model: "t5", text: ["claims"], maxTokens: 384, grounded: 0.45, epochs: 2, batchSize: 4 };
    const { seconds, rows } = await train({ workspace, task: "abstract", name: "t5", ...recipe, onProgress });
    const { scores } = await scoreOnHupd(workspace, "t5");
    const figure = `${describe(scores)}, ${scores.meanWords.toFixed(0)} words, from ${rows.train} pairs in ${(seconds / 60).toFixed(0)} min`;
    report(
      "t5-small",
      figure,
      TARGET.join(" / "),
      rougeOf(scores).every((score, i) => score >= TARGET[i]),
    );
  });
