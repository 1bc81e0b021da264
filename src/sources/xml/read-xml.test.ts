import { readFileSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { gzipSync } from "node:zlib";
import fc from "fast-check";
import { describe, expect, test } from "vitest";
import { temporaryFolder } from "../../../test/support/folders.js";
import { applicationXml } from "../../../test/support/uspto.js";
import { packagePath } from "../../package.js";
import { readXml, readXmlStream } from "./read-xml.js";

const OLD = readFileSync(packagePath("test/fixtures/xml/dtd-1.xml"), "utf8");
const GRANT = '<?xml version="1.0"?><!DOCTYPE us-patent-grant SYSTEM "g.dtd" [ ]><us-patent-grant></us-patent-grant>';

async function collect(batches) {
  const items = [];
  for await (const batch of batches) items.push(...batch);
  return items;
}
const read = (...chunks) =>
  collect(
    readXmlStream(
      chunks.map((chunk) => (Buffer.isBuffer(chunk) ? chunk : Buffer.from(chunk))),
      "week.xml",
      {},
    ),
  );
const recordOf = async (parts) => (await read(applicationXml(parts)))[0].record;
const outline = (items) => items.map((item) => item.record?.application_number ?? item.type);
const tags = (fields) =>
  Object.entries(fields)
    .map(([name, value]) => `<${name}>${value}</${name}>`)
    .join("");

describe("front pages", () => {
  test("DTD 1.x", async () => {
    expect((await read(OLD))[0].record).toEqual({
      application_number: "09000001",
      publication_number: "US20020000001A1",
      title: "Dyeing with β-carotene",
      filing_date: "2001-02-05",
      filing_year: 2001,
      date_published: "2002-01-03",
      main_ipcr_label: "D06P5/00",
      ipcr_labels: ["D06P5/00", "C09B67/22"],
      uspc_class: "008",
      uspc_subclass: "115510",
      continuation: true,
      foreign: true,
      inventor_list: [
        {
          inventor_name_last: "Läst",
          inventor_name_first: "First",
          inventor_city: "Ulm",
          inventor_state: null,
          inventor_country: "DE",
        },
      ],
      abstract: "A 5 μm film of 2 kΩ.",
      claims: "1. A dye comprising: a pigment.\n2. The dye of claim 1.",
      background: "Dyes fade.",
      summary: "This does not.",
      full_description: "Dyes fade.\nThis does not.\nUse 10^−3 g of TiO2.",
    });
  });

  test("DTD 4.x has its main codes first, and inventors apart from applicants", async () => {
    const code = (subgroup, position) =>
      tags({ section: "G", class: "06", subclass: "F", "main-group": 17, subgroup, "symbol-position": position });
    const front = `<priority-claims><priority-claim/></priority-claims>
      <classifications-ipcr>${tags({ "classification-ipcr": code("00", "L") })}${tags({ "classification-ipcr": code(30, "F") })}</classifications-ipcr>
      <classifications-cpc><main-cpc>${tags({ "classification-cpc": code(30011, "F") })}</main-cpc></classifications-cpc>
      <us-parties><us-applicants><us-applicant app-type="applicant"><addressbook><orgname>Firm</orgname></addressbook></us-applicant></us-applicants>
      <inventors><inventor><addressbook><last-name>Last</last-name><address><state>CA</state></address></addressbook></inventor></inventors></us-parties>`;
    expect(await recordOf({ front })).toMatchObject({
      publication_number: "US20154000001A1",
      date_produced: "2015-06-23",
      main_ipcr_label: "G06F17/30",
      ipcr_labels: ["G06F17/30", "G06F17/00"],
      main_cpc_label: "G06F17/30011",
      foreign: true,
      inventor_list: [{ inventor_name_last: "Last", inventor_state: "CA" }],
    });
  });

  test.each([
    ["  2 21", "002", "021000"],
    ["  2216", "002", "216000"],
    ["  2  216", "002", "002160"],
    ["623001160", "623", "001160"],
    ["D14138", "D14", "138000"],
  ])("the US class %j is read by its columns", async (code, uspc_class, uspc_subclass) => {
    const front = tags({ "classification-national": tags({ "main-classification": code }) });
    expect(await recordOf({ front })).toMatchObject({ uspc_class, uspc_subclass });
  });

  test.each([
    ["continuation-in-part", "14/000,001", true],
    ["division", "", true],
    ["continuation", "PCT/EP2012/000001", false],
    ["continuation", "13000001", false],
    ["us-provisional-application", "14000001", false],
  ])("a %s whose child is %j", async (kind, child, continuation) => {
    const relation = `<relation><child-doc><document-id><doc-number>${child}</doc-number></document-id></child-doc></relation>`;
    expect(await recordOf({ front: tags({ "us-related-documents": tags({ [kind]: relation }) }) })).toMatchObject({
      continuation,
    });
  });
});

describe("text", () => {
  test("keeps a deceased inventor, a second abstract and an overline", async () => {
    const front = "<us-deceased-inventor><addressbook><last-name>Last</last-name></addressbook></us-deceased-inventor>";
    const xml = applicationXml({ front, description: "<p>Q=<o>A</o>+B</p>" });
    expect((await read(xml.replace("</abstract>", "$&<abstract><p>A seal.</p></abstract>")))[0].record).toMatchObject({
      inventor_list: [{ inventor_name_last: "Last" }],
      abstract: expect.stringMatching(/^A rotor.\sA seal.$/),
      full_description: "Q=A\u0305+B",
    });
  });

  test.each([
    ["<p>a<ul><li>b</li><li>c</li></ul>d<br/>e</p>", "a\nb\nc\nd\ne"],
    [
      "<p>H<sub>2</sub>O, 10<sup>6</sup>, 10<sup>&#x2212;n</sup>, 2<sup>nd</sup>, m<sup>2</sup>, 12<sub>1</sub></p>",
      "H2O, 10^6, 10^−n, 2nd, m2, 12_1",
    ],
    [
      "<p>&Agr;&eegr;&EEacgr;&Idigr;&sfgr;&b.alpha;&Circlesolid;&frac12; &amp;amp; R&D &nosuch;</p>",
      "ΑηΉΪςα●½ &amp; R&D &nosuch;",
    ],
    [
      "<row><entry/><entry>A</entry><entry/></row><row><entry/></row><row><entry>x</entry><entry/><entry>1<br/>2</entry></row>",
      "| A\nx | | 1 2",
    ],
    [
      "<p>so<math><mi>y</mi><mo>=</mo><mfrac><mrow><mi>a</mi><mo>+</mo><mn>1</mn></mrow><msqrt><msubsup><mi>x</mi><mi>i</mi><mn>2</mn></msubsup></msqrt></mfrac></math></p>",
      "so y=(a+1)/(√x_i^2)",
    ],
    [
      "<p><math><mfrac><mn>1</mn><mn>2</mn></mfrac><mo>&#x2062;</mo><mfenced><mi>a</mi><mi>b</mi></mfenced></math></p>",
      "(1/2) (a, b)",
    ],
  ])("%s", async (description, expected) => {
    expect((await recordOf({ description })).full_description).toBe(expected);
  });

  test("each claim is one line that starts with its number", async () => {
    const claims = `<claim num="001-9"><claim-text><b>1</b>-<b>9</b>. (canceled)</claim-text></claim>
      <claim num="00010"><claim-text><b>10</b>. A mix of:<claim-text>1. salt;</claim-text><claim-text>2. water.</claim-text></claim-text></claim>
      <claim num="011-12"><claim-text>(canceled)</claim-text></claim><claim num="00013"><claim-text>Claim 13. A salt.</claim-text></claim>`;
    expect((await recordOf({ claims })).claims).toBe(
      "1-9. (canceled)\n10. A mix of: 1. salt; 2. water.\n11-12. (canceled)\n13. A salt.",
    );
  });

  // Under each heading stands a paragraph that holds its place in the list.
  test.each([
    ["FIELD|BACKGROUND|SUMMARY", "1", "2"],
    ["CROSS-REFERENCE|BACKBROUND OF THE INVENTION|Field|Related Art|SUMARY|Technical Problem", "123", "45"],
    ["TECHNICAL FIELD|BACK GROUND ART|DISCLOSURE OF INVENTION|Advantages over the Prior Art", "1", "23"],
    ["PRIOR ART|Summary of the Prior Art|OBJECTS OF THE PRESENT INVENTION", "01", "2"],
    ["BACKGROUND AND SUMMARY", "0", "0"],
    ["BACKGROUND|BRIEF DESCRIPTION|BRIEF DESCRIPTION OF THE DRAWINGS", "0", "1"],
    ["BACKGROUND|Description of Related Art|Solutions of Salts|SUMMARY|Removing Background Noise", "012", "34"],
    ["DESCRIPTION|Rotors", "", ""],
  ])("background and summary under %s", async (headings, background, summary) => {
    const front = headings.split("|").map((heading, index) => `<heading>${heading}</heading><p>${index}</p>`);
    const description = `${front.join("")}<?detailed-description end="lead"?><heading>Background</heading><p>9</p>`;
    const record = await recordOf({ description });
    expect([record.background ?? "", record.summary ?? ""].map((text) => text.replace(/\D/g, ""))).toEqual([
      background,
      summary,
    ]);
  });
});

describe("files", () => {
  const [first, second] = ["14000001", "14000002"].map((number) => applicationXml({ number }));
  const bare = (xml) => xml.slice(xml.indexOf("<us-patent-application"));

  test("gives the same items wherever the chunks end", async () => {
    const bytes = Buffer.from(`\ufeff${first}${GRANT}${OLD}${bare(second)}`);
    const whole = await read(bytes);
    expect(outline(whole)).toEqual(["14000001", "skipped", "09000001", "14000002"]);
    expect(whole[1].reason).toBe("patent grant");
    for (const size of [1, 2, 7, 31, 32, 33, 500]) {
      const chunks = Array.from({ length: Math.ceil(bytes.length / size) }, (_, i) =>
        bytes.subarray(i * size, (i + 1) * size),
      );
      expect(await read(...chunks)).toEqual(whole);
    }
  });

  test("reads documents that someone wrapped in one root", async () => {
    expect(outline(await read(`<all>${bare(first)}${bare(second)}</all>`))).toEqual(["14000001", "14000002"]);
  });

  test("any damage to one document leaves its neighbours whole", async () => {
    const damage = fc.tuple(
      fc.nat(OLD.length),
      fc.nat(3000),
      fc.constantFrom("", "<", "&", '"', "<!--", "<![CDATA[", "</p>", "\0"),
    );
    const expected = [(await read(first))[0].record, (await read(second))[0].record];
    const property = fc.asyncProperty(damage, async ([at, length, junk]) => {
      const items = await read(first + OLD.slice(0, at) + junk + OLD.slice(at + length) + second);
      expect([items[0].record, items.at(-1).record]).toEqual(expected);
    });
    await fc.assert(property, { seed: 1, numRuns: 500 });
  });

  test("says which document is broken, and how", async () => {
    const latin = Buffer.from(applicationXml({ description: "é" }), "latin1");
    const items = await read(first, second.replace("</abstract>", ""), first.slice(0, -60), latin, first.slice(0, 90));
    expect(items.slice(1)).toMatchObject([
      {
        type: "bad",
        position: "document 2",
        id: "14000002",
        reason: expect.stringContaining("<abstract> is not closed, at line 10"),
      },
      { type: "bad", position: "document 3", id: "14000001", reason: expect.stringContaining("cut short") },
      { type: "bad", position: "document 4", reason: expect.stringContaining("not UTF-8") },
      { type: "bad", position: "document 5", reason: expect.stringContaining("no root element") },
    ]);
  });

  test("expands no entity that a document declares", async () => {
    const secret = join(temporaryFolder(), "secret.txt");
    writeFileSync(secret, "secret");
    const subset = `[<!ENTITY a "ha"><!ENTITY b "&a;&a;"><!ENTITY file SYSTEM "file://${secret}">]`;
    const [{ record }] = await read(applicationXml({ description: "&b; &file;" }).replace("[ ]", subset));
    expect(record.full_description).toBe("&b; &file;");
  });

  test("passes over a giant document", async () => {
    const filler = new Array(129).fill(Buffer.alloc(1e6, "a"));
    const items = await read(first.slice(0, -60), ...filler, GRANT, ...filler, second);
    expect(outline(items)).toEqual(["bad", "skipped", "14000002"]);
    expect(items[0]).toMatchObject({ id: "14000001", reason: "it is larger than the limit of 128 MB" });
  });

  test("keeps the order of a long gzipped file, which threads share", async () => {
    const numbers = Array.from({ length: 600 }, (_, index) => String(14000000 + index));
    const documents = numbers.map((number) =>
      applicationXml({ number, description: `<p>${`${number} `.repeat(3000)}</p>` }),
    );
    const path = join(temporaryFolder(), "week.xml.gz");
    writeFileSync(path, gzipSync(documents.join(""), { level: 1 }));
    const items = await collect(readXml(path, {}));
    expect(items.map(({ record }) => record.full_description.slice(-8))).toEqual(numbers);
    expect(items.at(-1).position).toBe("document 600");
    writeFileSync(path, readFileSync(path).subarray(0, -3000));
    await expect(collect(readXml(path, {}))).rejects.toThrow(/cut short or damaged/);
  });

  test.each([[""], ["id,title\n1,a"], [Buffer.from(first, "utf16le")]])(
    "refuses what is not XML in UTF-8 (%#)",
    async (content) => {
      await expect(read(content)).rejects.toThrow("week.xml: it holds no XML in UTF-8");
    },
  );
});
