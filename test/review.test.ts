// From setup to a review, on generated records.
import { readdirSync, readFileSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { parseHTML } from "linkedom";
import { beforeAll, describe, expect, test } from "vitest";
import { SAMPLE_DRAFT } from "../src/demo/sample-draft.js";
import { describeModel, reviewDraft, reviewToHtml, setup, train } from "../src/index.js";
import { packagePath } from "../src/package.js";
import { jsonLines, runCommand } from "./support/command.js";
import { temporaryFolder } from "./support/folders.js";
import { generated, relabelled, workspaceWith } from "./support/generated.js";

const TEXT = SAMPLE_DRAFT.replace(/^#+ /gm, "");
const draft = { text: TEXT };
const WORD = packagePath("test/fixtures/drafts/draft.docx");
const records = generated({ count: 6000 })
  .map(({ application }) => application)
  .filter(({ main_ipcr_label }) => /^G06/.test(main_ipcr_label));

test("an empty workspace gives the findings and an abstract, and names what adds the rest", async () => {
  const workspace = temporaryFolder();
  const review = await reviewDraft({ workspace, draft });
  expect(review.findings).toHaveLength(4);
  expect(review.abstract.text).toMatch(/^A search engine includes/);
  for (const part of ["odds", "classes", "artUnits", "similar"])
    expect(review[part].unavailable).toMatch(/patentlab (setup|train|index|import)/);
  expect(readdirSync(workspace)).toEqual([]);
  await expect(setup({ workspace })).rejects.toThrow(/which field/);
});

describe("after setup", () => {
  let workspace;
  let report;
  beforeAll(async () => {
    workspace = await workspaceWith(records);
    report = await setup({ workspace });
  }, 240_000);

  test("nothing was fetched, and a second run trains nothing", async () => {
    expect(report).toMatchObject({ plan: { fetch: null }, indexed: records.length });
    const before = await describeModel({ workspace, name: report.models.acceptance.name });
    await setup({ workspace });
    expect(await describeModel({ workspace, name: report.models.acceptance.name })).toEqual(before);
  });

  test("a review has every part, is marked as an illustration, and stores nothing", async () => {
    const files = readdirSync(workspace, { recursive: true });
    const review = await reviewDraft({ workspace, draft, entity: "micro", assumeExaminer: "NOBODY, AT ALL" });
    expect(review).toMatchObject({
      generated: true,
      field: { subclass: "G06F" },
      firstClaim: { words: 65 },
    });
    expect(review.odds.heldOut.auc.value).toBeGreaterThan(0.5);
    expect(review.odds.ifAssumed[0].unavailable).toMatch(/no case of this examiner/);
    // The generator grants micro entities less often.
    expect(review.odds.ifAssumed[1].probability).toBeLessThan(review.odds.probability);
    expect(review.artUnits.labels[0].label).toMatch(/^216/);
    expect(review.similar.matches[0].title).toMatch(/search engine/i);
    expect(readdirSync(workspace, { recursive: true })).toEqual(files);
  });

  test("a field that the corpus lacks gets no probability", async () => {
    const { odds } = await reviewDraft({ workspace, draft, subclass: "A61K" });
    expect(odds).toEqual({ unavailable: expect.stringContaining("patentlab setup --class A61K") });
  });

  test("a revision lists the findings fixed and introduced", async () => {
    const text = TEXT.replace("method of claim 8", "method of claim 6").replace(
      "the demand score decays over",
      "said ledger decays over",
    );
    const { revision } = await reviewDraft({ workspace, draft: { text }, against: draft });
    expect(revision.fixed.map(({ text }) => text)).toEqual(["claim 8"]);
    expect(revision.introduced.map(({ rule }) => rule)).toEqual(["antecedent-basis"]);
    expect(revision.claims).toEqual({ added: [], changed: [2, 7], removed: [] });
  });

  test("the HTML report keeps a draft's markup as text, and loads nothing", async () => {
    const text = TEXT.replaceAll(/search engine/gi, "<img src=x onerror=alert(1)> <script>engine</script>");
    const { document } = parseHTML(reviewToHtml(await reviewDraft({ workspace, draft: { text } })));
    expect(document.querySelectorAll("img, script, link, [src]")).toHaveLength(0);
    expect(document.documentElement.textContent).toContain("<img src=x onerror=alert(1)>");
    expect(document.documentElement.textContent).toContain("illustration");
  });

  test("the commands take a Word file", async () => {
    const folder = temporaryFolder();
    const [html, old] = [join(folder, "review.html"), join(folder, "old.txt")];
    writeFileSync(old, TEXT.replace("claim 2, wherein", "claim 9, wherein"));
    const run = async (...args) => {
      const { code, stdout, stderr } = await runCommand(["-w", workspace, ...args]);
      expect(code, stderr).toBe(0);
      return stdout;
    };
    const printed = await run("review", WORD, "--against", old, "--html", html);
    expect(printed.indexOf("claim 9")).toBeLessThan(printed.indexOf("Odds of a grant"));
    expect(printed).toContain("claim 9");
    expect(readFileSync(html, "utf8")).toContain("the fingerprint");
    const model = report.models.acceptance.name;
    const [{ probability }] = jsonLines(await run("predict", model, WORD, "--json"));
    expect(JSON.parse(await run("explain", model, WORD, "--json")).probability).toBeCloseTo(probability, 6);
    expect(await run("similar", WORD)).toMatch(/search engine/i);
  });
});

test.each([
  [
    "few decided cases",
    (list) => list.filter(({ main_ipcr_label }, index) => !main_ipcr_label.startsWith("G06F") || index % 3 === 0),
    /only \d+ decided/,
  ],
  [
    "many pending",
    (list) => list.map((record, index) => (index % 2 ? record : relabelled(record, "PENDING"))),
    /pending/,
  ],
])(
  "with %s there is no probability",
  async (_, change, reason) => {
    const workspace = await workspaceWith(change(records));
    await train({ workspace, task: "acceptance", name: "a", model: "bernoulli-nb" });
    expect((await reviewDraft({ workspace, draft, subclass: "G06F" })).odds.unavailable).toMatch(reason);
  },
  240_000,
);
