// Among 4.5 million applications: the commands' own time, from start to exit. It needs 4 GB of disk.
import { cpSync } from "node:fs";
import { join } from "node:path";
import { node, report, timeCommand, withFolder } from "../harness.js";
import { metadataCorpus } from "../metadata-corpus.js";
import { writeYearArchive } from "../year-archive.js";

const COHORT = ["--class", "G06F17/30", "--filed", "2011..2016", "--decision", "accepted,rejected"];

export default () =>
  withFolder(async (workspace) => {
    // The first applications get their text, enough to fill the file that `show` has to unpack.
    const archive = join(workspace, "2016.tar.gz");
    cpSync(await metadataCorpus(), workspace, { recursive: true });
    await writeYearArchive(archive, 100e6, 1);
    await node("import", workspace, archive);

    const { seconds, ...result } = await timeCommand(workspace, "list", "--count", ...COHORT);
    if (!(result.applications > 0)) throw new Error("The cohort is empty.");
    report(`counting a cohort of ${result.applications}`, `${seconds.toFixed(2)} s`, "under 1 s", seconds < 1);
    for (const args of [
      ["study", "rates", "--class", "G06F"],
      ["examiner", "EXAMINER77, FIRST"],
      ["examiner", "--art-unit", "1610"],
    ]) {
      const { seconds } = await timeCommand(workspace, ...args);
      report(args.join(" "), `${seconds.toFixed(2)} s`, "under 2 s", seconds < 2);
    }
    for (const number of ["11/000,200", "US 2017/1000200 A1"]) {
      const { seconds, ...result } = await timeCommand(workspace, "show", number);
      if (!result.full_description) throw new Error(`${number} has no text.`);
      report(`show ${number}`, `${seconds.toFixed(2)} s`, "under 0.5 s", seconds < 0.5);
    }
  });
