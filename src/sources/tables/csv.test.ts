import { join } from "node:path";
import { gzipSync } from "node:zlib";
import fc from "fast-check";
import { expect, test } from "vitest";
import { temporaryFolder } from "../../../test/support/folders.js";
import { readContent, readWhole } from "../../../test/support/tables.js";
import { openDatabase, sqlString } from "../../duckdb.js";

const CLEAN = 'application_number,title,filing_date\n09876543,"Rotor, ""hub""",2001-06-07\n14123456,Zäune,2014-01-24\n';
const RECORDS = [
  { application_number: "09876543", title: 'Rotor, "hub"', filing_date: "2001-06-07", filing_year: 2001 },
  { application_number: "14123456", title: "Zäune", filing_date: "2014-01-24", filing_year: 2014 },
];
const separated = (separator) => CLEAN.replace(/,(?! )/g, separator);

test.each(
  Object.entries({
    clean: CLEAN,
    gzipped: gzipSync(CLEAN),
    "Windows, with a byte-order mark": `\uFEFF${CLEAN.replaceAll("\n", "\r\n")}`,
    "old Mac": CLEAN.replaceAll("\n", "\r"),
    "no last line end": CLEAN.trim(),
    semicolons: `sep=;\n${separated(";")}`,
    tabs: separated("\t"),
    spaces: separated(", "),
    "a title and notes": `Title,Our "best" filings\n\nExported,today\n${CLEAN}`,
    "empty rows": CLEAN.replaceAll("\n", "\n\n,,\n  \n"),
    "a spare separator": CLEAN.replace(/(\d)\n/g, "$1,\n"),
    "totals, and the header again": `${CLEAN}Total,2,\napplication_number,title,filing_date\n`,
    "a header in words": CLEAN.replace(/^.*/, "Application No., TITLE ,Filing Date"),
    "a lost zero and day numbers": CLEAN.replace("098", "98").replace("2001-06-07", "37049"),
    "month first": CLEAN.replace("2001-06-07", "6/7/01").replace("2014-01-24", "1/24/14"),
    "day first": CLEAN.replace("2001-06-07", "07.06.2001").replace("2014-01-24", "24.01.2014"),
  }),
)("%s", async (_, content) => {
  const { records, items, messages } = await readContent(content);
  expect(records).toEqual(RECORDS);
  expect([items.length, messages]).toEqual([2, []]);
});

test.each([
  ["an unclosed quote", '2,"Open,x', /quoted cell does not close/],
  ["an undoubled quote", '2,"A "b" c",x', /quoted cell does not close/],
  ["a cell too many", "2,A, b,", /4 cells and the header has 3/],
  ["a cell too few", "2,A", /2 cells and the header has 3/],
  ["Windows-1252", "2,Z\xe4une,x", /not UTF-8/],
  ["thousands of cells", `2${",x".repeat(3000)}`, /over 2,000 cells/],
])("%s costs only its row", async (_, row, reason) => {
  for (const last of ["4,D,x", '4,"D, d",x']) {
    const content = Buffer.from(`id,title,abstract\n1,A,"x\ny"\n${row}\n3,C,x\n${last}\n`, "latin1");
    const { records, bad } = await readContent(content);
    expect(records.map((record) => record.id)).toEqual(["1", "3", "4"]);
    expect(bad).toEqual([{ type: "bad", position: "line 4", reason: expect.stringMatching(reason) }]);
  }
});

test("a tab-separated cell may begin with a quoted word", async () => {
  expect((await readContent('id\ttitle\n1\t"Smart" lock\n')).records).toEqual([{ id: "1", title: '"Smart" lock' }]);
});

test("a line end split between two reads is one line end", async () => {
  for (const padding of [131_056, 131_057, 131_058]) {
    const { items } = await readContent(`id,claims\r\n1,"${"x".repeat(padding)}\r\ny"\r\n2,z\r\n`);
    expect(items.map(({ position, record }) => [position, record.claims.slice(-4)])).toEqual([
      ["line 2", "x\r\ny"],
      ["line 4", "z"],
    ]);
  }
});

test("whatever text DuckDB writes comes back unchanged", async () => {
  const pieces = fc.constantFrom("a", "é", "😀", '"', '""', ",", ";", "\t", "\n", "\r", "\r\n", " ", "\\");
  const texts = fc.sample(fc.string({ unit: pieces }), { seed: 1, numRuns: 2000 }).map((text) => `${text}x${text}`);
  using database = await openDatabase();
  for (const separator of [",", ";", "\t"]) {
    const path = join(temporaryFolder(), "written.csv");
    await database.connection.run(
      `COPY (SELECT text AS abstract, text AS claims FROM unnest([${texts.map(sqlString)}]) AS t(text))
       TO ${sqlString(path)} (DELIMITER '${separator}')`,
    );
    expect((await readWhole(path)).records).toEqual(texts.map((text) => ({ abstract: text, claims: text })));
  }
});
