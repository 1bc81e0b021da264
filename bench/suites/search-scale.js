// Queries among a million generated titles and abstracts, in a running process.
//
// MiniLM would take hours to embed them on a small CPU, so a text's vector here is the mean of MiniLM's vectors for its
// words. Each timed query also pays for a real MiniLM pass over its text.
import { createWriteStream } from "node:fs";
import { join } from "node:path";
import { pipeline } from "node:stream/promises";
import { Snapshot } from "../../dist/corpus/snapshot.js";
import { importFiles } from "../../dist/index.js";
import { openEmbedder } from "../../dist/models/encoder/embedder.js";
import { Lexicon } from "../../dist/search/lexicon.js";
import { SearchIndex } from "../../dist/search/search-index.js";
import { updateSegments } from "../../dist/search/update-index.js";
import { generateApplications } from "../../dist/sources/generator/generate-applications.js";
import { median, percent, report, SCALE, withFolder } from "../harness.js";

const COUNT = Math.round(1e6 * SCALE);
const QUERIES = 50;
const EXACT_QUERIES = 20;

function byWords(minilm) {
  const { width } = minilm;
  const lexicon = new Lexicon();
  const known = [];
  async function embed(texts) {
    const vectors = new Float32Array(texts.length * width);
    for (const [row, text] of texts.entries()) {
      const { columns, values } = lexicon.count(text);
      while (known.length < lexicon.words.length) known.push(await minilm.embed([lexicon.words[known.length]], {}));
      const own = vectors.subarray(row * width, (row + 1) * width);
      for (let j = 0; j < columns.length; j++) addScaled(own, known[columns[j]], Math.sqrt(values[j]));
      addScaled(own, own, 1 / Math.sqrt(own.reduce((sum, value) => sum + value * value, 0)) - 1);
    }
    return vectors;
  }
  return { width, embed };
}

function addScaled(sum, vector, scale) {
  for (let i = 0; i < sum.length; i++) sum[i] += scale * vector[i];
}

function* lines() {
  for (const { application } of generateApplications({ count: COUNT, seed: 1 })) {
    const { id, title, abstract, filing_date, decision, generated } = application;
    yield `${JSON.stringify({ application_number: id, title, abstract, filing_date, decision, generated })}\n`;
  }
}

export default () =>
  withFolder(async (workspace) => {
    const [file, root] = [join(workspace, "records.jsonl"), join(workspace, "index")];
    await pipeline(lines, createWriteStream(file));
    await importFiles({ workspace, paths: [file] });
    const minilm = await openEmbedder("minilm", {});
    const embedder = byWords(minilm);
    const encoder = { name: "words", probe: [...(await embedder.embed(["pump"]))], centre: null };
    const manifest = {
      version: 1,
      corpusFingerprint: "",
      sections: ["title", "abstract"],
      encoder,
      nextFile: 1,
      segments: [],
    };
    await updateSegments(root, manifest, await Snapshot.of(workspace), embedder, {});

    const index = await SearchIndex.open(root);
    const texts = [...generateApplications({ count: QUERIES, seed: 2 })].map(
      ({ application: { title, abstract } }) => `${title}\n${abstract}`,
    );
    const search = async (text, options) =>
      index.search({ text, vector: await embedder.embed([text]), top: 10, ...options }, index.select({}).allowed);
    for (const method of ["words", "meaning", "fused"]) {
      const times = [];
      for (const text of texts) {
        const started = performance.now();
        if (method !== "words") await minilm.embed([text], {});
        await search(text, { method });
        times.push(performance.now() - started);
      }
      const slow = times.toSorted((a, b) => a - b)[Math.floor(0.9 * QUERIES)];
      const figure = `median ${median(times).toFixed(0)} ms, nine in ten within ${slow.toFixed(0)} ms`;
      report(`by ${method}, ${COUNT} records`, figure, "under 200 ms", median(times) < 200);
    }
    let kept = 0;
    for (const text of texts.slice(0, EXACT_QUERIES)) {
      const tenth = (await search(text, { method: "meaning", exact: true })).at(-1).score;
      kept += (await search(text, { method: "meaning" })).filter(({ score }) => score >= tenth).length;
    }
    report(
      "share of the exact top ten",
      `${percent(kept / (10 * EXACT_QUERIES))}%`,
      "95%",
      kept >= 9.5 * EXACT_QUERIES,
    );
    await minilm[Symbol.asyncDispose]();
  });
