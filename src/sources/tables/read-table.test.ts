import { readFileSync } from "node:fs";
import { gzipSync } from "node:zlib";
import fc from "fast-check";
import { describe, expect, test } from "vitest";
import { readContent, readWhole } from "../../../test/support/tables.js";
import { PatentlabError } from "../../errors.js";
import { packagePath } from "../../package.js";

const fixture = (name) => packagePath(`test/fixtures/tables/${name}`);
const ids = ({ records }) => records.map((record) => record.id);

describe("binary formats, as written by test/reference/tables.py", () => {
  const FORMATS = ["feather", "arrow", "parquet", "xlsx"];
  const RECORDS = [
    {
      application_number: "09876543",
      patent_number: "7000001",
      title: "Rotor & <hub>",
      filing_date: "2001-06-07",
      filing_year: 2001,
      date_published: "2002-12-12",
      examiner_name_last: "DE LA PEÑA",
      examiner_name_first: "ANA",
      examiner_name_middle: "M",
      examiner_art_unit: "2161",
      appl_status_desc: "Patented Case",
      entity_size: "UNDISCOUNTED",
      main_ipcr_label: "G06F1730",
      ipcr_labels: ["G06F1730", "H04L2906"],
      foreign: false,
      continuation: true,
      decision: "CONT-ACCEPTED",
      published_decision: "CONT-PENDING",
    },
    expect.objectContaining({ title: "Zäune", patent_number: undefined, foreign: true, decision: "REJECTED" }),
    expect.objectContaining({ filing_date: "2016-02-29", examiner_art_unit: undefined, decision: "PENDING" }),
  ];

  test.each(FORMATS)("%s", async (format) => {
    const { items, records, messages } = await readWhole(fixture(`metadata.${format}`));
    expect(records).toEqual(RECORDS);
    expect(items[2]).toMatchObject({
      source: "hupd-metadata",
      position: format === "xlsx" ? 'sheet "Newer" row 5' : "row 3",
    });
    expect(messages.at(-1)).toContain('ignored "confirm_number".');
  });

  test.each(FORMATS)("%s that is cut short is refused", async (format) => {
    const bytes = readFileSync(fixture(`metadata.${format}`));
    await expect(readContent(bytes.subarray(0, -100))).rejects.toThrow(/table: .* again/);
  });

  test.each(FORMATS)("%s with a damaged byte is read or refused, and never crashes", async (format) => {
    const bytes = readFileSync(fixture(`metadata.${format}`));
    for (const at of fc.sample(fc.noBias(fc.nat(bytes.length - 1)), {
      seed: 1,
      numRuns: format === "parquet" ? 10 : 60,
    })) {
      await readContent(bytes.with(at, bytes[at] ^ 0xff)).catch((error) =>
        expect(error).toBeInstanceOf(PatentlabError),
      );
    }
  });

  test("a name is not taken for a pattern", async () => {
    await readContent(readFileSync(fixture("metadata.parquet")), {}, "a1.parquet");
    const { records } = await readContent(readFileSync(fixture("metadata.parquet")), {}, "a[12]'s.parquet");
    expect(records).toHaveLength(3);
  });

  test("formats that are not read say what to do", async () => {
    await expect(readWhole(fixture("zstd.feather"))).rejects.toThrow(/Zstandard. Write it with compression="lz4"/);
    await expect(readContent(Buffer.from("d0cf11e0a1b11ae1", "hex"))).rejects.toThrow(/Save it as .xlsx/);
    await expect(readContent(Buffer.from("\uFEFFid\ttitle\n", "utf16le"))).rejects.toThrow(/save the file as UTF-8/);
    await expect(readContent("\n")).rejects.toThrow(/is empty/);
  });
});

