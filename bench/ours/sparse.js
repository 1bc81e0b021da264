// Our side of one job of the sparse suite: sparse.js MODEL FILE. The clock starts from strings, as the peer's does.
import { createReadStream } from "node:fs";
import { dirname } from "node:path";
import { createInterface } from "node:readline";
import { textsOf } from "../../dist/features/texts.js";
import { findEstimator } from "../../dist/models/registry.js";

const [name, path] = process.argv.slice(2);
const estimator = await findEstimator(name);
const rows = [];
for await (const line of createInterface({ input: createReadStream(path) })) rows.push(JSON.parse(line));
const classCount = new Set(rows.map((row) => row.label)).size;
const settings = { text: ["claims"], meta: [], seed: 1, balance: "none", pastOnly: false };

function examplesOf(split, part) {
  const chosen = rows.filter((row) => row.parts[split] === part);
  return {
    filings: chosen.map(() => ({})),
    texts: { claims: textsOf(chosen.map((row) => row.text)) },
    labels: Int32Array.from(chosen, (row) => row.label),
    classCount,
    decidedOn: [],
    groups: Uint32Array.from(chosen.keys()),
  };
}

let seconds = 0;
const predictions = [];
for (let split = 0; split < rows[0].parts.length; split++) {
  const start = performance.now();
  const context = { folder: dirname(path), refit: false };
  const model = await estimator.fit(examplesOf(split, "t"), examplesOf(split, "v"), settings, context);
  seconds += (performance.now() - start) / 1000;
  predictions.push([...(await model.predict(examplesOf(split, "x")))]);
}
console.log(JSON.stringify({ seconds, megabytes: process.resourceUsage().maxRSS / 1000, predictions }));
