// Subjects, art units and examiners, from import to prediction, on generated records.
import { writeFileSync } from "node:fs";
import { join } from "node:path";
import { beforeAll, describe, expect, test } from "vitest";
import { evaluate, explain, importFiles, predict, topWords, train } from "../src/index.js";
import { packagePath } from "../src/package.js";
import { jsonLines, runCommand } from "./support/command.js";
import { collect, generated, workspaceWith, writeJsonLines } from "./support/generated.js";
import { hasRuntime } from "./support/runtime.js";

const short = ({ application: { claims, background, summary, full_description, ...rest } }) => rest;
const all = generated({ count: 1700, effects: { censoring: 0, artUnit: 1.5 } }).map(short);
const [records, fresh] = [all.slice(0, 1500), all.slice(1500)];
const draft = { title: fresh[0].title, abstract: fresh[0].abstract };
const subclass = fresh[0].main_ipcr_label.slice(0, 4);
let workspace;

beforeAll(async () => {
  const lone = { id: "lone", title: "Saddle", abstract: "A saddle has a girth.", main_ipcr_label: "B68C1/02" };
  workspace = await workspaceWith([...records, lone, { id: "bare", title: "No code" }]);
  writeFileSync(join(workspace, "titles.tsv"), `${subclass}\t\tTHE OFFICIAL TITLE\n${subclass}1/00\t0\tA group\n`);
  await importFiles({ workspace, paths: [join(workspace, "titles.tsv")] });
});

describe("subject", () => {
  const task = "subject";
  beforeAll(() => train({ workspace, task, name: "subject" }));

  test("finds the subclass, names it, and counts every row once in the confusion matrix", async () => {
    const { scores, baselines, confusion, rows } = await evaluate({ workspace, name: "subject", records: fresh });
    expect(scores.top1.value).toBeGreaterThan(0.95);
    expect(baselines.majority.top1.value).toBeLessThan(0.4);
    expect(confusion.reduce((sum, cell) => sum + cell.rows, 0)).toBe(rows);
    const [{ labels }] = await collect(predict({ workspace, name: "subject", records: [draft] }));
    expect(labels[0]).toMatchObject({ label: subclass, name: "THE OFFICIAL TITLE" });
    expect(labels.map(({ probability }) => probability)).toEqual(
      labels.map(({ probability }) => probability).sort((a, b) => b - a),
    );
  });

  test("a label that was never learned is a miss, and is counted", async () => {
    const { scores } = await evaluate({
      workspace,
      name: "subject",
      records: [{ abstract: "A harp.", main_ipcr_label: "G10D1/04" }],
    });
    expect(scores).toMatchObject({ unseen: 1, top5: { value: 0 } });
  });

  test("explains any label with its words", async () => {
    const { label, contributions, baseline, score } = await explain({ workspace, name: "subject", application: draft });
    expect(label).toBe(subclass);
    expect(contributions.reduce((sum, { effect }) => sum + effect, baseline)).toBeCloseTo(score, 4);
    const [{ words }] = await topWords({ workspace, name: "subject", label: subclass, top: 30 });
    expect(words.some(({ word }) => draft.abstract.includes(word))).toBe(true);
    await expect(explain({ workspace, name: "subject", application: draft, label: "Z99Z" })).rejects.toThrow(
      /no label "Z99Z"/,
    );
  });

  test.each([
    ["section", 1],
    ["class", 3],
  ])("works at %s level, with naive Bayes", async (level, length) => {
    const { commonest, leftOut, scores } = await train({
      workspace,
      task,
      name: level,
      level,
      model: "multinomial-nb",
      cohort: { scheme: "ipc" },
    });
    expect(commonest.every((label) => label.length === length)).toBe(true);
    expect(leftOut.unclassified).toBe(1);
    expect(scores.top1.value).toBeGreaterThan(0.9);
  });

  test.each(["ensemble", "bernoulli-nb"])("%s learns all of an application's codes", async (model) => {
    const withBoth = (record) => ({
      ...record,
      ipcr_labels: record.title.length % 2 ? record.ipcr_labels.slice(0, 1) : [record.main_ipcr_label, "D04B1/00"],
      abstract: `${record.abstract}${record.title.length % 2 ? "" : " It is knitted from wool yarn with needles."}`,
    });
    const own = await workspaceWith(records.slice(0, 700).map(withBoth));
    const { scores } = await train({ workspace: own, task, name: "m", model, multiLabel: true });
    expect(scores.microF1.value).toBeGreaterThan(0.85);
    const asked = fresh.map(withBoth);
    const chosen = (await collect(predict({ workspace: own, name: "m", records: asked }))).map(({ labels }) =>
      labels.filter((one) => one.chosen),
    );
    const right = asked.filter(({ ipcr_labels }, row) => chosen[row].length === ipcr_labels.length);
    expect(right.length / asked.length).toBeGreaterThan(0.75);
  });

  test("refuses what would give the label away, and a cohort of one label", async () => {
    await expect(train({ workspace, task, name: "x", meta: ["class"] })).rejects.toThrow(
      /class field would give the subject away/,
    );
    await expect(train({ workspace, task, name: "x", cohort: { classes: [subclass] } })).rejects.toThrow(
      /^Every application/,
    );
  });

  test.runIf(hasRuntime)("a head on a frozen encoder leaves the encoder as it was", async () => {
    const backbone = packagePath("test/fixtures/tiny-bert");
    const { history } = await train({
      workspace,
      task,
      name: "frozen",
      model: "minilm",
      backbone,
      frozen: true,
      maxTokens: 32,
      epochs: 3,
      split: "none",
    });
    expect(history.at(-1).validationLoss).toBeLessThan(history[0].validationLoss);
    const { openEmbedder } = await import("../src/models/encoder/embedder.js");
    await using before = await openEmbedder(backbone, {});
    await using after = await openEmbedder(join(workspace, "models/frozen/weights"), {});
    expect(await after.embed(["a rotor"], {})).toEqual(await before.embed(["a rotor"], {}));
  });
});