describe("JSON", () => {
  test.each([
    ["cut short", '{"id": "x', /not valid JSON/],
    ["not an object", '"x"', /not a JSON object/],
    ["nested too deep", `{"id": ${"[".repeat(101)}${"]".repeat(101)}}`, /nests more than 100/],
    ["too many objects", `{"id": [${"{},".repeat(100_000)}1]}`, /over 100,000 lists and objects/],
    ["without a known key", '{"name": "x"}', /--map KEY=FIELD/],
  ])("a line that is %s costs only itself, even the first", async (_, line, reason) => {
    const read = await readContent(`${line}\n{"id": "a"}\n\n{"title": "[{\\\\", "id": "b"}\n`);
    expect(ids(read)).toEqual(["a", "b"]);
    expect(read.bad).toEqual([{ type: "bad", position: "line 1", reason: expect.stringMatching(reason) }]);
  });

  test("a line past the size limit costs only itself", async () => {
    const read = await readContent(`{"id": "a"}\n{"claims": "${"x".repeat(64e6)}"}\n{"id": "b"}`);
    expect([ids(read), read.bad[0].reason]).toEqual([["a", "b"], expect.stringContaining("limit of 64 MB")]);
  });

  test("an array and indented objects are read too", async () => {
    const records = [
      { id: "a", title: '"]}' },
      { id: "b", claims: "x" },
    ];
    const indented = records.map((record) => JSON.stringify(record, null, 2)).join("\n");
    for (const content of [JSON.stringify(records), JSON.stringify(records, null, 2), indented]) {
      expect((await readContent(content)).records).toEqual(records);
    }
    await expect(readContent(indented.slice(0, -1))).rejects.toThrow(/cut short or broken after record 1/);
  });

  test("a bad record keeps its id, and a record needs none", async () => {
    const { items } = await readContent('{"application_number": "14/123,456", "decision": "?!"}\n{"abstract": "A"}');
    expect(items).toMatchObject([
      { type: "bad", id: "14123456" },
      { record: { abstract: "A" }, position: "line 2" },
    ]);
  });

  test("a cut gzip file and a decompression bomb are refused", async () => {
    await expect(readContent(gzipSync('{"id": "a"}\n'.repeat(99)).subarray(0, -9))).rejects.toThrow(/cut short/);
    const bomb = Buffer.concat(Array(100).fill(gzipSync(Buffer.alloc(1e6, "x"))));
    await expect(readContent(bomb)).rejects.toThrow(/past the limit of 200 times/);
  });
});

describe("columns", () => {
  const TABLE = "Ref,Text,abstract,Filed,Shelf\nr1,A rotor,old,03/04/2016,7\n";

  test("--map names columns, outranks their own names, and settles dates", async () => {
    const map = { ref: "id", Text: "abstract", Filed: "filing_date:dmy", Shelf: "ignore", Txet: "title" };
    const { records, messages } = await readContent(TABLE, { map });
    expect(records).toEqual([{ id: "r1", abstract: "A rotor", filing_date: "2016-04-03", filing_year: 2016 }]);
    expect(messages).toEqual([
      expect.stringContaining('ignored "abstract".'),
      expect.stringContaining('--map names "Txet", but it has no such column'),
    ]);
  });

  test("dates that nothing settles are refused with the option that does", async () => {
    await expect(readContent(TABLE)).rejects.toThrow(/line 2: "03\/04\/2016" may .* --map "Filed=filing_date:mdy"/);
    await expect(readContent("filed\n03/04/2016\n13/04/2016\n04/13/2016\n")).rejects.toThrow(/do not settle it/);
  });

  test("one telling date settles its column however late it comes, and each column has its own order", async () => {
    const { records } = await readContent(
      `filed,issue date\n${"03/04/2016,03/04/2017\n".repeat(10_000)}13/04/2016,04/13/2017\n`,
    );
    expect(records[0]).toMatchObject({ filing_date: "2016-04-03", patent_issue_date: "2017-03-04" });
  });

  test("wrong names are refused", async () => {
    await expect(readContent(TABLE, { map: { Ref: "reference" } })).rejects.toMatchObject({ code: "usage" });
    await expect(readContent("a;b\n1;2\n")).rejects.toThrow(/found "a", "b"\)\. Add a header row/);
    await expect(readContent("id,Title,title\n1,A,B\n")).rejects.toThrow(/two columns are named "title"/);
  });

  test("other offices' rows are skipped, and odd numbers are reported", async () => {
    const { items, messages } = await readContent("publication_number\nEP 2278034 A1\nsee file\nUS20110002889A1\n");
    expect(items.map((item) => item.type)).toEqual(["skipped", "record", "record"]);
    expect(messages).toEqual([expect.stringMatching(/1 row has a number .* "see file" at line 3/)]);
  });

  test("a patent number on an application that was not granted is questioned", async () => {
    const { messages } = await readContent("patent_number,decision\n13000001,ACCEPTED\n13000002,REJECTED\n");
    expect(messages).toEqual([expect.stringContaining("--map patent_number=application_number")]);
  });

  test("the hub loader's lists give a record for each entry", async () => {
    const { records } = await readContent(
      `patent_number,description,cpc_label,ipc_label\n"['13000001', '13000002']","['It\\'s', '']","['', '']","['A61K3334', '']"\n`,
    );
    expect(records).toEqual([
      { application_number: "13000001", full_description: "It's", main_ipcr_label: "A61K3334" },
      { application_number: "13000002" },
    ]);
  });

  test("a Lens export", async () => {
    const { items } = await readContent(
      [
        "Jurisdiction,Display Key,Publication Date,Application Number,CPC Classifications,Legal Status",
        "US,US 2020/0000001 A1,1/2/2020,US 201916000001 A,C12N9/22;;A61K35/28;;C12N9/22,DISCONTINUED",
        "US,US 9000001 B2,4/14/2015,US 65000110 A,,INACTIVE",
        "WO,WO 2020/000001 A1,1/2/2020,US 2019/0000001 W,,PENDING",
      ].join("\n"),
    );
    expect(items.map((item) => item.record ?? item.type)).toEqual([
      {
        application_number: "16000001",
        publication_number: "US20200000001A1",
        date_published: "2020-01-02",
        main_cpc_label: "C12N9/22",
        cpc_labels: ["C12N9/22", "A61K35/28"],
        published_decision: "REJECTED",
      },
      {
        id: "US 65000110 A",
        patent_number: "9000001",
        patent_issue_date: "2015-04-14",
        published_decision: "ACCEPTED",
      },
      "skipped",
    ]);
  });
});

