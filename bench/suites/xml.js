// Parsing USPTO XML into records, beside lxml. Each file is the real samples of one DTD family, repeated.
import { readdirSync, readFileSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { alternate, dataPath, node, python, report, withFolder } from "../harness.js";

const BYTES = 300e6;

function samples(family) {
  const root = dataPath("formats/xml");
  return readdirSync(root, { recursive: true })
    .filter((file) => file.startsWith(family) && /\.xml$/i.test(file))
    .map((file) => readFileSync(join(root, file), "utf8"))
    .map((xml) => (xml.startsWith("<?xml") ? `${xml}\n` : `<?xml version="1.0"?>\n${xml}\n`))
    .join("");
}

export default () =>
  withFolder(async (folder) => {
    for (const family of ["4", "1"]) {
      const [path, once] = [join(folder, "week.xml"), samples(`v${family}`)];
      const week = once.repeat(Math.ceil(BYTES / once.length));
      writeFileSync(path, week);
      const { ours, peer } = await alternate({ ours: () => node("xml", path), peer: () => python("xml_lxml", path) });
      if (ours.records !== peer.records || Math.abs(ours.characters / peer.characters - 1) > 0.05) {
        throw new Error(`The two read different things: ${JSON.stringify({ ours, peer })}`);
      }
      const speed = ({ seconds }) => `${(week.length / 1e6 / seconds).toFixed(0)} MB/s`;
      const [ratio, cpuRatio] = [peer.seconds / ours.seconds, peer.cpuSeconds / ours.cpuSeconds];
      const figure = `${speed(ours)}, lxml ${speed(peer)}, ${ratio.toFixed(1)} times (${cpuRatio.toFixed(1)} by CPU time)`;
      report(`DTD ${family}.x`, figure, "2 times", ratio >= 2);
    }
  });
