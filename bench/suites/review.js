// `check` and `review` from start to exit, on a real application of median length, with 25,000 in the corpus.
import { writeFileSync } from "node:fs";
import { join } from "node:path";
import { withField } from "../field.js";
import { readRecords, report, timeCommand } from "../harness.js";

export default () =>
  withField(async (workspace) => {
    const real = readRecords("full-text.jsonl.gz").filter(({ claims, full_description }) => claims && full_description);
    const {
      title,
      full_description: description,
      claims,
      abstract,
    } = real.sort((a, b) => a.full_description.length - b.full_description.length)[real.length >> 1];
    const [file, text] = [
      join(workspace, "draft.txt"),
      [title, "DESCRIPTION", description, "CLAIMS", claims, "ABSTRACT", abstract].join("\n\n"),
    ];
    writeFileSync(file, text);
    for (const [command, target] of Object.entries({ check: 1, review: 3 })) {
      const { odds, seconds } = await timeCommand(workspace, command, file);
      if (odds?.unavailable) throw new Error(odds.unavailable);
      report(
        `${command}, ${text.match(/\S+/g).length} words`,
        `${seconds.toFixed(2)} s`,
        `under ${target} s`,
        seconds < target,
      );
    }
  });
