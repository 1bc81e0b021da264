import { readdirSync, readFileSync, statSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { describe, expect, test } from "vitest";
import { temporaryFolder } from "../../test/support/folders.js";
import { collect, workspaceWith, writeJsonLines } from "../../test/support/generated.js";
import { Random } from "../random.js";
import { writeGeneratedCorpus } from "../sources/generator/write-generated-corpus.js";
import { acquireLock } from "../workspace/lock.js";
import { openCorpus } from "./corpus.js";
import { exportCorpus } from "./export-corpus.js";
import { importFiles } from "./import-files.js";
import { getApplication, listApplications } from "./list-applications.js";

const fingerprint = async (workspace) => (await openCorpus(workspace)).fingerprint;
const ids = async (workspace) => (await collect(listApplications({ workspace }))).map(({ id }) => id);

function file(name, content) {
  const path = join(temporaryFolder(), name);
  writeFileSync(path, content);
  return path;
}

function filesIn(folder) {
  return readdirSync(folder, { recursive: true })
    .filter((name) => /\.(parquet|json)$/.test(name))
    .map((name) => [name, statSync(join(folder, name)).mtimeMs]);
}

async function archive(count) {
  const path = join(temporaryFolder(), "year.tar.gz");
  await writeGeneratedCorpus(path, { count, seed: 1 });
  return path;
}

test("importing twice changes nothing", async () => {
  const options = { workspace: temporaryFolder(), paths: [await archive(50)] };
  expect(await importFiles(options)).toMatchObject({ added: 50, applications: 50, generatedApplications: 50 });
  const before = filesIn(options.workspace);
  expect(await importFiles(options)).toMatchObject({ added: 0, unchangedFiles: 1 });
  expect(filesIn(options.workspace)).toEqual(before);
});

describe("merging", () => {
  const pieces = [
    { publication_number: "US 2011/0002889 A1", abstract: "A rotor." },
    { patent_number: "10,918,535", publication_number: "US20110002889A1", claims: "1. A rotor." },
    { application_number: "14/123,456", patent_number: "10918535", examiner_id: "7" },
    { application_number: "14123456", filing_date: "2014-01-02", appl_status_desc: "Patented Case" },
    { application_number: "10918535", title: "Another application" },
  ];

  test("records that share a number become one, which every number finds", async () => {
    const workspace = await workspaceWith(pieces);
    expect(await ids(workspace)).toEqual(["10918535", "14123456"]);
    for (const id of ["14/123,456", "US20110002889A1", "US 10,918,535 B2"]) {
      expect(await getApplication({ workspace, id })).toMatchObject({
        id: "14123456",
        abstract: "A rotor.",
        claims: "1. A rotor.",
        examiner: "7",
        filing_year: 2014,
        decision: "ACCEPTED",
      });
    }
  });

  test.each([1, 2, 3])("the order of imports does not matter (seed %i)", async (seed) => {
    const workspace = temporaryFolder();
    for (const piece of new Random(seed).shuffle([...pieces])) {
      await importFiles({ workspace, paths: [writeJsonLines([piece])] });
    }
    expect(await fingerprint(workspace)).toBe(await fingerprint(await workspaceWith(pieces)));
  });

  test("the text as filed outranks a republication", async () => {
    const workspace = await workspaceWith([
      { application_number: "14123456", publication_number: "US20160000001A2", abstract: "Amended." },
      { application_number: "14123456", publication_number: "US20150000009A1", abstract: "As filed." },
    ]);
    expect(await getApplication({ workspace, id: "US20160000001A2" })).toMatchObject({ abstract: "As filed." });
  });
});

describe("PatEx", () => {
  const numbers = ["12000001", "12000002", "12000003", "12000004", "12000005", "12000006"];
  const statuses = [
    "Patented Case",
    "Abandoned  --  Failure to Respond to an Office Action",
    "Non Final Action Mailed",
  ];
  const table = (name, header, rows) => file(`${name}.csv`, [header, ...rows].join("\n"));
  const release = (date, statusOf) =>
    table(
      "application_data",
      "application_number,filing_date,examiner_art_unit,appl_status_desc,appl_status_date",
      numbers.map((number, i) => `${number},2010-01-04,2161,${statusOf(i)},${date}`),
    );
  const parts = [
    writeJsonLines(numbers.map((application_number) => ({ application_number, abstract: "A rotor." }))),
    release("2015-01-01", (i) => statuses[i % 3]),
    table(
      "continuity_parents",
      "application_number,parent_application_number,parent_filing_date,continuation_type",
      numbers.slice(3).map((number) => `${number},11000001,2008-01-01,CON`),
    ),
    table(
      "transactions",
      "application_number,event_code,recorded_date",
      numbers.map((number) => `${number},CTNF,2012-01-01`),
    ),
  ];
  const labels = async (workspace) => (await collect(listApplications({ workspace }))).map(({ decision }) => decision);

  test.each([
    ["text first", parts],
    ["text last", parts.toReversed()],
  ])("gives the six labels, %s, and a newer release rewrites no text", async (_, paths) => {
    const workspace = temporaryFolder();
    for (const path of paths) await importFiles({ workspace, paths: [path], strict: true });
    const three = ["ACCEPTED", "REJECTED", "PENDING"];
    expect(await labels(workspace)).toEqual([...three, ...three.map((label) => `CONT-${label}`)]);

    const text = filesIn(join(workspace, "corpus/text"));
    await importFiles({ workspace, paths: [release("2020-01-01", (i) => statuses[(i % 3) % 2])] });
    expect((await labels(workspace)).slice(0, 3)).toEqual(["ACCEPTED", "REJECTED", "ACCEPTED"]);
    expect(filesIn(join(workspace, "corpus/text"))).toEqual(text);
    expect(await getApplication({ workspace, id: numbers[2] })).toMatchObject({ abstract: "A rotor." });
  });
});

describe("bad input", () => {
  const mixed = () => writeJsonLines([{ id: "a" }, { id: "b", decision: "MAYBE" }, { title: "No number" }]);

  test("a bad record is skipped, counted and placed", async () => {
    expect(await importFiles({ workspace: temporaryFolder(), paths: [mixed()] })).toMatchObject({
      applications: 1,
      bad: 2,
      problems: [
        { position: "line 2", reason: expect.stringContaining("MAYBE") },
        { position: "line 3", reason: expect.stringContaining("no id") },
      ],
    });
  });

  test.each([
    ["a bad record under strict", mixed, /line 2.*MAYBE.*Nothing was imported/],
    ["a file that is not JSON", () => file("a.json", "<html>"), /a\.json: it is not valid JSON/],
    [
      "a truncated archive",
      async () => file("cut.tar.gz", readFileSync(await archive(50)).subarray(0, 5000)),
      /cut\.tar\.gz: the archive is truncated/,
    ],
    ["a missing file", () => "nowhere.csv", /nowhere\.csv: there is no such file/],
  ])("%s leaves the corpus as it was", async (_, make, message) => {
    const workspace = await workspaceWith([{ id: "kept" }]);
    const paths = [writeJsonLines([{ id: "new" }]), await make()];
    await expect(importFiles({ workspace, paths, strict: true })).rejects.toThrow(message);
    expect(await ids(workspace)).toEqual(["kept"]);
  });

  test("a second writer is told who holds the lock, and readers go on", async () => {
    const workspace = await workspaceWith([{ id: "kept" }]);
    await using _lock = await acquireLock(join(workspace, "corpus/lock"), "an import");
    await expect(importFiles({ workspace, paths: [mixed()] })).rejects.toThrow(`an import (process ${process.pid}`);
    expect(await ids(workspace)).toEqual(["kept"]);
  });

  test("a corpus from a newer version is refused", async () => {
    const workspace = await workspaceWith([{ id: "kept" }]);
    writeFileSync(join(workspace, "corpus/manifest.json"), '{"version": 2}');
    await expect(ids(workspace)).rejects.toThrow(/format version 2/);
  });
});

test("a reader keeps its view while an import commits", async () => {
  const workspace = await workspaceWith([{ id: "a", abstract: "Old." }]);
  const corpus = await openCorpus(workspace);
  await importFiles({ workspace, paths: [writeJsonLines([{ id: "b", abstract: "New." }])] });
  expect((await collect(corpus.texts({}, ["abstract"]))).flat()).toEqual([{ id: "a", texts: ["Old."] }]);
});

describe("export and import again", () => {
  const awkward = [
    { id: "=cmd()", title: '=HYPERLINK("x")', abstract: '\'+1; "two"\r\nlines ≤ α', filing_year: 2003 },
    { application_number: "08000001", claims: " -1. Spaces ", cpc_labels: ["G06F17/30", "A01B1/00"] },
  ];
  async function again(name) {
    const workspace = await workspaceWith(awkward);
    await importFiles({ workspace, paths: [await archive(60)] });
    const [out, other] = [join(temporaryFolder(), name), temporaryFolder()];
    await exportCorpus({ workspace, out });
    await importFiles({ workspace: other, paths: [out], strict: true });
    return { workspace, other, out };
  }

  test.each(["a.parquet", "a.jsonl", "a.jsonl.gz", "a.csv"])("through %s gives the same corpus", async (name) => {
    const { workspace, other } = await again(name);
    expect(await collect(listApplications({ workspace: other }))).toEqual(
      await collect(listApplications({ workspace })),
    );
    expect(await fingerprint(other)).toBe(await fingerprint(workspace));
  });

  test("through HUPD's layout gives the same HUPD fields", async () => {
    const { workspace, other } = await again("a.tar.gz");
    for (const id of (await ids(workspace)).filter((_, row) => row % 10 < 2)) {
      const { examiner_art_unit, entity_size, ...fields } = await getApplication({ workspace, id });
      expect(await getApplication({ workspace: other, id })).toMatchObject(fields);
    }
  });

  test("no cell of a CSV is a formula", async () => {
    const csv = readFileSync((await again("a.csv")).out, "utf8");
    expect(csv).toContain("'=HYPERLINK");
    expect(csv).not.toMatch(/(^|,)"?[=+@]/m);
  });
});