describe("assignment", () => {
  beforeAll(() => train({ workspace, task: "art-unit", name: "unit" }));

  test("the command ranks art units with their grant rates, and one bad record fails alone", async () => {
    const { stdout, code } = await runCommand([
      "-w",
      workspace,
      "predict",
      "unit",
      writeJsonLines([{ id: "empty" }, draft]),
      "--json",
    ]);
    const [empty, { labels }] = jsonLines(stdout);
    const decided = records.filter((one) => one.examiner_art_unit === fresh[0].examiner_art_unit && !one.continuation);
    expect([code, empty.id, labels.length]).toEqual([0, "empty", 10]);
    expect(empty.error).toMatch(/has no title or abstract/);
    expect(labels[0]).toMatchObject({ label: fresh[0].examiner_art_unit, decided: decided.length });
    expect(labels[0].grantRate.value).toBe(
      decided.filter(({ decision }) => decision === "ACCEPTED").length / decided.length,
    );
  });

  test("metadata alone finds a unit's four examiners, and is as unsure as it should be", async () => {
    const { scores } = await train({ workspace, task: "examiner", name: "who", text: [], meta: ["art-unit"] });
    expect(scores.top5.value).toBeGreaterThan(0.97);
    const [{ labels }] = await collect(
      predict({ workspace, name: "who", records: [{ examiner_art_unit: fresh[0].examiner_art_unit }] }),
    );
    expect(labels[0].name).toMatch(/^EXAMINER/);
    expect(labels[0].probability).toBeLessThan(0.5);
  });

  test("a draft's odds, averaged over its likely art units, come close to those with the unit known", async () => {
    await train({ workspace, task: "acceptance", name: "odds", text: [], meta: ["art-unit"] });
    const odds = (record, over) =>
      collect(predict({ workspace, name: "odds", records: [record], over })).then(([one]) => one);
    const known = await odds({ ...draft, examiner_art_unit: fresh[0].examiner_art_unit }, "unit");
    const [plain, averaged] = [await odds(draft), await odds(draft, "unit")];
    expect(known.assignments).toBeUndefined();
    expect(averaged.assignments[0]).toMatchObject({
      label: fresh[0].examiner_art_unit,
      probability: known.probability,
    });
    expect(Math.abs(averaged.probability - known.probability)).toBeLessThan(
      Math.abs(plain.probability - known.probability) / 5,
    );
    await expect(odds(draft, "who")).rejects.toThrow(/does not read the examiner/);
  });
});
