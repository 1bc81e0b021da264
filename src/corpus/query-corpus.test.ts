import { beforeAll, describe, expect, test } from "vitest";
import { collect, workspaceWith } from "../../test/support/generated.js";
import { auditCorpus } from "./audit-corpus.js";
import { corpusStats } from "./corpus-stats.js";
import { listApplications } from "./list-applications.js";
import { queryCorpus } from "./query-corpus.js";

let workspace;
beforeAll(async () => {
  workspace = await workspaceWith([
    {
      id: "a",
      main_ipcr_label: "G06F1730",
      filing_date: "2014-06-18",
      decision: "ACCEPTED",
      examiner_id: "7",
      examiner_name_last: "O'Neil",
      examiner_name_first: "Pat",
      abstract: "One two three.",
    },
    {
      id: "b",
      main_cpc_label: "G06F17/30864",
      filing_date: "2014-06-19",
      date_published: "2013-01-03",
      decision: "REJECTED",
      appl_status_desc: "Patented Case",
      examiner_id: "7",
      abstract: "One two three.",
    },
    {
      id: "c",
      main_ipcr_label: "G06F1/16",
      cpc_labels: ["A01B1/00"],
      filing_year: 2014,
      decision: "PENDING",
      examiner_art_unit: "2161",
      abstract: "Six words are in this one.",
    },
    { application_number: "15000001", patent_number: "9000001", filing_year: 2016, decision: "CONT-ACCEPTED" },
  ]);
});

describe("a cohort", () => {
  const select = async (cohort) => (await collect(listApplications({ workspace, cohort }))).map(({ id }) => id);

  test.each([
    [{ classes: ["G06F17/30"] }, "a b"],
    [{ classes: ["g06f 1/16"] }, "c"],
    [{ classes: ["G06F"], scheme: "cpc" }, "b"],
    [{ classes: ["A01B"], anyClass: true }, "c"],
    [{ filed: "2014" }, "a b c"],
    [{ filed: "2014-06-19.." }, "15000001 b"],
    [{ decisions: ["accepted"] }, "a b"],
    [{ decisions: ["accepted"], labels: "published" }, "a"],
    [{ examiners: ["o'neil, pat"] }, "a b"],
    [{ examiners: ["' OR true --"] }, ""],
    [{ artUnits: ["2161"] }, "c"],
    [{ ids: ["US 9,000,001", "c", "unknown"] }, "15000001 c"],
    [{ where: "abstract LIKE 'Six%'", filed: "2014" }, "c"],
  ])("%j selects %s", async (cohort, expected) => {
    expect((await select(cohort)).join(" ")).toBe(expected);
  });

  test.each([
    [{ classes: ["rotors"] }, /not a class code/],
    [{ filed: "2016..2011" }, /rising range/],
    [{ decisions: ["maybe"] }, /not a label/],
    [{ where: "colour = 1" }, /--where failed.*colour/],
    [{ where: "true); DROP VIEW applications; SELECT (1" }, /--where/],
  ])("%j is refused", (cohort, message) => expect(select(cohort)).rejects.toThrow(message));
});

describe("sql", () => {
  const query = (sql) => collect(queryCorpus({ workspace, sql }));

  test("reads metadata and text", async () => {
    const sql = "SELECT abstract, count(*) AS n, max(filing_date) AS last FROM applications GROUP BY 1 HAVING n > 1";
    expect(await query(sql)).toEqual([{ abstract: "One two three.", n: 2, last: "2014-06-19" }]);
  });

  test.each([
    "DROP VIEW applications",
    "COPY applications TO 'out.csv'",
    "SELECT 1; SELECT 2",
    "FROM read_text('package.json')",
    "FROM 'package.json'",
    "INSTALL httpfs",
  ])("refuses %s", (sql) => expect(query(sql)).rejects.toMatchObject({ code: "usage" }));
});

test("stats counts labels, words and classes", async () => {
  const { years, sections, classes, examiners } = await corpusStats({ workspace });
  expect(years).toMatchObject([
    { year: 2014, applications: 3, decisions: { ACCEPTED: 2, PENDING: 1, REJECTED: 0 } },
    { year: 2016, decisions: { "CONT-ACCEPTED": 1 } },
  ]);
  expect(sections).toContainEqual({ section: "abstract", applications: 3, meanWords: 4 });
  expect([classes, examiners]).toEqual([[{ code: "G06F", title: null, applications: 3 }], 1]);
});

test("audit finds contradictions, repeats, impossible dates and pending years", async () => {
  const audit = await auditCorpus({ workspace });
  expect(audit.contradictions).toEqual([
    { published: "REJECTED", status: "ACCEPTED", applications: 1, examples: ["b"] },
  ]);
  expect(audit.repeatedTexts[0]).toEqual({ field: "abstract", texts: 1, applications: 2, examples: ["a", "b"] });
  expect(audit.findings.filter(({ applications }) => applications > 0)).toMatchObject([
    { rule: "published-before-filed", examples: ["b"] },
  ]);
  expect(audit.pendingByYear[0]).toEqual({ year: 2014, labelled: 3, pending: 1, share: 1 / 3 });
  expect(audit.fieldsByYear[0].fields).toMatchObject({ abstract: 3, filing_date: 2, claims: 0 });
});
