import { expect, test } from "vitest";
import { ExaminerDirectory, examinerSpellings, filingOf } from "./filing.js";

const named = (id, middle) => ({
  examiner_id: id,
  examiner_name_last: "Examiner",
  examiner_name_first: "One",
  examiner_name_middle: middle,
});

test("nothing that is learned after filing, and nothing about inventors, reaches a model", () => {
  const before = { filing_date: "2012-03-04", filing_year: 2012, main_cpc_label: "F03D1/00" };
  const after = {
    decision: "ACCEPTED",
    patent_number: "9000000",
    patent_issue_date: "2015-01-06",
    inventor_list: [{}],
  };
  expect(filingOf({ ...before, ...after }, null)).toEqual(filingOf(before, null));
});

test("an examiner is found by id or by name, unless the name is shared", () => {
  const directory = new ExaminerDirectory();
  directory.add("7", examinerSpellings(named("7", "A")));
  expect(directory.find(examinerSpellings(named(undefined, undefined)))).toBe("7");
  directory.add("8", examinerSpellings(named("8", "B")));
  const copy = new ExaminerDirectory(directory.entries());
  expect(copy.find(examinerSpellings(named(undefined, "B")))).toBe("8");
  expect(copy.has(copy.find(examinerSpellings(named(undefined, undefined))))).toBe(false);
  expect(copy.find([])).toBeNull();
});
