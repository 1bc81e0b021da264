import { hash } from "node:crypto";
import { readdirSync, readFileSync } from "node:fs";
import { expect, test } from "vitest";
import { fetchUspto } from "../../src/index.js";
import { listProduct, openPortal } from "../../src/sources/fetch/portal.js";
import { decodeReference } from "../../src/sources/xml/entities.js";
import { readXml } from "../../src/sources/xml/read-xml.js";
import { jsonLines, runCommand } from "../support/command.js";
import { dataPath, temporaryFolder } from "../support/folders.js";
import { servePortal } from "../support/servers.js";
import { applicationXml } from "../support/uspto.js";
import byLxml from "./uspto-xml.json" with { type: "json" };

async function recordsOf(file) {
  const records = [];
  for await (const items of readXml(dataPath("formats/xml", file), {}))
    records.push(...items.map(({ record }) => record));
  return records;
}

/** As in test/reference/uspto_xml.py. */
const digest = (text) =>
  text ? hash("sha256", text.normalize("NFKC").replace(/[\s|^_()/√;●]/g, "")).slice(0, 12) : null;

test.each([...new Set(byLxml.map(({ file }) => file))])("%s reads as lxml reads it", async (file) => {
  const ours = (await recordsOf(file)).map((record) => ({
    ...record,
    date_produced: record.date_produced ?? null,
    cpc_labels: record.cpc_labels ?? null,
    file,
    inventors: record.inventor_list.length,
    surnames: digest(record.inventor_list.map((inventor) => inventor.inventor_name_last).join("")),
    claim_count: record.claims?.split("\n").filter((line) => /^\d/.test(line)).length ?? 0,
    ...Object.fromEntries(
      ["title", "abstract", "claims", "full_description"].map((field) => [field, digest(record[field])]),
    ),
  }));
  expect(ours).toMatchObject(byLxml.filter((row) => row.file === file));
});

test.each([
  ["v1.5/US20010000044A1.xml", "705/026000", "Field OF Invention", "Summary of Invention"],
  ["v1.5/US20010000943A1.xml", "313/503000", "BACKGROUND ART", "DISCLOSURE OF THE INVENTION"],
  ["v1.5/pa20010031492.xml", "435/252100", undefined, undefined],
  ["v4.0/US20050004974A1.xml", "709/202000", "BACKGROUND AND SUMMARY", "BACKGROUND AND SUMMARY"],
  ["v4.3/ipa130117.one.xml", "002/021000", "BACKBROUND OF THE INVENTION", "BRIEF SUMMARY OF THE INVENTION"],
  ["v4.4/v4-4-A2.xml", "030/527000", "BACKGROUND", "SUMMARY"],
  ["v4.4/ipa20200022300.xml", "/", "BACKGROUND", "BRIEF DESCRIPTION"],
  ["v4.5/v4-5-A1.xml", "/", "PRIOR ART", "OBJECTS OF THE PRESENT INVENTION"],
  ["v4.6/US20250250937A1-20250807.XML", "/", "BACKGROUND", undefined],
])("%s has its US class, background and summary", async (file, ...expected) => {
  const [{ uspc_class, uspc_subclass, background, summary }] = await recordsOf(file);
  expect([[uspc_class, uspc_subclass].join("/"), background?.split("\n")[0], summary?.split("\n")[0]]).toEqual(
    expected,
  );
  expect(`${background}${summary}`).not.toMatch(/^(BRIEF )?DESCRIPTION OF THE (DRAWINGS|FIGURES)/m);
});

test("every sample imports, and other kinds are counted", async () => {
  const { stdout } = await runCommand(["-w", temporaryFolder(), "--json", "import", dataPath("formats/xml")]);
  expect(JSON.parse(stdout)).toMatchObject({
    applications: byLxml.length,
    bad: 0,
    skipped: { "patent grant": 2, "sequence listing": 1 },
  });
});

test("every entity of the DTDs is known, and the Greek ones have their values", () => {
  const wrong = readdirSync(dataPath("formats/dtd/entities")).flatMap((file) =>
    [
      ...readFileSync(dataPath("formats/dtd/entities", file), "latin1").matchAll(/^<!ENTITY\s+([\w.]+)\s+"(.*?)"/gm),
    ].flatMap(([, name, value]) => {
      const ours = decodeReference(`&${name};`);
      return (/^isogrk[12]/.test(file) ? ours === decodeReference(value) : ours !== `&${name};`) ? [] : name;
    }),
  );
  expect(wrong).toEqual([]);
});

const reply = (name) => JSON.parse(readFileSync(dataPath("formats/odp", name), "utf8"));

test("the portal's real list of files is read", async () => {
  const { connection } = await servePortal({ "/datasets/products/PTGRXML": reply("get_bulk_product.json") });
  const files = await listProduct(openPortal(connection, {}), "PTGRXML");
  expect(files).toHaveLength(11);
  expect(files[0]).toMatchObject({ fileName: "ipg240109.zip", fileSize: 171326087 });
});

test("the portal's real reply for an application gives its status", async () => {
  const { connection } = await servePortal(
    { "/patent/applications/17248024": reply("get_patent.json") },
    { "/APPXML-SPLT/2021/ipa210708/17248024_20210210819.xml": Buffer.from(applicationXml({ number: "17248024" })) },
  );
  const workspace = temporaryFolder();
  await fetchUspto({ ...connection, workspace, applications: ["17/248,024"], import: true });
  expect(jsonLines((await runCommand(["-w", workspace, "export"])).stdout)).toMatchObject([
    {
      id: "17248024",
      decision: "CONT-ACCEPTED",
      patent_number: "11646472",
      patent_issue_date: "2023-05-09",
      examiner_name_last: "DOVE",
      examiner_art_unit: "1727",
      entity_size: "UNDISCOUNTED",
      uspc_subclass: "144000",
      main_cpc_label: "H01M50/46",
      abstract: "A rotor.",
    },
  ]);
});
