import { readdirSync, readFileSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { SaxesParser } from "saxes";
import { expect, test } from "vitest";
import { temporaryFolder } from "../../../test/support/folders.js";
import { writeStudy } from "./write-study.js";

const NAME = '=<script>alert("x")</script> & 5% \\input{a}_|';
const axis = { label: NAME };
const points = [NAME, "b"].map((series, x) => ({ series, x, y: 1, low: 0, high: 2, label: NAME }));
const bars = [NAME, "b"].map((series) => ({ series, category: NAME, value: 1, low: 0, high: 2 }));
const study = {
  kind: "test",
  title: NAME,
  cohort: NAME,
  generated: true,
  notes: [NAME],
  tables: [
    {
      id: "t",
      title: NAME,
      columns: [{ title: "Name" }, { title: "Gap", format: "points" }],
      rows: [
        [NAME, { value: -0.25, low: -0.5, high: 0.1, rows: 1200 }],
        ["b", { missing: "Too few." }],
      ],
    },
  ],
  charts: [
    ...["lines", "scatter", "trails"].map((kind) => ({ kind, x: axis, y: axis, points })),
    ...["columns", "intervals"].map((kind) => ({ kind, category: NAME, value: axis, bars })),
    { kind: "heatmap", x: NAME, y: NAME, value: axis, cells: [{ x: NAME, y: NAME, value: 1 }] },
    { kind: "states", value: axis, values: { CA: 1, WY: 2 } },
  ].map((chart) => ({ ...chart, id: chart.kind, title: NAME })),
};

const folder = temporaryFolder();
await writeStudy(study, folder);
const read = (name) => readFileSync(join(folder, name), "utf8");

test("names stay text in every format", () => {
  expect(read("t.csv")).toBe(
    `Name,Gap,Gap low,Gap high,Gap n,Gap missing,generated\n"'${NAME.replaceAll('"', '""')}",-0.25,-0.5,0.1,1200,,true\nb,,,,,Too few.,true\n`,
  );
  expect(read("report.html")).not.toMatch(/<script|(?:src|href)=/);
  expect(read("tables.md")).toContain(
    '| =\\<script\\>alert("x")\\</script\\> \\& 5% \\\\input{a}\\_\\| | -25.0 (-50.0 to +10.0; n=1,200) |',
  );
  expect(read("tables.tex")).toContain("\\& 5\\% \\textbackslash{}input\\{a\\}\\_\\textbar{} & -25.0");
});

test.each(study.charts.map(({ id }) => id))("the %s chart is well-formed SVG, marked as generated", (id) => {
  const [parser, texts] = [new SaxesParser(), []];
  parser.on("text", (text) => texts.push(text));
  parser.on("opentag", ({ name }) => expect(name).not.toBe("script"));
  parser.write(read(`${id}.svg`)).close();
  expect(texts).toEqual(expect.arrayContaining([NAME, expect.stringMatching(/^GENERATED DATA/)]));
});

test("a study replaces the one before it, and never a folder of other files", async () => {
  const [own, other] = [temporaryFolder(), temporaryFolder()];
  await writeStudy(study, own);
  writeFileSync(join(own, "mine.txt"), "");
  await writeStudy({ ...study, charts: [], tables: [] }, own);
  expect(readdirSync(own).sort()).toEqual(["mine.txt", "report.html", "study.json", "tables.md", "tables.tex"]);
  writeFileSync(join(other, "report.html"), "mine");
  await expect(writeStudy(study, other)).rejects.toThrow(/holds other files/);
});
