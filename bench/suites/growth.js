// Time and memory at ten times the data: importing a year archive, and training the default model.
import { join } from "node:path";
import { importField } from "../field.js";
import { gigabytes, node, report, SCALE, withFolder } from "../harness.js";
import { writeYearArchive } from "../year-archive.js";

const WORK = {
  "import 0.15 and 1.5 GB": async (workspace, times) => {
    const archive = join(workspace, "2016.tar.gz");
    await writeYearArchive(archive, 150e6 * SCALE * times, 1);
    return node("import", workspace, archive);
  },
  "the default model on 2,500 and 25,000 applications": async (workspace, times) => {
    await importField(workspace, Math.round(2500 * SCALE * times));
    return node("train", JSON.stringify({ workspace, task: "acceptance", name: "a" }));
  },
};

export default async () => {
  for (const [title, work] of Object.entries(WORK)) {
    const small = await withFolder((workspace) => work(workspace, 1));
    const large = await withFolder((workspace) => work(workspace, 10));
    const describe = ({ seconds, peakBytes }) => `${seconds.toFixed(1)} s and ${gigabytes(peakBytes)}`;
    const ratio = large.seconds / small.seconds;
    const figure = `${describe(small)}, then ${describe(large)}: ${ratio.toFixed(1)} times`;
    report(title, figure, "at most 11 times, under 2 GB", ratio <= 11 && large.peakBytes < 2e9);
  }
};
