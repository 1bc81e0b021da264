// Each study recovers what was planted in generated records, and finds nothing where nothing was.
import { writeFileSync } from "node:fs";
import { join } from "node:path";
import { beforeAll, describe, expect, test } from "vitest";
import * as lab from "../src/index.js";
import { Random } from "../src/random.js";
import { NO_EFFECTS } from "../src/sources/generator/effects.js";
import { runCommand } from "./support/command.js";
import { temporaryFolder } from "./support/folders.js";
import { generated, relabelled, workspaceWith } from "./support/generated.js";

const short = ({ application: { claims, background, summary, full_description, ...rest } }) => rest;
const rowsOf = (study, id) => study.tables.find((table) => table.id === id).rows;
const rowOf = (study, id, ...start) =>
  rowsOf(study, id).find((row) => start.every((cell, column) => row[column] === cell));
const covers = ({ low, high }, value) => low < value && value < high;
const flipped = (record) => relabelled(record, record.decision === "ACCEPTED" ? "REJECTED" : "ACCEPTED");

const all = generated({ count: 6000, effects: { ...NO_EFFECTS, examiner: 1, wording: 1, year: 0.15 } });
const none = generated({ count: 6000, effects: NO_EFFECTS }).map(short);
const workspaces = {};
beforeAll(async () => {
  workspaces.planted = await workspaceWith(all.map(short));
  workspaces.none = await workspaceWith(none);
});

test("ablation credits the text and the examiner only where they matter, and does no cell twice", async () => {
  const options = {
    models: ["ensemble"],
    texts: [["abstract"], ["claims"], []],
    metas: [[], ["examiner"]],
    seeds: 2,
    cohort: { filed: "2008..2012" },
  };
  const study = await lab.studyAblation({ ...options, workspace: workspaces.planted });
  const [[, , text, lacking, blank], [, , both, , examiner]] = rowsOf(study, "auc");
  expect(Math.min(text.low, examiner.low)).toBeGreaterThan(0.55);
  expect(both.value).toBeGreaterThan(Math.max(text.value, examiner.value) + 0.03);
  expect([lacking, blank]).toEqual([{ missing: expect.stringMatching(/has the claims section/) }, null]);

  const notes = [];
  const again = await lab.studyAblation({
    ...options,
    workspace: workspaces.planted,
    onProgress: ({ message }) => message && notes.push(message),
  });
  expect(again).toEqual(study);
  expect(notes.filter((message) => !message.includes("claims"))).toEqual([]);
  expect(await lab.listModels({ workspace: workspaces.planted })).toEqual([]);
  const empty = await lab.studyAblation({
    ...options,
    texts: [["abstract"]],
    metas: [["examiner"]],
    workspace: workspaces.none,
  });
  expect(covers(rowsOf(empty, "auc")[0][2], 0.5)).toBe(true);
});

test("rates find the trend and the examiners' spread, and count as the records do", async () => {
  const [planted, flat] = await Promise.all(
    Object.values(workspaces).map((workspace) => lab.studyRates({ workspace, around: "2013" })),
  );
  expect(rowOf(planted, "around", "filing")[4].low).toBeGreaterThan(0.08);
  expect(covers(rowOf(flat, "around", "filing")[4], 0)).toBe(true);
  expect(rowsOf(planted, "examiner-spread")[0][2]).toBeGreaterThan(0.14);
  expect(rowsOf(flat, "examiner-spread")[0][2]).toBeLessThan(0.03);

  const part = await lab.studyRates({ workspace: workspaces.none, cohort: { classes: ["G06F"] } });
  const count = (decision, code) =>
    none.filter((one) => one.filing_year === 2010 && one.decision === decision && one.main_ipcr_label.startsWith(code))
      .length;
  const [, granted, abandoned, , , , whole] = rowOf(part, "years", "2010");
  expect([granted, abandoned, whole.rows]).toEqual([
    count("ACCEPTED", "G06F"),
    count("REJECTED", "G06F"),
    count("ACCEPTED", "") + count("REJECTED", ""),
  ]);
  expect(covers(rowOf(part, "around", "filing", "Cohort less the rest")[4], 0)).toBe(true);
});

test("a profile ranks the hardest examiner hard, and times their cases", async () => {
  const { application } = all.reduce((a, b) => (b.truth.examiner < a.truth.examiner ? b : a));
  const own = all.map(short).filter((one) => one.examiner_id === application.examiner_id && !one.continuation);
  const soon = (one) =>
    one.patent_issue_date && one.patent_issue_date <= `${one.filing_year + 3}${one.filing_date.slice(4)}`;
  const study = await lab.examinerProfile({ workspace: workspaces.planted, examiner: application.examiner_id });
  expect(rowsOf(study, "difficulty")[0][0]).toBeGreaterThan(90);
  expect(rowsOf(study, "rates").map(([name]) => name)).toEqual([
    `Examiner ${application.examiner_name_last}`,
    `Art unit ${application.examiner_art_unit}`,
    expect.any(String),
  ]);
  expect(rowsOf(study, "three-years")[0][0]).toMatchObject({
    rows: own.length,
    value: own.filter(soon).length / own.length,
  });
  expect(Math.abs(rowOf(study, "time-to-decision", "Abandoned")[3] - 30)).toBeLessThan(5);

  const { stdout } = await runCommand([
    "-w",
    workspaces.planted,
    "examiner",
    "--art-unit",
    application.examiner_art_unit,
  ]);
  expect(stdout).toMatch(/^Art unit \d+\nGENERATED DATA/);
  await expect(lab.examinerProfile({ workspace: workspaces.planted, examiner: "NOBODY" })).rejects.toMatchObject({
    code: "not-found",
  });
});

