// `npm run bench [-- SUITE...]` runs the suites in bench/suites, each beside its Python peer. See docs/benchmarks.md.
import { readdirSync } from "node:fs";
import { availableParallelism, cpus, totalmem } from "node:os";

const known = readdirSync(new URL("suites", import.meta.url)).map((file) => file.replace(/\.js$/, ""));
const chosen = process.argv.length > 2 ? process.argv.slice(2) : known;
const unknown = chosen.find((name) => !known.includes(name));
if (unknown) {
  console.error(`There is no suite called "${unknown}". Choose from: ${known.join(", ")}.`);
  process.exit(2);
}

const memory = (totalmem() / 2 ** 30).toFixed(0);
console.log(`${cpus()[0].model}, ${availableParallelism()} cores, ${memory} GiB, Node ${process.version}`);
for (const name of chosen) {
  console.log(`\n${name}`);
  await (await import(`./suites/${name}.js`)).default();
}
