// How good the default model is on real outcomes: energy.jsonl beside scikit-learn, and examiners.csv.
import { readFileSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { exportCorpus, importFiles, predict, train } from "../../dist/index.js";
import { scoreBinary } from "../../dist/metrics/binary.js";
import { calibration } from "../../dist/metrics/calibration.js";
import { mean } from "../../dist/metrics/intervals.js";
import { Random } from "../../dist/random.js";
import { dataPath, python, report, withFolder } from "../harness.js";

const FOLDS = 5;
const REPEATS = 5;

async function decidedRecords(workspace, file) {
  const out = join(workspace, "decided.jsonl");
  await importFiles({ workspace, paths: [dataPath(file)] });
  await exportCorpus({ workspace, cohort: { decisions: ["ACCEPTED", "REJECTED"] }, out });
  const lines = readFileSync(out, "utf8").trim().split("\n");
  return { out, records: lines.map((line) => JSON.parse(line)) };
}

/** The held-out rows of each fold. Records with the same abstract stay together. */
function drawFolds(records, seed) {
  const keyOf = (record) => record.abstract ?? record.id;
  const keys = new Random(seed).shuffle([...new Set(records.map(keyOf))]);
  const foldOf = new Map(keys.map((key, place) => [key, place % FOLDS]));
  return Array.from({ length: FOLDS }, (_, fold) =>
    [...records.keys()].filter((row) => foldOf.get(keyOf(records[row])) === fold),
  );
}

const labelsOf = (records) => Int32Array.from(records, ({ decision }) => decision === "ACCEPTED");

/** Trains without the rows `heldOut`, and returns their probabilities. */
async function predictFold(workspace, records, heldOut, recipe = {}) {
  const held = new Set(heldOut);
  const ids = records.filter((_, row) => !held.has(row)).map(({ id }) => id);
  await train({ workspace, task: "acceptance", name: "fold", split: "none", cohort: { ids }, force: true, ...recipe });
  const probabilities = [];
  for await (const result of predict({ workspace, name: "fold", records: heldOut.map((row) => records[row]) })) {
    probabilities.push(result.probability);
  }
  return Float64Array.from(probabilities);
}

async function energy(workspace) {
  const { out, records } = await decidedRecords(workspace, "energy.jsonl");
  const folds = Array.from({ length: REPEATS }, (_, repeat) => drawFolds(records, repeat)).flat();
  writeFileSync(join(workspace, "folds.json"), JSON.stringify(folds));
  const recipes = { ensemble: {}, "ensemble, text only": { meta: [] }, "year only": { text: [], meta: ["year"] } };
  const aucs = {};
  for (const [name, recipe] of Object.entries(recipes)) {
    aucs[name] = [];
    for (const heldOut of folds) {
      const probabilities = await predictFold(workspace, records, heldOut, recipe);
      aucs[name].push(scoreBinary(labelsOf(heldOut.map((row) => records[row])), probabilities).auc.value);
    }
  }
  const peers = await python("acceptance", out, join(workspace, "folds.json"));
  console.log(`  energy.jsonl, ${records.length} rows, mean AUC over ${REPEATS} x ${FOLDS} folds`);
  for (const [name, values] of Object.entries(aucs)) console.log(`    ${name}: ${mean(values).toFixed(4)}`);
  for (const [name, values] of Object.entries(peers)) {
    const wins = values.filter((value, fold) => aucs.ensemble[fold] > value).length;
    console.log(`    scikit-learn ${name}: ${mean(values).toFixed(4)} (the ensemble is ahead in ${wins} folds)`);
  }
  const lead = mean(aucs.ensemble) - Math.max(...Object.values(peers).map(mean));
  report("lead over the best peer", lead.toFixed(4), "above 0", lead > 0);
}

async function examiners(workspace) {
  const { records } = await decidedRecords(workspace, "examiners.csv");
  const { auc, rows } = (await train({ workspace, task: "acceptance", name: "time", testFrom: 2006 })).scores;
  const interval = `${auc.value.toFixed(4)} (${auc.low.toFixed(3)} to ${auc.high.toFixed(3)}) on ${rows} rows`;
  report("examiners.csv, AUC on 2006-09 from 2001-05", interval, "0.68", auc.value >= 0.68);

  const labels = labelsOf(records);
  const drafts = records.map(({ examiner_id, filing_year, ...rest }) => rest);
  const columns = {
    "all fields": new Float64Array(records.length),
    "art unit alone": new Float64Array(records.length),
  };
  for (const heldOut of drawFolds(records, 0)) {
    const probabilities = await predictFold(workspace, records, heldOut);
    const blind = predict({ workspace, name: "fold", records: heldOut.map((row) => drafts[row]) });
    for (const [i, row] of heldOut.entries()) {
      columns["all fields"][row] = probabilities[i];
      columns["art unit alone"][row] = (await blind.next()).value.probability;
    }
    await blind.return();
  }
  const base = scoreBinary(labels, new Float64Array(labels.length).fill(mean(labels))).logLoss.value;
  for (const [given, probabilities] of Object.entries(columns)) {
    const { error } = calibration(labels, probabilities);
    const loss = scoreBinary(labels, probabilities).logLoss.value;
    report(`out-of-fold calibration error, ${given}`, error.toFixed(4), "0.02", error <= 0.02);
    report(`out-of-fold log loss, ${given}`, loss.toFixed(4), `below the base rate's ${base.toFixed(4)}`, loss < base);
  }
}

export default async function run() {
  await withFolder(energy);
  await withFolder(examiners);
}
