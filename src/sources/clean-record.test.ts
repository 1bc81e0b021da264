import fc from "fast-check";
import { expect, test } from "vitest";
import { PatentlabError } from "../errors.js";
import { cleanRecord } from "./clean-record.js";
import { FIELDS } from "./columns.js";

test("HUPD's spellings become the corpus's", () => {
  expect(
    cleanRecord({
      application_number: "14123456",
      publication_number: "US20170200083A1-20170713",
      patent_number: "nan",
      decision: "PENDING",
      filing_date: "20160104",
      abandon_date: "None",
      main_cpc_label: "",
      cpc_labels: [],
      main_ipcr_label: "G06F1730",
      ipcr_labels: "['G06F1730', 'H04L2906']",
      uspc_class: "99.0",
      uspc_subclass: 35000,
      examiner_id: "95539.0",
      examiner_name_last: "NULL",
      examiner_name_first: "NAN",
      inventor_list: "[{'inventor_name_last': \"O'Neil\", 'inventor_country': 'NA', 'inventor_state': ''}]",
      abstract: " As written. ",
      summary: "",
    }),
  ).toEqual({
    application_number: "14123456",
    publication_number: "US20170200083A1",
    published_decision: "PENDING",
    filing_date: "2016-01-04",
    filing_year: 2016,
    main_ipcr_label: "G06F1730",
    ipcr_labels: ["G06F1730", "H04L2906"],
    uspc_class: "099",
    uspc_subclass: "035000",
    examiner_id: "95539",
    examiner_name_last: "NULL",
    examiner_name_first: "NAN",
    inventor_list: [
      {
        inventor_name_last: "O'Neil",
        inventor_name_first: null,
        inventor_city: null,
        inventor_state: null,
        inventor_country: "NA",
      },
    ],
    abstract: " As written. ",
  });
});

test.each([
  [{ "Filing Date": "2016" }, { filing_year: 2016 }],
  [{ filing_year: "2,016" }, { filing_year: 2016 }],
  [{ application_number: '="09876543"' }, { application_number: "09876543" }],
  [{ application_number: "1.4123456E7" }, { application_number: "14123456" }],
  [{ application_number: "１４１２３４５６" }, { application_number: "14123456" }],
  [{ application_number: "docket 7" }, { id: "docket 7" }],
  [{ id: "007" }, { id: "007" }],
  [{ publication_number: "US9833479B2" }, { patent_number: "9833479" }],
  [{ patent_number: "US20110002889A1" }, { publication_number: "US20110002889A1" }],
  [{ patent_number: "0" }, {}],
  [{ patent_number: "13144833", ipc_label: "" }, { application_number: "13144833" }],
  [{ CPC: "G06F 16/30; G06F16/30" }, { main_cpc_label: "G06F16/30", cpc_labels: ["G06F16/30"] }],
  [{ claims: ["1. A.", "2. B."] }, { claims: "1. A.\n2. B." }],
  [{ examiner: 60011 }, { examiner_id: "60011" }],
  [{ examiner_id: 1, examiner_name_last: "CENTRAL", examiner_name_first: "DOCKET", art_unit: "OPAP" }, {}],
  [{ examiner_id: 1, examiner_full_name: "CENTRAL, DOCKET" }, {}],
  [{ granted: 0 }, { published_decision: "REJECTED" }],
  [
    { appl_status_code: "660", disposal_type: "ISS" },
    { appl_status_code: 660, decision: "ACCEPTED" },
  ],
  [
    { decision: "CONT-PENDING", status: "Patented Case" },
    { published_decision: "CONT-PENDING", appl_status_desc: "Patented Case", decision: "CONT-ACCEPTED" },
  ],
])("%j gives %j", (raw, record) => expect(cleanRecord(raw)).toEqual(record));

test("an export's labels come back as they went out", () => {
  const abandonedUnrejected = { decision: "PENDING", published_decision: "REJECTED", appl_status_code: 168 };
  expect(cleanRecord(abandonedUnrejected)).toEqual(abandonedUnrejected);
  expect(cleanRecord({ decision: "ACCEPTED", published_decision: null })).toEqual({ decision: "ACCEPTED" });
  expect(
    cleanRecord({ id: "US7000001", patent_number: "7000001", decision: "PENDING", published_decision: "PENDING" }),
  ).toEqual({
    patent_number: "7000001",
    published_decision: "PENDING",
  });
});

test.each([
  [{ decision: "MAYBE" }, /decision is "MAYBE", an unknown decision; use ACCEPTED/],
  [{ application_number: "1.41235E+07" }, /spreadsheet has rounded; format the column as text/],
  [{ examiner_id: "#REF!" }, /failed calculation/],
  [{ filing_date: "2015-02-29" }, /not a date/],
  [{ filing_date: "01/04/2016" }, /day or the month/],
  [{ filing_year: "42373" }, /not a year/],
  [{ main_cpc_label: "\u001bc" }, /"\\u001bc", which is not an IPC or CPC code/],
  [{ abstract: { text: "A" } }, /abstract is an object, which is not text/],
])("%j is refused", (raw, message) => expect(() => cleanRecord(raw)).toThrow(message));

test("any JSON in any field gives a record or a reason", () => {
  const values = fc.oneof(fc.jsonValue(), fc.stringMatching(/^[\d/.,[\]'E+US -]{0,12}$/));
  fc.assert(
    fc.property(fc.constantFrom(...FIELDS), values, (field, value) => {
      try {
        expect(
          Object.values(cleanRecord({ [field]: value })).filter((v) => v === null || v === "" || Number.isNaN(v)),
        ).toEqual([]);
      } catch (error) {
        expect(error).toBeInstanceOf(PatentlabError);
      }
    }),
    { seed: 1, numRuns: 3000 },
  );
});
