// Importing a year archive of real full-length text, beside tarfile, json and pyarrow. The peer only converts it;
// our time also covers checking every field, digests, word counts, merging and the commit.
import { join } from "node:path";
import { alternate, node, python, report, SCALE, withFolder } from "../harness.js";
import { writeYearArchive } from "../year-archive.js";

const BYTES = 700e6 * SCALE;

export default () =>
  withFolder(async (folder) => {
    const archive = join(folder, "2016.tar.gz");
    const { records, bytes } = await writeYearArchive(archive, BYTES);
    const { ours, peer } = await alternate({
      ours: () => withFolder((workspace) => node("import", workspace, archive)),
      peer: () => python("import_pyarrow", archive, join(folder, "peer.parquet")),
    });
    if (ours.applications !== records || peer.records !== records) {
      throw new Error(`Not all ${records} records were imported: ${JSON.stringify({ ours, peer })}`);
    }
    const speed = ({ seconds }) => `${(bytes / 1e6 / seconds).toFixed(0)} MB/s`;
    const [ratio, cpuRatio] = [peer.seconds / ours.seconds, peer.cpuSeconds / ours.cpuSeconds];
    const figure = `${speed(ours)}, Python ${speed(peer)}, ${ratio.toFixed(1)} times (${cpuRatio.toFixed(1)} by CPU time)`;
    report("a year archive", figure, "2 times", ratio >= 2);
  });
