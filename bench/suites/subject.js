// The main IPC subclass from the title and abstract. Every fifth record of subjects.jsonl.gz is held out.
import { evaluate, importFiles, train } from "../../dist/index.js";
import { percent, python, readRecords, report, withFolder, writeRecords } from "../harness.js";

const describe = ({ top1, top5 }) => `top-1 ${percent(top1)}, top-5 ${percent(top5)}`;

export default () =>
  withFolder(async (workspace) => {
    const records = readRecords("subjects.jsonl.gz");
    const [learn, test] = [false, true].map((isHeld) =>
      writeRecords(
        workspace,
        `part-${isHeld}`,
        records.filter((_, row) => (row % 5 === 4) === isHeld),
      ),
    );
    const peers = await python("subject", learn, test);
    for (const [name, scores] of Object.entries(peers)) console.log(`  scikit-learn, ${name}: ${describe(scores)}`);
    const [svm] = Object.values(peers);

    await importFiles({ workspace, paths: [learn] });
    async function run(title, recipe, target, isMet) {
      const { seconds, details } = await train({
        workspace,
        task: "subject",
        name: "s",
        split: "none",
        force: true,
        ...recipe,
      });
      const { scores } = await evaluate({ workspace, name: "s", paths: [test] });
      const own = { top1: scores.top1.value, top5: scores.top5.value };
      const figure = `${describe(own)}, macro F1 ${percent(scores.macroF1.value)}, ${scores.rows} rows, ${seconds.toFixed(0)} s`;
      report(title, figure, target, isMet(own));
      console.log(`    ${JSON.stringify(details)}`);
    }
    await run("the default", {}, "above the SVM", ({ top1, top5 }) => top1 > svm.top1 && top5 > svm.top5);
    await run(
      "with frozen MiniLM",
      { with: "minilm", frozen: true },
      "56 and 83",
      ({ top1, top5 }) => top1 >= 0.56 && top5 >= 0.83,
    );
  });
