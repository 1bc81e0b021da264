// From start to exit: load the default model of a field of 25,000 applications, and score one real draft.
import { writeFileSync } from "node:fs";
import { join } from "node:path";
import { withField } from "../field.js";
import { alternate, command, python, readRecords, report, timed } from "../harness.js";

export default () =>
  withField(async (workspace, records) => {
    const { title, abstract, claims } = readRecords("full-text.jsonl.gz").find((record) => record.claims);
    const [draft, model] = [join(workspace, "draft.txt"), join(workspace, "peer.joblib")];
    writeFileSync(draft, [title, "ABSTRACT", abstract, "CLAIMS", claims].join("\n\n"));
    await python("score_draft", "fit", records, model);
    const { ours, peer } = await alternate(
      {
        ours: () => timed(() => command(workspace, "predict", "review-acceptance", draft)),
        peer: () => timed(() => python("score_draft", "score", model, draft)),
      },
      9,
    );
    if (!(ours.probability > 0 && peer.probability > 0)) throw new Error("The draft was not scored.");
    const ratio = peer.seconds / ours.seconds;
    const figure = `${ours.seconds.toFixed(2)} s, scikit-learn ${peer.seconds.toFixed(2)} s, ${ratio.toFixed(1)} times`;
    report("one draft", figure, "3 times", ratio >= 3);
  });
