// Among 4.5 million applications: the commands' own time, from start to exit. It needs 4 GB of disk.
import { execFileSync } from "node:child_process";
import { cpSync } from "node:fs";
import { join } from "node:path";
import { packagePath } from "../../dist/package.js";
import { gigabytes, median, node, report, withFolder } from "../harness.js";
import { METADATA_ROWS, metadataCorpus } from "../metadata-corpus.js";
import { writeYearArchive } from "../year-archive.js";

const COHORT = ["--class", "G06F17/30", "--filed", "2011..2016", "--decision", "accepted,rejected"];

function timeCommand(workspace, ...args) {
  const command = [packagePath("dist/cli/main.js"), "-w", workspace, "--json", ...args];
  let result;
  const seconds = Array.from({ length: 5 }, () => {
    const started = performance.now();
    result = JSON.parse(execFileSync(process.execPath, command));
    return (performance.now() - started) / 1000;
  });
  return { seconds: median(seconds), result };
}

export default () =>
  withFolder(async (workspace) => {
    const { workspace: metadata, imported } = await metadataCorpus();
    if (imported) {
      const figure = `${gigabytes(imported.peakBytes)} at the peak, ${imported.seconds.toFixed(0)} s`;
      report(`importing ${METADATA_ROWS.toLocaleString("en-US")} rows`, figure, "under 2 GB", imported.peakBytes < 2e9);
    }

    // The first applications get their text, enough to fill the file that `show` has to unpack.
    const archive = join(workspace, "2016.tar.gz");
    cpSync(metadata, workspace, { recursive: true });
    await writeYearArchive(archive, 100e6, 1);
    await node("import", workspace, archive);

    const { seconds, result } = timeCommand(workspace, "list", "--count", ...COHORT);
    if (!(result.applications > 0)) throw new Error("The cohort is empty.");
    report(`counting a cohort of ${result.applications}`, `${seconds.toFixed(2)} s`, "under 1 s", seconds < 1);
    for (const args of [
      ["study", "rates", "--class", "G06F"],
      ["examiner", "EXAMINER77, FIRST"],
      ["examiner", "--art-unit", "1610"],
    ]) {
      const { seconds } = timeCommand(workspace, ...args);
      report(args.join(" "), `${seconds.toFixed(2)} s`, "under 2 s", seconds < 2);
    }
    for (const number of ["11/000,200", "US 2017/1000200 A1"]) {
      const { seconds, result } = timeCommand(workspace, "show", number);
      if (!result.full_description) throw new Error(`${number} has no text.`);
      report(`show ${number}`, `${seconds.toFixed(2)} s`, "under 0.5 s", seconds < 0.5);
    }
  });
