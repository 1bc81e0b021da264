// The default model's time and memory on a field of 25,000 decided applications.
import { importField } from "../field.js";
import { gigabytes, node, report, withFolder } from "../harness.js";

export default () =>
  withFolder(async (workspace) => {
    await importField(workspace);
    const { seconds, rows, peakBytes } = await node(
      "train",
      JSON.stringify({ workspace, task: "acceptance", name: "a" }),
    );
    const count = (rows.train + rows.validation + rows.test).toLocaleString("en-US");
    const figure = `${seconds.toFixed(0)} s, ${gigabytes(peakBytes)} at the peak`;
    report(`${count} applications with claims`, figure, "under 120 s and 2 GB", seconds < 120 && peakBytes < 2e9);
  });
