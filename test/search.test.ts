// The index, from import to matches and clusters.
import { readdirSync, truncateSync } from "node:fs";
import { join } from "node:path";
import fc from "fast-check";
import { beforeAll, describe, expect, test } from "vitest";
import { buildIndex, clusterCohort, findSimilar, importFiles, openSearcher } from "../src/index.js";
import { packagePath } from "../src/package.js";
import { topScores } from "../src/search/top-scores.js";
import { sketchesOf, sketchScorer } from "../src/search/vectors.js";
import { jsonLines, runCommand } from "./support/command.js";
import { generated, workspaceWith, writeJsonLines } from "./support/generated.js";
import { hasRuntime } from "./support/runtime.js";

const RECORDS = [
  {
    application_number: "14000001",
    title: "Pump",
    abstract: "A pump has a rotor. The rotor carries a ceramic seal.",
    filing_date: "2012-03-01",
    decision: "ACCEPTED",
    main_ipcr_label: "F04D1/00",
  },
  {
    application_number: "14000002",
    title: "Seal",
    abstract: "A ceramic seal for rotors of pumps.",
    filing_date: "2014-06-01",
    decision: "PENDING",
    main_ipcr_label: "F16J1/00",
  },
  {
    application_number: "14000003",
    title: "Turbine",
    abstract: "A turbine has a rotor with long hollow carbon blades, a tower, a nacelle and a gearbox.",
    filing_year: 2014,
  },
  { application_number: "14000004", title: "Harp", abstract: "A harp has strings." },
];
const idsOf = ({ matches }) => matches.map(({ id }) => id.slice(-1)).join("");

async function indexed(records, options) {
  const workspace = await workspaceWith(records);
  await buildIndex({ workspace, ...options });
  return workspace;
}

describe("by words", () => {
  let workspace;
  beforeAll(async () => {
    workspace = await indexed(RECORDS);
  });

  test("a record finds the others, with passage, outcome and scope", async () => {
    const { matches, searched, notice } = await findSimilar({ workspace, application: "14/000,002" });
    expect(matches).toMatchObject([
      {
        id: "14000001",
        decision: "ACCEPTED",
        filed: "2012-03-01",
        weak: false,
        passage: { section: "abstract", words: ["pump", "rotor", "ceramic", "seal"] },
      },
      { id: "14000003", filed: "2014", weak: true },
    ]);
    expect(searched).toEqual({ applications: 3, firstYear: 2012, lastYear: 2014 });
    expect(notice).toMatch(/no prior-art search/);
  });

  test("the score is BM25's, against that of the query's own text", async () => {
    // "harp" is twice among the three terms of its row, and the rows have 7, 5, 10 and 3 terms.
    const saturated = (count, length) => count / (count + 1.5 * (0.1 + (0.9 * length) / 6.25));
    const { matches } = await findSimilar({ workspace, query: "harps" });
    expect(matches[0].score).toBeCloseTo(saturated(2, 3) / saturated(1, 1), 6);
  });

  test.each([
    [{}, "123"],
    [{ top: 1 }, "1"],
    [{ before: "2014" }, "1"],
    [{ before: "2014-12-31" }, "12"],
    [{ before: "2015" }, "123"],
    [{ cohort: { classes: ["F16J"] } }, "2"],
    [{ query: undefined, application: "14000002", earlier: true }, "1"],
    [{ query: "zeppelin" }, ""],
  ])("%j finds %s", async (options, ids) =>
    expect(idsOf(await findSimilar({ workspace, query: "rotor", ...options }))).toBe(ids),
  );

  test.each([
    [{ query: " " }, /no word to search for/],
    [{ query: "wherein the said" }, /no word to search for/],
    [{}, /Give either/],
    [{ query: "pump", before: "soon" }, /not a date/],
    [{ query: "pump", method: "meaning" }, /index --encoder/],
    [{ application: { id: "x" } }, /no text to search by/],
  ])("refuses %j", (options, message) => expect(findSimilar({ workspace, ...options })).rejects.toThrow(message));
});

test("an old index says so; updated, it scores as a new one does, while an open searcher goes on", async () => {
  const workspace = await indexed(
    RECORDS.map((record, row) => (row === 0 ? { ...record, abstract: undefined } : record)),
  );
  await using early = await openSearcher({ workspace });
  const more = [
    RECORDS[0],
    { application_number: "14000002", appl_status_desc: "Patented Case" },
    { id: "own", abstract: "A rotor." },
  ];
  await importFiles({ workspace, paths: [writeJsonLines(more)] });
  const warnings = [];
  expect(
    (await findSimilar({ workspace, query: "rotor", onProgress: ({ message }) => warnings.push(message) })).stale,
  ).toBe(true);
  expect(warnings).toEqual([expect.stringMatching(/older than the corpus/)]);

  expect(await buildIndex({ workspace })).toMatchObject({ applications: 5, added: 2, dropped: 1 });
  expect(await buildIndex({ workspace })).toMatchObject({ applications: 5, added: 0 });
  const updated = await findSimilar({ workspace, query: "pump rotor" });
  expect(updated.matches.find(({ id }) => id === "14000002").decision).toBe("ACCEPTED");
  await buildIndex({ workspace, rebuild: true });
  expect(await findSimilar({ workspace, query: "pump rotor" })).toEqual(updated);
  expect(idsOf(await early.similar({ query: "harp" }))).toBe("4");
});

