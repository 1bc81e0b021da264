// `check` and `review` from start to exit, on a real application of median length, with 25,000 in the corpus.
import { execFileSync } from "node:child_process";
import { writeFileSync } from "node:fs";
import { join } from "node:path";
import { fileURLToPath } from "node:url";
import { importField } from "../field.js";
import { median, readRecords, report, withFolder } from "../harness.js";

const MAIN = fileURLToPath(new URL("../../dist/cli/main.js", import.meta.url));

export default () =>
  withFolder(async (workspace) => {
    function timed(...args) {
      const started = performance.now();
      const output = execFileSync(process.execPath, [MAIN, "-w", workspace, "--json", ...args], {
        stdio: "pipe",
        maxBuffer: 1e8,
      });
      return { seconds: (performance.now() - started) / 1000, result: JSON.parse(output) };
    }
    await importField(workspace);
    console.log(`  setup: ${timed("setup").seconds.toFixed(0)} s`);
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
      const runs = Array.from({ length: 5 }, () => timed(command, file));
      const { odds } = runs[0].result;
      if (odds?.unavailable) throw new Error(odds.unavailable);
      const seconds = median(runs.map((run) => run.seconds));
      report(
        `${command}, ${text.match(/\S+/g).length} words`,
        `${seconds.toFixed(2)} s`,
        `under ${target} s`,
        seconds < target,
      );
    }
  });