test("a name that fits several examiners lists them", async () => {
  const workspace = await workspaceWith(
    ["ANN", "BO"].map((examiner_name_first, id) => ({ id: `r${id}`, examiner_name_last: "ROE", examiner_name_first })),
  );
  await expect(lab.examinerProfile({ workspace, examiner: "roe" })).rejects.toThrow(
    /fits 2 examiners.*ROE, ANN.*ROE, BO/,
  );
});

describe("where one subclass and the last years reward the opposite wording", () => {
  let workspace;
  beforeAll(async () => {
    const records = generated({ count: 8000, effects: { ...NO_EFFECTS, wording: 2 } })
      .map(short)
      .filter(({ continuation }) => !continuation);
    workspace = await workspaceWith(
      records.map((one) => (one.main_ipcr_label.startsWith("H01M") || one.filing_year > 2015 ? flipped(one) : one)),
    );
  });

  test("transfer fails to that subclass alone", async () => {
    const study = await lab.studyTransfer({
      workspace,
      subclasses: ["G06F", "H01L", "H01M", "A01B"],
      cohort: { filed: "..2015" },
    });
    const [, own, alike, opposite, absent] = rowOf(study, "auc", "G06F");
    expect(Math.min(own.low, alike.low, 1 - opposite.high)).toBeGreaterThan(0.6);
    expect([absent.missing, rowOf(study, "auc", "A01B")[1].missing]).toEqual([
      expect.stringMatching(/no application/),
      expect.stringMatching(/is empty/),
    ]);
    expect(rowOf(study, "auc", "All (universal)")[1].rows).toBe(own.rows);
  });

  test("drift shows in those years alone", async () => {
    const study = await lab.studyDrift({ workspace, cohort: { classes: ["G"] } });
    expect(rowsOf(study, "years").map(([, year, , auc]) => [year, auc.value > 0.5])).toEqual(
      Array.from({ length: 10 }, (_, i) => [2008 + i, i < 8]),
    );
  });
});

test("the landscape separates subclasses, and sees only the one that moves", async () => {
  const moved = (one) =>
    one.main_ipcr_label.startsWith("H01M") && one.filing_year > 2012
      ? { ...one, abstract: `${one.abstract} It uses a quantum ledger.` }
      : one;
  const options = {
    workspace: await workspaceWith(none.slice(0, 2500).map(moved)),
    subclasses: ["H01L", "H01M", "G01N"],
    sample: 10,
    text: ["abstract", "claims"],
  };
  const study = await lab.studyLandscape(options);
  expect(rowsOf(study, "separation").map(([, , cell]) => cell.value ?? cell.missing)).toEqual([
    expect.closeTo(1, 1),
    expect.stringMatching(/^Only 0/),
  ]);
  expect(
    rowsOf(study, "movement")
      .filter((row) => row.at(-1) < 0.02)
      .map((row) => row[2]),
  ).toEqual(["H01M"]);
  expect(await lab.studyLandscape(options)).toEqual(study);
});

test("disparity tells a gap that the text explains from one that it does not, and hides small groups", async () => {
  const random = new Random(1);
  const records = generated({ count: 6000, effects: { ...NO_EFFECTS, wording: 1.5, entity: 0.8 } }).map((one, row) => {
    const inventor_name_first =
      random.next() < (one.truth.wording > 0 ? 0.2 : 0.6) ? "Mary Jo" : row % 9 ? "J. John" : "Pat";
    const inventor_state = row < 5 ? "WY" : random.pick(["CA", "TX"]);
    return {
      ...short(one),
      inventor_list: [{ inventor_name_last: "X", inventor_name_first, inventor_state, inventor_country: "US" }],
    };
  });
  const names = temporaryFolder();
  writeFileSync(join(names, "yob1980.txt"), "Mary,F,95\r\nPat,F,94\r\nJohn,M,900\r\nMary,M,5\r\nPat,M,6\r\n");
  const study = await lab.studyDisparity({ workspace: await workspaceWith(records), names: [names] });
  const [[, , , raw, adjusted], small] = [
    rowOf(study, "inventors", "At least one woman"),
    rowOf(study, "entity", "Small"),
  ];
  expect(raw.high).toBeLessThan(-0.15);
  expect(Math.abs(adjusted.value)).toBeLessThan(0.04);
  expect(small[4].high).toBeLessThan(-0.08);
  expect(rowOf(study, "entity-model", "Small")[4].low).toBeGreaterThan(0.04);
  expect(covers(rowOf(study, "state", "CA")[3], 0)).toBe(true);
  expect(rowOf(study, "inventors", "Not estimated")).toBeDefined();
  expect(rowOf(study, "state", "WY")).toEqual([
    "WY",
    { missing: expect.stringMatching(/^Suppressed/) },
    null,
    null,
    null,
    null,
  ]);
  expect(JSON.stringify(study)).not.toMatch(/Mary|John|7000\d{4}"/);

  writeFileSync(join(names, "yob1981.txt"), "Mary,F,95\nJohn,900,M\n");
  await expect(lab.studyDisparity({ workspace: workspaces.none, names: [names] })).rejects.toThrow(
    /yob1981.txt, line 2/,
  );
});
