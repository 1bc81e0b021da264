// The extractive writer on claims-abstracts.jsonl. Its rules were chosen on full-text.jsonl.gz.
import { addModel } from "../../dist/index.js";
import { describe, rougeOf, scoreOnHupd } from "../abstracts.js";
import { report, withFolder } from "../harness.js";

export default () =>
  withFolder(async (workspace) => {
    await addModel({ workspace, task: "abstract", name: "rules" });
    const { scores, baselines } = await scoreOnHupd(workspace, "rules");
    console.log(`  the first claim: ${describe(baselines.lead)}`);
    const isMet = rougeOf(scores).every((score, i) => score >= rougeOf(baselines.lead)[i] + 1);
    report("extractive", `${describe(scores)}, ${scores.rows} rows`, "a point more on all three", isMet);
  });
