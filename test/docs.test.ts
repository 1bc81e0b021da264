// The manual's examples. Every command must parse and every program must compile. The guides and the library's example
// are run as they stand, on generated records under the names that they use, but for the lines that say they download.
import { execFile } from "node:child_process";
import { cpSync, existsSync, readdirSync, readFileSync, writeFileSync } from "node:fs";
import { dirname, join } from "node:path";
import { promisify } from "node:util";
import { expect, test } from "vitest";
import { createProgram } from "../src/cli/program.js";
import * as library from "../src/index.js";
import { packagePath } from "../src/package.js";
import { writeGeneratedCorpus } from "../src/sources/generator/write-generated-corpus.js";
import { runCommand } from "./support/command.js";
import { temporaryFolder } from "./support/folders.js";
import { generated } from "./support/generated.js";
import { typeErrors } from "./support/typecheck.js";

const PAGES = [
  "README.md",
  ...readdirSync(packagePath("docs")).flatMap((name) => (name.endsWith(".md") ? `docs/${name}` : [])),
];

const textOf = (page) => readFileSync(packagePath(page), "utf8");
const blocksOf = (page, language) =>
  [...textOf(page).matchAll(/^```(\w+)\n(.*?)^```/gms)].flatMap(([, own, code]) => (own === language ? code : []));
const linesOf = (page) => blocksOf(page, "sh").flatMap((code) => code.match(/(?<=^|\s)patentlab .*/gm) ?? []);
const argumentsOf = (line) =>
  line
    .split(/\s+#/)[0]
    .match(/"[^"]*"|\S+/g)
    .slice(1)
    .map((word) => word.replace(/^"|"$/g, ""));

function withoutActions(command) {
  command.action(() => {}).configureOutput({ outputError() {} });
  for (const child of command.commands) withoutActions(child);
  return command;
}

test.each(PAGES)("%s has only commands that parse, and links that lead somewhere", (page) => {
  for (const line of linesOf(page))
    expect(() => withoutActions(createProgram()).parse(argumentsOf(line), { from: "user" }), line).not.toThrow();
  for (const [link, file, anchor] of textOf(page).matchAll(/\]\((?!https?:)([^)#]*)(?:#([^)]+))?\)/g)) {
    const target = file ? join(dirname(page), file) : page;
    expect(existsSync(packagePath(target)), link).toBe(true);
    const slugs = () =>
      textOf(target)
        .match(/(?<=^#+ ).*/gm)
        .map((title) =>
          title
            .toLowerCase()
            .replace(/[^\w -]/g, "")
            .replaceAll(" ", "-"),
        );
    if (anchor) expect(slugs(), link).toContain(anchor);
  }
});

test("the library's page lists its exports", () => {
  const listed = textOf("docs/library.md")
    .match(/^\|.*/gm)
    .join()
    .match(/(?<=`)\w+(?=`)/g);
  expect(listed.sort()).toEqual(Object.keys(library).sort());
});

async function folderWithInputs() {
  const folder = temporaryFolder();
  await writeGeneratedCorpus(join(folder, "2016.tar.gz"), { count: 500, seed: 1, effects: { censoring: 0 } });
  for (const name of ["draft.docx", "draft-2.docx"])
    cpSync(packagePath("test/fixtures/drafts/draft.docx"), join(folder, name));
  const rows = generated({ count: 300, effects: { censoring: 0 } }).map(({ application: own }) =>
    [
      "US",
      own.publication_number,
      own.filing_date,
      own.title,
      own.abstract,
      own.decision.endsWith("ACCEPTED") ? "ACTIVE" : "DISCONTINUED",
    ].map((cell) => `"${cell}"`),
  );
  writeFileSync(
    join(folder, "lens-export.csv"),
    ["Jurisdiction,Display Key,Application Date,Title,Abstract,Legal Status", ...rows].join("\n"),
  );
  return folder;
}

test.each([
  ["researcher", ["ablation/tables.tex", "cohort.parquet"]],
  ["analyst", ["rates/report.html"]],
  ["inventor", ["review.html"]],
])("the %s's guide runs from start to end", async (guide, outputs) => {
  const folder = await folderWithInputs();
  for (const line of linesOf(`docs/${guide}.md`).filter((own) => !own.endsWith("# downloads"))) {
    const { code, stdout, stderr } = await runCommand(argumentsOf(line), { PATENTLAB_WORKSPACE: "workspace" }, folder);
    expect([code, stdout.length > 0], `${line}\n${stderr}`).toEqual([0, true]);
  }
  expect(outputs.filter((path) => !existsSync(join(folder, path)))).toEqual([]);
});

test("the programs compile, and the library's example runs", async () => {
  const folder = await folderWithInputs();
  const programs = PAGES.flatMap((page) => blocksOf(page, "ts")).map((code, index) => [`example-${index}.ts`, code]);
  expect(typeErrors(folder, Object.fromEntries(programs))).toBe("");
  writeFileSync(join(folder, "example.js"), blocksOf("docs/library.md", "ts")[0]);
  const { stdout } = await promisify(execFile)(process.execPath, ["example.js"], { cwd: folder });
  expect(stdout).toMatch(/value: 0\.\d+.*\} 0\.\d+\n$/s);
});
