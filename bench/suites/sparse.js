// Naive Bayes and TF-IDF beside scikit-learn: speed on 100 MB of claims, and scores on real labels. Both sides read one
// file of `{text, label, parts}`, where `parts` has a letter for each split: t trains, v validates and x tests.
import { writeFileSync } from "node:fs";
import { join } from "node:path";
import { hashToUnit } from "../../dist/random.js";
import { alternate, node, python, readRecords, report, withFolder } from "../harness.js";

const CLAIM_BYTES = 100e6;
const FOLDS = 5;

function writeRows(folder, rows) {
  const path = join(folder, "rows.jsonl");
  writeFileSync(path, rows.map((row) => JSON.stringify(row)).join("\n"));
  return path;
}

/** The labels follow the record four times in five, so that the search for C has something to find. */
function repeatedClaims(validationShare) {
  const claims = readRecords("full-text.jsonl.gz").flatMap((record) => record.claims ?? []);
  const rows = [];
  for (let bytes = 0; bytes < CLAIM_BYTES; bytes += Buffer.byteLength(rows.at(-1).text)) {
    const [row, record] = [String(rows.length), rows.length % claims.length];
    const label = hashToUnit(1, row) < 0.8 ? record % 2 : 1 - (record % 2);
    rows.push({ text: claims[record], label, parts: hashToUnit(2, row) < validationShare ? "v" : "t" });
  }
  return rows;
}

async function compareSpeed(folder, model, validationShare, target, rounds) {
  const path = writeRows(folder, repeatedClaims(validationShare));
  const timed = (run) => async () => {
    const { predictions: _, ...figures } = await run("sparse", model, path);
    return figures;
  };
  const { ours, peer } = await alternate({ ours: timed(node), peer: timed(python) }, rounds);
  const describe = ({ seconds, megabytes }) => `${seconds.toFixed(2)} s and ${megabytes.toFixed(0)} MB`;
  const ratio = peer.seconds / ours.seconds;
  const figure = `${describe(ours)} against ${describe(peer)}, ${ratio.toFixed(1)} times as fast`;
  report(`${model} on 100 MB of claims`, figure, `${target} times`, ratio >= target);
  if (model !== "tfidf") return;
  const stricter = (peer.secondsToFirstFit / ours.seconds).toFixed(1);
  console.log(`    our whole search against scikit-learn's first fit alone: ${stricter} times as fast`);
}

/** Each row is tested in one of every five splits, and validates in about 15% of the others. */
function withSplits(rows, count) {
  const part = (row, split) => {
    if (Math.floor(hashToUnit(Math.floor(split / FOLDS), `test ${row}`) * FOLDS) === split % FOLDS) return "x";
    return hashToUnit(split, `validation ${row}`) < 0.15 ? "v" : "t";
  };
  return rows.map((row, i) => ({
    ...row,
    parts: Array.from({ length: count }, (_, split) => part(i, split)).join(""),
  }));
}

const mean = (values) => values.reduce((sum, value) => sum + value, 0) / values.length;

/** For each row that was ever tested, its mean log loss and accuracy. */
function scoreRows(rows, predictions) {
  const scores = rows.map(() => []);
  predictions.forEach((table, split) => {
    const tested = [...rows.keys()].filter((row) => rows[row].parts[split] === "x");
    const width = table.length / tested.length;
    tested.forEach((row, i) => {
      const own = table[i * width + rows[row].label];
      scores[row].push({ loss: -own, right: own === Math.max(...table.slice(i * width, (i + 1) * width)) ? 1 : 0 });
    });
  });
  const tested = scores.filter((list) => list.length > 0);
  const means = (key) => tested.map((list) => mean(list.map((score) => score[key])));
  return { losses: means("loss"), accuracy: 100 * mean(means("right")) };
}

async function compareScores(folder, what, rows) {
  const path = writeRows(folder, rows);
  const ours = scoreRows(rows, (await node("sparse", "tfidf", path)).predictions);
  const peer = scoreRows(rows, (await python("sparse", "tfidf", path)).predictions);
  const gaps = ours.losses.map((loss, row) => loss - peer.losses[row]);
  const gap = mean(gaps);
  const margin = 1.96 * Math.sqrt(mean(gaps.map((value) => (value - gap) ** 2)) / (gaps.length - 1));
  const describe = ({ losses, accuracy }) => `log loss ${mean(losses).toFixed(4)} and accuracy ${accuracy.toFixed(1)}%`;
  const figure = `${describe(ours)} against ${describe(peer)}, a gap in loss of ${gap.toFixed(4)} ± ${margin.toFixed(4)}`;
  report(`tfidf on ${what}`, figure, "no higher a loss, within the paired 95% interval", gap <= margin);
}

export default function sparse() {
  return withFolder(async (folder) => {
    await compareSpeed(folder, "bernoulli-nb", 0, 4, 3);
    await compareSpeed(folder, "tfidf", 0.15, 3, 1);

    const energy = readRecords("energy.jsonl")
      .filter(({ decision }) => decision === "ACCEPTED" || decision === "REJECTED")
      .map(({ title, abstract, decision }) => ({
        text: `${title}\n${abstract}`,
        label: decision === "ACCEPTED" ? 1 : 0,
      }));
    await compareScores(folder, "energy.jsonl, 3 × 5 folds", withSplits(energy, 3 * FOLDS));

    const subjects = readRecords("subjects.jsonl.gz").map(({ title, abstract, main_ipcr_label: code }) => ({
      text: `${title}\n${abstract}`,
      label: "ABCDEFGH".indexOf(code[0]),
    }));
    await compareScores(folder, "the IPC sections of subjects.jsonl.gz, a fifth held out", withSplits(subjects, 1));
  });
}
