// With a first claim of full-text.jsonl.gz as the query, how often its own abstract comes first among all of them.
// Also what a score is worth: how often a neighbour in subjects.jsonl.gz is in the query's own subclass.
import { writeFileSync } from "node:fs";
import { join } from "node:path";
import { buildIndex, importFiles, openSearcher } from "../../dist/index.js";
import { leadOfClaims } from "../../dist/patent/abstract/excerpts.js";
import { dataPath, percent, python, readRecords, report, withFolder, writeRecords } from "../harness.js";

const METHODS = process.env.RETRIEVAL_METHODS?.split(",") ?? ["words", "meaning", "fused"];
const encoder = METHODS.length > 1 ? "minilm" : undefined;

function firstClaimOf({ claims }) {
  try {
    return leadOfClaims(claims);
  } catch {
    return "";
  }
}

async function ownAbstracts(workspace) {
  const records = readRecords("full-text.jsonl.gz").filter((record) => record.abstract && firstClaimOf(record));
  const abstracts = new Map(records.map(({ publication_number, abstract }) => [publication_number, abstract]));
  const file = join(workspace, "pairs.json");
  writeFileSync(file, JSON.stringify(records.map((record) => [firstClaimOf(record), record.abstract])));
  const peers = await python("retrieval", file);
  for (const [name, share] of Object.entries(peers)) console.log(`  scikit-learn, ${name}: ${percent(share)}%`);

  await importFiles({ workspace, paths: [dataPath("full-text.jsonl.gz")] });
  await buildIndex({ workspace, text: ["abstract"], encoder });
  const searcher = await openSearcher({ workspace });
  for (const method of METHODS) {
    let hits = 0;
    for (const record of records) {
      const { matches } = await searcher
        .similar({ query: firstClaimOf(record), top: 1, method })
        .catch(() => ({ matches: [] }));
      if (abstracts.get(matches[0]?.id) === record.abstract) hits++;
    }
    const share = hits / records.length;
    const figure = `${percent(share)}% of ${records.length}`;
    if (method === "meaning") console.log(`  by meaning alone: ${figure}`);
    else report(`by ${method}`, figure, "above both", share > Math.max(...Object.values(peers)));
  }
  await searcher[Symbol.asyncDispose]();
}

async function weakMatches(workspace) {
  const records = readRecords("subjects.jsonl.gz");
  const [indexed, queries] = [records.filter((_, row) => row % 6 === 0), records.filter((_, row) => row % 45 === 1)];
  const subclasses = ({ ipcr_labels }) => ipcr_labels.map((code) => code.slice(0, 4));
  const byId = new Map(indexed.map((record) => [`US${record.patent_number}`, subclasses(record)]));
  await importFiles({ workspace, paths: [writeRecords(workspace, "indexed", indexed)] });
  await buildIndex({ workspace, encoder });
  const searcher = await openSearcher({ workspace });
  for (const method of METHODS) {
    const found = [];
    for (const application of queries) {
      for (const { id, weak } of (await searcher.similar({ application, method })).matches)
        found.push({ weak, shares: subclasses(application).some((code) => byId.get(id).includes(code)) });
    }
    const describe = (own) => `${percent(own.filter(({ shares }) => shares).length / own.length)}% of ${own.length}`;
    const [weak, others] = [true, false].map((isWeak) => describe(found.filter((match) => match.weak === isWeak)));
    console.log(`  by ${method}, matches that share a subclass with the query: ${weak} weak ones, ${others} others`);
  }
  await searcher[Symbol.asyncDispose]();
}

export default async () => {
  await withFolder(ownAbstracts);
  await withFolder(weakMatches);
};
