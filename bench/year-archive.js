// A year archive in HUPD's layout, from the real applications that have a full description, repeated under new numbers.
import { createWriteStream } from "node:fs";
import { pipeline } from "node:stream/promises";
import { createGzip } from "node:zlib";
import { packFiles } from "../dist/sources/hupd/pack-files.js";
import { readRecords } from "./harness.js";

const escaped = (character) => `\\u${character.charCodeAt(0).toString(16).padStart(4, "0")}`;

/** Each real record as HUPD's JSON (indented, in ASCII), cut at every place where its number goes. */
function templates() {
  const inventor = {
    inventor_name_last: "LAST",
    inventor_name_first: "FIRST",
    inventor_city: "CITY",
    inventor_state: "CA",
    inventor_country: "US",
  };
  return readRecords("full-text.jsonl.gz")
    .filter((record) => record.full_description)
    .map(({ title, abstract, claims, full_description }, index) => ({
      application_number: "1@@@",
      publication_number: "US2017@@@A1-20170713",
      title,
      decision: index % 3 ? "ACCEPTED" : "REJECTED",
      date_produced: "20170628",
      date_published: "20170713",
      main_cpc_label: "G06F1730",
      cpc_labels: ["G06F1730", "G06N308"],
      main_ipcr_label: "G06F1730",
      ipcr_labels: ["G06F1730", "G06N308"],
      patent_number: "None",
      filing_date: "20160104",
      patent_issue_date: "",
      abandon_date: "",
      uspc_class: "707",
      uspc_subclass: "722000",
      examiner_id: `${60000 + index}.0`,
      examiner_name_last: `EXAMINER${index}`,
      examiner_name_first: "FIRST",
      examiner_name_middle: "",
      inventor_list: [inventor, inventor, inventor],
      // No two texts are the same, so nothing is gained by noticing repeats.
      abstract: `@@@ ${abstract}`,
      claims: `@@@ ${claims}`,
      background: "",
      summary: "",
      full_description: `@@@ ${full_description}`,
    }))
    .map((record) =>
      JSON.stringify(record, null, 4)
        .replace(/[^\n -~]/g, escaped)
        .split("@@@"),
    );
}

/** Writes an archive with at least `bytes` of JSON, and returns what it holds. */
export async function writeYearArchive(path, bytes, level = 6) {
  const written = { records: 0, bytes: 0 };
  async function* batches() {
    const parts = templates();
    while (written.bytes < bytes) {
      const serial = String(1_000_000 + written.records);
      const content = parts[written.records++ % parts.length].join(serial);
      written.bytes += content.length;
      yield [{ name: `2016/1${serial}.json`, content }];
    }
  }
  await pipeline(packFiles(batches()), createGzip({ level, chunkSize: 2 ** 18 }), createWriteStream(path));
  return written;
}