test("the command's import updates the index, and each line of JSON says what was searched", async () => {
  const workspace = await indexed(RECORDS.slice(1));
  await runCommand(["-w", workspace, "import", writeJsonLines([RECORDS[0]])]);
  const { stdout, stderr } = await runCommand(["-w", workspace, "similar", "14000002", "--json"]);
  expect(jsonLines(stdout)).toMatchObject([
    { id: "14000001", stale: false, searched: { applications: 3 } },
    { id: "14000003" },
  ]);
  expect(stderr).toMatch(/Searched 3 applications filed 2012 to 2014\. This is no prior-art search/);
});

test("a missing or damaged index names the remedy, which works", async () => {
  const workspace = await workspaceWith(RECORDS);
  await expect(findSimilar({ workspace, query: "pump" })).rejects.toThrow(/Build one with `patentlab index`/);
  for (const kind of ["tables", "facts", "ids", "postings", "texts", "json"]) {
    await buildIndex({ workspace, rebuild: true });
    truncateSync(
      join(
        workspace,
        "index",
        readdirSync(join(workspace, "index")).find((name) => name.endsWith(kind)),
      ),
      2,
    );
    await expect(findSimilar({ workspace, query: "pump" }), kind).rejects.toMatchObject({ code: "storage" });
  }
});

describe("on generated records", () => {
  const records = generated({ count: 900 }).map(
    ({ application: { claims, background, summary, full_description, ...rest } }) => rest,
  );

  test("a stopped run keeps what it did", async () => {
    const workspace = await workspaceWith(records);
    const controller = new AbortController();
    const onProgress = ({ step }) => step === "Indexing" && controller.abort();
    await expect(buildIndex({ workspace, signal: controller.signal, onProgress })).rejects.toMatchObject({
      code: "cancelled",
    });
    expect(await buildIndex({ workspace })).toMatchObject({ applications: 900, added: 900 - 256 });
  });

  test("clusters recover the art units, and are named by their words", async () => {
    const workspace = await indexed(records);
    const artUnits = [...new Set(records.map((record) => record.examiner_art_unit))].slice(0, 3);
    const { clusters } = await clusterCohort({ workspace, cohort: { artUnits }, clusters: 3 });
    for (const { ids, words } of clusters) {
      const own = records.filter(({ id }) => ids.includes(id));
      expect(new Set(own.map((record) => record.examiner_art_unit)).size).toBe(1);
      expect(own.some(({ abstract }) => abstract.toLowerCase().includes(words[0]))).toBe(true);
    }
    expect(clusters).toHaveLength(3);
    await expect(clusterCohort({ workspace, cohort: { ids: [records[0].id] } })).rejects.toThrow(
      /too few for 2 clusters/,
    );
  });
});

test.runIf(hasRuntime)("by meaning a text finds itself, and fusing takes the mean of both scores", async () => {
  const workspace = await indexed(RECORDS, { encoder: packagePath("test/fixtures/tiny-bert"), text: ["abstract"] });
  await using searcher = await openSearcher({ workspace });
  const best = async (method) => (await searcher.similar({ query: RECORDS[1].abstract, method })).matches[0];
  const [words, meaning, fused] = [await best("words"), await best("meaning"), await best(undefined)];
  expect(meaning).toMatchObject({ id: "14000002", score: expect.closeTo(1, 3) });
  expect(fused.score).toBeCloseTo((words.score + meaning.score) / 2, 6);
  expect((await clusterCohort({ workspace })).clusters.flatMap(({ ids }) => ids)).toHaveLength(4);
});

test("topScores is a stable sort, cut short", () => {
  fc.assert(
    fc.property(
      fc.array(fc.integer({ min: -3, max: 9 }), { size: "large" }),
      fc.integer({ min: 1, max: 9 }),
      (scores, count) => {
        const sorted = [...scores.keys()].filter((place) => scores[place] > 0).sort((a, b) => scores[b] - scores[a]);
        expect(topScores(scores, count)).toEqual(sorted.slice(0, count));
      },
    ),
    { seed: 1 },
  );
});

test("a sketch's score is the sum of the query's elements where the vector is above the centre", () => {
  const vector = fc.array(fc.integer({ min: -9, max: 9 }), { minLength: 70, maxLength: 70 });
  fc.assert(
    fc.property(vector, vector, vector, (query, own, centre) => {
      const scores = new Float32Array(1);
      sketchScorer(Float32Array.from(query), centre)(
        sketchesOf(Float32Array.from(own), centre),
        Uint8Array.of(1),
        scores,
      );
      expect(scores[0]).toBe(query.reduce((sum, value, i) => sum + (own[i] > centre[i] ? value - centre[i] : 0), 0));
    }),
    { seed: 1, numRuns: 30 },
  );
});