describe("tables that are not of applications", () => {
  const history = (application_number, fact) => ({ type: "history", application_number, ...fact });

  test.each([
    ["plain", (text) => text],
    ["gzipped, from Windows", (text) => gzipSync(`\uFEFF${text.replaceAll("\n", "\r\n")}`)],
    ["under a title, with semicolons", (text) => `Events\n\n${text.replaceAll(",", ";")}`],
    ["with mixed line ends", (text) => text.replace("DOCK,x\n", "DOCK,x\r\n")],
  ])("transactions, %s", async (_, save) => {
    const rows = "9000001,DOCK,x\n14000002,ABN9,x\n09000001,MCTNF,x\nbroken\n14000002,DOCK,x\n";
    const { items, bad } = await readContent(save(`application_number,event_code,recorded_date\n${rows}`));
    expect(items.filter((item) => item.type === "history")).toEqual([
      history("09000001", { had_rejection: true }),
      history("14000002", { had_rejection: false }),
    ]);
    expect(bad).toHaveLength(1);
  });

  test("only continuations, continuations-in-part and divisionals count as parents", async () => {
    const rows = ["14000001,1,PRO", "14000001,2,CIP", "14000002,3,NST"].join("\n");
    const { items } = await readContent(`application_number,parent_application_number,continuation_type\n${rows}`);
    expect(items).toEqual([history("14000001", { continuation: true }), history("14000002", { continuation: false })]);
    const children = await readContent(`application_number,child_application_number,continuation_type\n${rows}`);
    expect(children.items).toMatchObject([{ type: "skipped" }]);
  });

  test("a side table in another format is refused, and not taken for applications", async () => {
    await expect(readContent('{"application_number": 14000001, "event_code": "CTNF"}')).rejects.toThrow(/as CSV/);
  });

  test("CPC title lists, with and without the depth", async () => {
    const { items } = await readContent(
      "G\t\tPHYSICS\r\nG01B3/002\t1\t{Details}\r\nG01B3/004\t2\t\r\nG06F\tCOMPUTING\r\n",
    );
    expect(items.map(({ symbol, title }) => `${symbol} ${title}`)).toEqual([
      "G PHYSICS",
      "G01B3/002 {Details}",
      "G06F COMPUTING",
    ]);
  });
});

test("reading reports its bytes, and stops when cancelled", async () => {
  const content = `id\n${`${"a".repeat(99)}\n`.repeat(2000)}`;
  const seen = [];
  await readContent(content, { onBytes: (bytes) => seen.push(bytes) });
  expect(seen).toEqual([131_072, content.length]);
  await expect(readContent(content, { signal: AbortSignal.abort() })).rejects.toMatchObject({ code: "cancelled" });
});
