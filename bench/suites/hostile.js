// Our parsers on input made to blow up a regular expression or a loop: short patterns repeated to 100,000 characters,
// under a cap on the heap. A quadratic step takes seconds at that length, and a linear one milliseconds.
import { spawnSync } from "node:child_process";
import { fileURLToPath } from "node:url";
import { PARSERS } from "../../test/support/parsers.js";
import { report } from "../harness.js";

const [LENGTH, MOST_SECONDS, HEAP_MB] = [100_000, 1, 256];

export default () => {
  for (const { name } of PARSERS) {
    const script = fileURLToPath(new URL("../ours/hostile.js", import.meta.url));
    const args = [`--max-old-space-size=${HEAP_MB}`, script, name, LENGTH];
    const { status, stdout, stderr } = spawnSync(process.execPath, args, { encoding: "utf8", timeout: 45_000 });
    const runs = stdout
      .trim()
      .split("\n")
      .map((line) => JSON.parse(line));
    const timed = runs.filter(({ seconds }) => seconds !== undefined).sort((a, b) => b.seconds - a.seconds);
    const slowest = timed.filter(({ seconds }, rank) => rank === 0 || seconds > MOST_SECONDS).slice(0, 6);
    const figures = slowest.map(({ pattern, seconds }) => `${JSON.stringify(pattern)} in ${seconds.toFixed(2)} s`);
    if (status !== 0)
      figures.push(`no end of ${JSON.stringify(runs.at(-1).pattern)} ${stderr.match(/\w*Error.*\n.*/)?.[0] ?? ""}`);
    report(
      name,
      `of ${timed.length} texts the slowest is ${figures.join(", ")}`,
      `${MOST_SECONDS} s`,
      status === 0 && timed[0].seconds < MOST_SECONDS,
    );
  }
};
