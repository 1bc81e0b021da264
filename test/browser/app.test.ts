// The web app in Chromium, from an empty workspace on. Each test goes on from the one before.
import { readFileSync } from "node:fs";
import { join } from "node:path";
import { afterAll, afterEach, beforeAll, expect, test } from "vitest";
import { listModels, serve, studyLandscape, writeStudy } from "../../src/index.js";
import { packagePath } from "../../src/package.js";
import { accessibilityFaults, launchBrowser } from "../support/browser.js";
import { temporaryFolder } from "../support/folders.js";
import { generated, writeJsonLines } from "../support/generated.js";

const MARKUP = "<img src=x onerror=alert(1)> Zeppelin mooring";
const workspace = temporaryFolder();
const records = generated({ count: 6000 })
  .map(({ application }) => application)
  .filter(({ main_ipcr_label }) => /^G06/.test(main_ipcr_label));
records[0] = { ...records[0], title: MARKUP, abstract: `${MARKUP}. <script>alert(2)</script>` };

let server;
let browser;
let page;
const trouble = [];

const button = (name) => page.getByRole("button", { name, exact: true });
const region = (name) => page.getByRole("region", { name });
const tab = (name) => page.getByRole("navigation", { name: "Main" }).getByRole("link", { name }).click();
const newestJob = (state) =>
  region("Progress").getByRole("listitem").first().getByText(state, { exact: true }).waitFor();

beforeAll(async () => {
  [server, browser] = await Promise.all([serve({ workspace, port: 0 }), launchBrowser()]);
  page = await browser.newPage();
  page.setDefaultTimeout(90_000);
  page.on("pageerror", (error) => trouble.push(error.message));
  page.on("dialog", (dialog) => trouble.push(dialog.message()) && dialog.dismiss());
  page.on(
    "console",
    (message) => /Content Security Policy|Trusted/.test(message.text()) && trouble.push(message.text()),
  );
  page.on("request", (request) => request.url().startsWith(server.url) || trouble.push(request.url()));
});
afterEach(async () => expect([...trouble.splice(0), ...(await accessibilityFaults(page))]).toEqual([]));
afterAll(() => Promise.all([browser?.close(), server?.[Symbol.asyncDispose]()]));

test("an empty workspace leads to a first review", async () => {
  await page.goto(server.url);
  await region("First steps").waitFor();
  expect(await accessibilityFaults(page)).toEqual([]);
  await page.getByRole("link", { name: "try the sample" }).click();
  expect(await region("Findings").textContent()).toContain("1 error, 3 warnings");
  await region("Odds of a grant").getByRole("link", { name: "Add it under Jobs." }).click();

  await page.getByLabel("Choose a file").setInputFiles(writeJsonLines(records));
  await newestJob("done");
  await page.getByText(`${records.length.toLocaleString("en-US")} applications · 0 models`).waitFor();
  await button("Prepare").click();
  await page.getByRole("link", { name: "Review a draft." }).click();
  await button("New draft").click();
  expect(await region("First steps").count()).toBe(0);
});

test("a Word file is reviewed, a finding leads to its words, and an edit shows what changed", async () => {
  await page.getByLabel("Open a file").setInputFiles(packagePath("test/fixtures/drafts/draft.docx"));
  expect(await region("Odds of a grant").textContent()).toMatch(/illustration.*\d+% of similar filings/);
  await region("Findings")
    .getByRole("button", { name: /Claim 7/ })
    .press("Enter");
  expect(await page.locator(":focus").textContent()).toBe("claim 8");

  await button("Edit").click();
  const draft = page.getByRole("textbox", { name: "Draft" });
  await draft.fill((await draft.inputValue()).replace("claim 8", "claim 6"));
  await button("Review again").click();
  expect(await region("What changed").textContent()).toMatch(/Fixed: 1 error.*Claims changed: 7/);

  const [download] = await Promise.all([page.waitForEvent("download"), button("Download the report").click()]);
  expect(readFileSync(await download.path(), "utf8")).toContain("Changes since the earlier version");
});

