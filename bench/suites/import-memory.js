// The peak memory of importing 10 GB of real text from one archive. It needs 7 GB of disk.
import { join } from "node:path";
import { node, report, SCALE, withFolder } from "../harness.js";
import { writeYearArchive } from "../year-archive.js";

export default () =>
  withFolder(async (folder) => {
    const archive = join(folder, "2016.tar.gz");
    const { records, bytes } = await writeYearArchive(archive, 10e9 * SCALE, 1);
    const { peakBytes, seconds, applications } = await node("import", folder, archive);
    if (applications !== records) throw new Error(`${applications} of ${records} records were imported.`);
    const figure = `${(peakBytes / 1e9).toFixed(2)} GB at the peak, ${seconds.toFixed(0)} s`;
    report(`importing ${(bytes / 1e9).toFixed(1)} GB`, figure, "under 2 GB", peakBytes < 2e9);
  });
