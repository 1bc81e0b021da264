// The report's models on one seeded split of energy.jsonl, from pretrained weights, beside the year alone.
import { importFiles, train } from "../../dist/index.js";
import { dataPath, withFolder, withInterval } from "../harness.js";

const RECIPES = [
  { model: "bernoulli-nb" },
  { model: "ensemble" },
  { model: "distilbert" },
  { model: "distilbert", meta: ["year"] },
];

export default () =>
  withFolder(async (workspace) => {
    await importFiles({ workspace, paths: [dataPath("energy.jsonl")] });
    const print = (name, { auc, accuracy, logLoss, rows }) =>
      console.log(
        `  ${name}: AUC ${withInterval(auc)}, accuracy ${withInterval(accuracy)}, log loss ${logLoss.value.toFixed(3)}, ${rows} rows`,
      );
    for (const recipe of RECIPES) {
      const { scores, baselines } = await train({ workspace, task: "acceptance", name: "a", force: true, ...recipe });
      if (recipe === RECIPES[0]) for (const name of ["majority", "yearOnly"]) print(name, baselines[name]);
      print([recipe.model, ...(recipe.meta ?? [])].join(" with "), scores);
    }
  });
