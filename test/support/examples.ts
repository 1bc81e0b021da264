import { textsOf } from "../../src/features/texts.js";

const UNKNOWN = { examiner: null, artUnit: null, year: null, date: null, classCode: null, entity: null };
const SECTIONS = ["title", "abstract", "claims", "background", "summary", "description"];

/** A model's examples from rows such as `{ abstract: "a rotor", examiner: "7", label: 1 }`. */
export function examplesOf(rows, classCount = 2) {
  return {
    filings: rows.map((row) => Object.fromEntries(Object.keys(UNKNOWN).map((field) => [field, row[field] ?? null]))),
    texts: Object.fromEntries(SECTIONS.map((section) => [section, textsOf(rows.map((row) => row[section] ?? ""))])),
    labels: Int32Array.from(rows, (row) => row.label ?? 0),
    classCount,
    decidedOn: rows.map((row) => row.decidedOn ?? null),
    groups: Uint32Array.from(rows, (row, index) => row.group ?? index),
  };
}

export const settingsOf = (settings) => ({
  text: [],
  meta: [],
  seed: 1,
  balance: "none",
  pastOnly: false,
  ...settings,
});