test("a file that cannot be read says why, and the draft stays", async () => {
  await page.getByLabel("Open a revision").setInputFiles(packagePath("test/fixtures/drafts/old.doc"));
  expect(await page.getByRole("alert").textContent()).toMatch(/^old\.doc: .*Save it as \.docx/);
  expect(await region("Findings").count()).toBe(1);
});

test("a search has an address of its own, and a record's markup stays text", async () => {
  await tab("Corpus");
  await page.getByLabel("Words").fill("zeppelin");
  await page.keyboard.press("Enter");
  await page.waitForURL(/#\/corpus\?q=zeppelin$/);
  await page.reload();
  await page.getByRole("link", { name: MARKUP }).click();
  await page.getByRole("heading", { name: MARKUP }).waitFor();
  await region("Similar applications").getByRole("link").first().waitFor();
  expect(await page.locator("main img, main script").count()).toBe(0);
});

test("a cohort is filtered, paged and exported", async () => {
  const count = records.filter(({ main_ipcr_label }) => main_ipcr_label.startsWith("G06F")).length;
  await page.goto(`${server.url}/#/corpus?classes=g06f`);
  await page.getByRole("link", { name: "Next" }).click();
  await page.getByText(`26 to 50 of ${count}`).waitFor();
  await page.getByRole("link", { name: "Export" }).click();
  await page.getByLabel("Format").selectOption("jsonl");
  const [download] = await Promise.all([page.waitForEvent("download"), button("Download").click()]);
  expect(
    readFileSync(await download.path(), "utf8")
      .trim()
      .split("\n"),
  ).toHaveLength(count);
});

test("training can be cancelled, and then run to its end", async () => {
  await tab("Jobs");
  const form = region("Train a model");
  await form.getByLabel("Name", { exact: true }).fill("mine");
  await button("Train").click();
  await newestJob("running");
  await button("Cancel").click();
  await newestJob("cancelled");
  expect((await listModels({ workspace })).map(({ name }) => name)).not.toContain("mine");

  await form.getByRole("combobox", { name: "Model" }).selectOption("bernoulli-nb");
  await button("Train").click();
  await page.getByRole("link", { name: "See its scores." }).click();
  await page.getByRole("img", { name: "Chart: Calibration" }).waitFor();
  expect(await page.locator("main").textContent()).toMatch(/AUC.*Confusion matrix.*Top words.*ACCEPTED/);
});

test("the landscape zooms, filters and leads to an application", async () => {
  await writeStudy(await studyLandscape({ workspace, sample: 4 }), join(workspace, "studies", "landscape"));
  await tab("Studies");
  await page.getByRole("link", { name: "The landscape of subclasses" }).click();
  const map = page.getByRole("application");
  await map.press("+");
  await page.locator('.map svg[viewBox="225 150 450 300"]').waitFor();
  const series = await map.locator("path").count();
  await page.getByLabel("G06F").click();
  await page.waitForURL(/hide=G06F/);
  await map.press("Enter");
  await page.locator("[aria-live] a").waitFor();
  expect(await map.locator("path").count()).toBe(series - 1);
  expect(await page.locator("[aria-live] .note").textContent()).toMatch(/^G06[^F]/);
});

test.each([
  ["corpus?view=Trends", "By filing year"],
  ["examiners?search=examiner", "Granted, of decided"],
  ["art-units/2161", "Art unit 2161"],
  ["models", "review-acceptance"],
  ["models/review-subject", "Top-5"],
  ["applications/1", "has no application"],
  ["jobs", "Train mine"],
  ["?sample", "Suggested abstract"],
  ["nowhere/%", "No such page"],
])("#/%s fits a narrow window", async (address, text) => {
  await page.setViewportSize({ width: 380, height: 800 });
  await page.goto(`${server.url}/#/${address}`);
  await page.getByText(text).first().waitFor();
  expect(await page.evaluate(() => document.documentElement.scrollWidth)).toBeLessThanOrEqual(380);
});

test("a server with a token asks for it", async () => {
  const token = "a-token-of-some-length";
  await using locked = await serve({ workspace, port: 0, token });
  const other = await browser.newPage();
  await other.goto(locked.url);
  await other.getByLabel("Token").fill(token);
  await other.keyboard.press("Enter");
  await other.getByRole("heading", { name: "Review a draft" }).waitFor();
  expect(other.url()).not.toContain(token);
});
